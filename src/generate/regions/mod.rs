//! Region tables, layer by layer from one cell upward.
//!
//! A layer is cut into parts, which any thread or machine can compute from the sealed layers
//! below. A seal then turns the parts into the layer's files. That one mechanism gives resuming,
//! the same bytes for any thread count, and cluster runs.

mod catalogue;
mod cuts;
mod estimate;
mod evaluate;
mod flood;
mod heat;
mod joins;
mod layer;
mod lookup;
mod lower;
mod memo;
mod merge;
mod part;
mod pivots;
mod ruleset;
mod run;
mod saver;
mod seal;
mod sieve;
mod state;
mod steps;
mod sweeper;
mod twins;
mod worker;

pub(crate) use layer::ARENA_BYTES;
pub(crate) use pivots::Pivots;
pub(crate) use run::{RegionRun, check_region_size};
pub(crate) use sieve::Window;
pub use state::LayerState;
pub(crate) use sweeper::{Pass, Purpose, Sweeper};
