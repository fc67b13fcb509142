//! Values: notation, arithmetic and thermography, against a plain implementation and known laws.

mod laws;
#[path = "../support/naive.rs"]
mod naive;
mod notation;
mod operators;
mod pictures;

use domtb::Value;

fn value(text: &str) -> Value {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}
