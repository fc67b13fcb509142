//! Port classes: all that one side of a cut link is to the rest of its region.
//!
//! `docs/ports.md` has the method. `class` and `fork` are the algebra, and `sides` applies it to boards.

mod board;
mod class;
mod fork;
mod sides;
#[cfg(test)]
mod tests;
mod thin;

#[cfg(feature = "scan")]
pub(crate) use board::{Board, Port};
#[cfg(feature = "scan")]
pub(crate) use class::{Class, Side};
#[cfg(feature = "scan")]
pub(crate) use sides::Sides;
pub(crate) use thin::Thin;
