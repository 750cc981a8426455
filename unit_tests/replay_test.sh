#!/usr/bin/env bash
# Usage: replay_test.sh SPALIER_BENCH OPERATIONS PROGRAM [ARGUMENT...]
# Runs each distinct command that PROGRAM logs. OPERATIONS lists those that must be among them.
set -euo pipefail

bench=$1 operations=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
SPALIER_LOG=bench SPALIER_LOG_DIR="$work/slow cases" "${@:3}" 2>"$work/log"
sed -n 's/^\(spalier-bench .*\)  # .*/\1/p' "$work/log" | sort -u >"$work/commands"
for operation in $operations; do
  grep -q "^spalier-bench $operation " "$work/commands" || { echo "No $operation was logged" && exit 1; }
done
while read -r command; do
  echo "$command"
  PATH=$(dirname "$bench"):$PATH sh -c "$command --repeats=1 --bandwidth=10"
done <"$work/commands"
