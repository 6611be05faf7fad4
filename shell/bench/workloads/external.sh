# shellcheck shell=sh
# External commands, plain and redirected.

echo seed >seed
: >collected
i=0
while [ $i -lt 60 ]; do
  "$MKDIR" -p "folder$i"
  "$CAT" seed >"folder$i/copy"
  LC_ALL=C "$CAT" <"folder$i/copy" >>collected 2>/dev/null
  if "$CAT" "folder$i/missing" >/dev/null 2>&1; then echo "found $i"; fi
  "$RM" -r "folder$i"
  i=$((i + 1))
done
"$CKSUM" collected
echo "$i folders"
