# shellcheck shell=sh
# test and arithmetic in loops: primes by trial division, a checksum, and sizes rounded to units.

primes=0
n=2
while [ "$n" -lt 4000 ]; do
  divisor=2
  prime=yes
  while [ $((divisor * divisor)) -le "$n" ]; do
    if [ $((n % divisor)) -eq 0 ]; then
      prime=no
      break
    fi
    divisor=$((divisor + 1))
  done
  [ "$prime" = no ] || primes=$((primes + 1))
  n=$((n + 1))
done
echo "$primes primes"

low=1 high=0 i=0
until test $i -ge 15000; do
  # shellcheck disable=SC2004 # many scripts write the dollar signs
  low=$((($low + ($i & 0xff)) % 65521)) high=$((($high + $low) % 65521))
  : $((i += 1))
done
echo "checksum $((high << 16 | low))"

small=0 large=0 size=1 i=0
while [ $i -lt 10000 ]; do
  size=$(((size * 75 + 74) % 65537))
  blocks=$(((size + 511) / 512))
  if [ -n "$blocks" ] && [ "$blocks" -gt 64 ] && test "x$size" != x0; then
    large=$((large + blocks))
  elif [ "$size" != "" ]; then
    small=$((small + (blocks > 8 ? blocks : 8)))
  fi
  i=$((i + 1))
done
echo "$small $large blocks"
