#!/usr/bin/env bash
# Type-checks the whole crate for 64-bit Arm, which takes the portable paths in place of those for x86.
# The compiler comes from conda-forge if this one lacks the target, and that needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
target=aarch64-unknown-linux-gnu
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}/portable
if [[ ! -d $(rustc --print target-libdir --target $target) ]]; then
  tools=$CARGO_TARGET_DIR/rust
  [[ -x $tools/bin/cargo ]] ||
    micromamba create --quiet --yes --prefix "$tools" --channel conda-forge rust=1.94 "rust-std-$target=1.94"
  PATH=$tools/bin:$PATH
fi
# Nothing is linked, so the C of zstd and the assembly of stacker need not be compiled.
CC_aarch64_unknown_linux_gnu=true AR_aarch64_unknown_linux_gnu=true CARGO_PROFILE_DEV_OPT_LEVEL=0 \
  cargo clippy --target $target -- -D warnings
