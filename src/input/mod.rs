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
pub use expressions::Expressions;
pub use lines::Lines;
pub use position::EmptyDigit;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::play::State;

impl State {
    /// Reads a position of `game`, or a sum of them such as `2x2 + 1x2`. With `digit`, a grid may
    /// be of 0s and 1s. With `counts`, a Nimble position is the number of coins on each square.
    ///
    /// ```
    /// use domtb::{Game, State};
    ///
    /// assert_eq!(State::parse_with(Game::Nimble, "0 2 0 1", None, true)?.to_string(), "{1,1,3}");
    /// assert!(State::parse_with(Game::Domineering, r#"Cram("..")"#, None, false).is_err());
    /// # Ok::<(), domtb::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Position`](crate::Position) or [`Coins`](crate::Coins), and
    /// [`Error::Parse`] for text that names another game.
    pub fn parse_with(
        game: Game,
        text: &str,
        digit: Option<EmptyDigit>,
        counts: bool,
    ) -> Result<Self> {
        let span = span::Span::new(text);
        position::check_game(span, game)?;
        match game.rules().piece {
            Some(_) if counts => Err(Error::Invalid(format!("{game} has no coins to count"))),
            Some(_) => position::parse(span, digit).map(Self::Board),
            None => coins::parse(span, counts).map(Self::Nimble),
        }
    }
}
