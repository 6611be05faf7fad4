# shellcheck shell=sh
# The utilities on 100 MB, as an operand, as standard input and through a pipe.
file=$INPUTS/large-log
cat "$file" >/dev/null
grep -c 'timed out' "$file"
sed -n '$p' <"$file"
wc -l <"$file"
# shellcheck disable=SC2002 # the pipe is what is measured
cat "$file" | grep -v unit1 | wc -c
