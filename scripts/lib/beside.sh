# shellcheck shell=bash
# Runs one command at a time beside the script that sources this.

# start_beside COMMAND...: if the script ends first, the command and its children are stopped.
start_beside() {
  beside_log=$(mktemp)
  set -m # gives it a process group of its own
  "$@" >"$beside_log" 2>&1 </dev/null &
  beside_group=$!
  set +m
  trap 'kill -- "-$beside_group" 2>/dev/null || true; rm -f "$beside_log"' EXIT
}

# finish_beside: waits for the command, prints its output, and returns its status.
finish_beside() {
  local status=0
  wait "$beside_group" || status=$?
  trap - EXIT
  cat "$beside_log"
  rm -f "$beside_log"
  return "$status"
}
