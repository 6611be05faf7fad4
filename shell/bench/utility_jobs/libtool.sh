# shellcheck shell=sh
# What make does for a library. The compiler, the linker and ar of $INPUTS/libtool do nothing.
set -e
objects=
for name in a b c d e f g h i j; do
  : >"$name.c"
  "$CONFIG_SHELL" "$INPUTS/libtool" --tag=CC --mode=compile /usr/bin/true -DHAVE_CONFIG_H -I. -g -O2 -c -o "$name.lo" "$name.c"
  objects="$objects $name.lo"
  # shellcheck disable=SC2086 # a list of names
  "$CONFIG_SHELL" "$INPUTS/libtool" --tag=CC --mode=link /usr/bin/true -g -O2 -version-info 3:1:2 -o "lib$name.la" -rpath /usr/lib $objects -lm
done
cat ./*.lo ./*.la
