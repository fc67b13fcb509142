//! Cram: either player places a domino either way.
//!
//! Every value is a nimber, and so its own negative: all eight symmetries keep it.

use super::Rules;
use crate::game::Player::{Horizontal, Vertical};

pub(super) const RULES: Rules =
    Rules { number: 1, piece: Some(2), ways: [&[Vertical, Horizontal]; 2], most_cells: 24 };
