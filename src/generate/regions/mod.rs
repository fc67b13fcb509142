//! Region tables, layer by layer from one cell upward.
//!
//! A layer is cut into parts, which any thread or machine can compute from the sealed layers
//! below. A seal then turns the parts into the layer's files. That one mechanism gives resuming,
//! the same bytes for any thread count, and cluster runs.

mod estimate;
mod evaluate;
mod flood;
mod layer;
mod lookup;
mod lower;
mod memo;
mod merge;
mod part;
mod ruleset;
mod run;
mod saver;
mod seal;
mod state;
mod steps;
mod twins;
mod worker;

pub(crate) use run::RegionRun;
pub use state::LayerState;
