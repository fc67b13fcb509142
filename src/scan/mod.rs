//! Passes over whole tables, on all cores.

mod find;
mod prove;
mod verify;

pub use find::{Filter, Found, Grouping, ValueKind};
pub use prove::Effort;
pub use verify::Verification;
