//! Text as people type and save it.
//!
//! [`Lines`] undoes encodings and line ends, `items` passes over titles and picks a table's column,
//! and `position` and `coins` read the text of one position. All hold a bounded amount of text, and
//! a reading that could be another is reported, never chosen in silence.

mod batch;
mod cells;
mod coins;
mod expressions;
mod items;
mod lines;
mod position;
mod span;

pub use batch::{Entry, Layout, Positions};
pub(crate) use cells::{Cell, MOST_LINES, OPEN_QUOTE, Splitter};
pub(crate) use coins::read_coins;
pub use expressions::Expressions;
pub use lines::Lines;
pub use position::EmptyDigit;
pub(crate) use position::read_board;
