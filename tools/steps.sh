# shellcheck shell=sh
# For scripts that run a list of checks. Every step runs, whether or not an earlier one has failed.

passed=0 failed=0

step() {
  echo "== $*"
  started=$(date +%s)
  if "$@"; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAILED: $*"
  fi
  echo "== $(($(date +%s) - started)) s"
}

# Prints the closing count, and fails if a step has.
conclude() {
  echo "$passed passed, $failed failed"
  [ "$failed" = 0 ]
}
