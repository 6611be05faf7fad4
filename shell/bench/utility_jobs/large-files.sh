# shellcheck shell=sh
# The utilities on 100 MB, as an operand, as standard input and through a pipe.
file=$INPUTS/large-log
cat "$file" >/dev/null
grep -c 'timed out' "$file"
sed -n '$p' <"$file"
wc -l <"$file"
cat "$file" | grep -v unit1 | wc -c
