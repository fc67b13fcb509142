//! Building tables.

mod board;
mod folder;
mod generation;
mod needs;
mod nimble;
mod opening;
mod regions;
mod steps;
mod upgrade;
mod whole;

pub use generation::Generation;
pub use needs::Needs;
pub use regions::LayerState;
pub(crate) use regions::{ARENA_BYTES, Pass, Pivots, Purpose, Sweeper, Window, check_region_size};
pub use steps::Steps;
pub(crate) use steps::check_task;
