//! Whole boards, Cram, Nimble, moves and game graphs.
#![cfg(feature = "cli")]

mod graphs;
mod lessons;
mod moves;
#[path = "../support/program.rs"]
mod program;
mod tables;

use program::{assert_refused, domtb, records};
