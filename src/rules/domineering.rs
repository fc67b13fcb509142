//! Domineering: Left places a domino vertically, and Right horizontally.
//!
//! A reflection keeps the value. A transposition exchanges the players, and so negates it.

use super::Rules;
use crate::game::Player::{Horizontal, Vertical};

/// Past 22 cells its values are projected to outnumber their ids.
pub(super) const RULES: Rules =
    Rules { number: 0, piece: Some(2), ways: [&[Vertical], &[Horizontal]], most_cells: 22 };
