# shellcheck shell=sh
# eval over thousands of variables, as configure fills, consults and writes out its cache.

check() {
  variable=cv_$1_$2
  if eval "test \"\${$variable+set}\" = set"; then
    hits=$((hits + 1))
  else
    eval "$variable=\$3"
    names="$names $variable"
  fi
  eval "result=\$$variable"
}

hits=0 found=0 names='' result='' value=''
for pass in first second third; do
  i=0
  while [ $i -lt 1500 ]; do
    check header "sys_file${i}_h" yes
    [ "$result" = no ] || found=$((found + 1))
    check func "function$i" "no, in the $pass pass"
    i=$((i + 1))
  done
done

for variable in $names; do
  eval "value=\$$variable"
  echo "$variable=\${$variable='$value'}"
  unset "$variable"
done >cache
# shellcheck disable=SC1091 # written above
. ./cache
"$CKSUM" cache
echo "$hits hits, $found found, ${cv_func_function1499-}"
