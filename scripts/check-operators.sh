#!/usr/bin/env bash
# Checks cooling, heating, reduced forms, options, incentives and thermographs against the `cgt` crate.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo run --quiet --manifest-path benches/peer/Cargo.toml --target-dir target/peer --bin operators
