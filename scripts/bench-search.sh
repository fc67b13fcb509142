#!/usr/bin/env bash
# Searches beside their baselines, in one run: whole processes, the best of RUNS (default 3).
#
#     FIRST=... OBSEQUI=... IGSOLVE=... scripts/bench-search.sh TABLES OLD_TABLES
#
# The variables name built programs: the first release, Obsequi and igsolve. The rows of any that is
# not named are left out. TABLES has Domineering and Cram; OLD_TABLES is the first release's.
# VALUES and CRAM may list other boards.
set -euo pipefail
tables=${1:?usage: $0 TABLES OLD_TABLES} old=${2:-}
domtb=${DOMTB:-$(dirname "$0")/../target/release/domtb}

seconds() {
  local TIMEFORMAT=%R
  { time "$@" >/dev/null 2>&3; } 3>&2 2>&1
}

# WORK BASELINE COMMAND...: a row for a baseline, which is a function, and one of our commands.
row() {
  for _ in $(seq "${RUNS:-3}"); do
    for threads in 0 1 2; do
      if ((threads)); then seconds "$domtb" "${@:3}" --tables "$tables" --threads "$threads"; else seconds "$2"; fi
    done | xargs
  done | awk -v work="$1" '
    NF != 3 { exit 1 }
    { for (n = 1; n <= 3; n++) if (NR == 1 || $n < best[n]) best[n] = $n }
    END { printf "| %s | %.2f | %.2f | %.2f | %.1f |\n", work, best[1], best[2], best[3], best[1] / best[3] }'
}

obsequi() { "$OBSEQUI" <<<'solve rows 8 cols 8 V'; }
first() { "$FIRST" query "$board" --tables "$old" --timeout 10000 --memory 8000; }
igsolve() { "$IGSOLVE" --tt_size 1 cram -r "${board%x*}" -c "${board#*x}"; }

echo '| work | baseline, s | 1 thread, s | 2 threads, s | times as fast |'
echo '|---|--:|--:|--:|--:|'
[[ ! -v OBSEQUI ]] || row 'who wins 8x8, beside Obsequi' obsequi solve 8x8
for board in ${FIRST:+${VALUES:-5x6 3x10 2x20}}; do
  row "value of $board, beside the first release" first query "$board" --timeout 10000
done
for board in ${IGSOLVE:+${CRAM:-3x12 4x9 5x7 5x8}}; do
  row "Cram $board, beside igsolve" igsolve query "$board" --game cram --timeout 10000
done
