#!/usr/bin/env bash
# Times searches and an export beside the generation of the tables that they read.
# Usage: scripts/bench-find.sh [CELLS]   (default 16; DOMTB names a program that is already built)
set -euo pipefail
cd "$(dirname "$0")/.."
cells=${1:-16}
[[ -n ${DOMTB:-} ]] || cargo build --release --quiet
domtb=${DOMTB:-target/release/domtb}
DOMTB_TABLES=$(mktemp -d)
export DOMTB_TABLES
trap 'rm -rf "$DOMTB_TABLES"' EXIT

measure() {
  TIMEFORMAT="%7R s  domtb $*"
  time "$domtb" "$@" --quiet >/dev/null
}

measure generate --cells "$cells"
measure find --min-temperature 2
measure find --value '*3'
measure find --hottest 10
measure find --count
measure find --by temperature
measure find --by outcome
measure find --by value --count
measure find --by value
measure find --reachable --count
measure find --distinct --count
measure export --cells "$cells"
measure find --sweep --cells "$((cells + 1))..$((cells + 2))" --min-temperature 2
measure find --sweep --min-temperature 33/16
measure find --sweep --value '*4'
measure generate --cells $((cells + 2))
