#!/usr/bin/env bash
# Generation, size, upgrade and probes beside the first release. It needs the git history.
# Usage: scripts/bench-release.sh [CELLS]   (default 18, which takes 2 GB of disk)
# FIRST and DOMTB may name the two programs, if they are built already.
set -euo pipefail
cd "$(dirname "$0")/.."
cells=${1:-18}
first=benches/release/first
if [[ ! -d $first ]]; then
  mkdir "$first"
  git archive db15e68 | tar -x -C "$first"
  # Cargo cannot link two packages of one name and version.
  sed -i 's/^version = .*/version = "0.0.1"/' "$first/Cargo.toml"
fi
[[ -v FIRST ]] || cargo build --quiet --release --manifest-path "$first/Cargo.toml"
[[ -v DOMTB ]] || cargo build --quiet --release
cargo build --quiet --release --manifest-path benches/release/Cargo.toml
old=${FIRST:-$first/target/release/domtb} new=${DOMTB:-target/release/domtb}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# LABEL FOLDER COMMAND...
measure() {
  /usr/bin/time -o "$scratch/time" -f '%e s, %U s of CPU, %M KiB' \
    "${@:3}" --tables "$scratch/$2" --threads 2 --quiet >/dev/null
  echo "$1: $(<"$scratch/time"), $(du -sb "$scratch/$2" | cut -f 1) bytes"
}

measure "first release, $cells cells" old "$old" generate --cells "$cells"
measure "now, $cells cells" new "$new" generate --cells "$cells"
benches/release/target/release/domtb-release-benchmark "$scratch/old" "$scratch/new"
measure upgrade old "$new" upgrade
cmp "$scratch"/{old,new}/domineering/cells/SHA256SUMS
