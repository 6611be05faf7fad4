# shellcheck shell=sh
# For scripts that run a list of checks. Every step runs, whether or not an earlier one has failed.

passed=0 failed=0 verdicts='' first_started=$(date +%s)

step() {
  echo "== $*"
  started=$(date +%s)
  if "$@"; then
    passed=$((passed + 1)) verdict=ok
  else
    failed=$((failed + 1)) verdict=FAILED
  fi
  verdict=$(printf '%-6s %5d s  %s' "$verdict" "$(($(date +%s) - started))" "$*")
  echo "== $verdict"
  verdicts="$verdicts$verdict
"
}

# Prints each step's verdict and time, and the closing count. Fails if a step has.
conclude() {
  printf '\n%s' "$verdicts"
  printf '%-6s %5d s\n' all "$(($(date +%s) - first_started))"
  echo "$passed passed, $failed failed"
  [ "$failed" = 0 ]
}
