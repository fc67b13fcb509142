//! Why a request was given up, as data, so that each front end can advise in its own terms.
//!
//! The variants of [`Error`] that need a cause hold a bare `String`, and that is a promise. So the
//! cause is kept beside the error, under its whole message. No wording is ever interpreted.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use crate::error::Error;
use crate::game::Game;

/// The causes of the latest different messages, newest first.
static CAUSES: Mutex<VecDeque<(String, Cause)>> = Mutex::new(VecDeque::new());
const KEPT: usize = 4096;

/// What a caller could change to get an answer. See [`Error::why`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The time of a [`Budget`](crate::Budget) ran out.
    Time,
    /// The memory of a [`Budget`](crate::Budget) ran out.
    Memory,
    /// A search reached its limit of nodes.
    Nodes,
    /// A region or a board is too large to search, with any budget.
    TooLarge,
    /// A game tree is too large to list or to draw.
    Tree,
    /// A run of generation is estimated to need more memory than is free.
    FreeMemory,
    /// It must be said who is to move.
    Mover,
    /// It must be said whether 0 or 1 is an empty square.
    Digits,
    /// The text is a position of this other game.
    Game(Game),
    /// Tables are missing.
    #[non_exhaustive]
    Tables {
        /// Their game.
        game: Game,
        /// The size to generate, if they are the tables of all regions up to a size.
        cells: Option<u32>,
        /// The command that builds them, unless no machine could finish it.
        command: Option<String>,
        /// Whether a search, which was turned off, could answer without them.
        is_searchable: bool,
    },
}

impl Error {
    /// The cause, where there is something that a caller could change. The message gives no advice.
    /// Ask when the error arrives: the causes of the latest 4,096 different messages are kept.
    ///
    /// ```
    /// use domtb::{Budget, Cause, Tablebase};
    ///
    /// let mut prober = Tablebase::open("none")?.prober().with_budget(Budget::default().memory(0));
    /// let error = prober.query(&"6x6".parse()?)?.value.unwrap_err();
    /// assert_eq!(error.why(), Some(Cause::Memory));
    /// # Ok::<(), domtb::Error>(())
    /// ```
    pub fn why(&self) -> Option<Cause> {
        let (message, causes) =
            (self.message()?, CAUSES.lock().unwrap_or_else(PoisonError::into_inner));
        causes.iter().find(|known| known.0 == message).map(|known| known.1.clone())
    }

    /// This error with a cause. To reword an error, pass on its [`why`](Self::why).
    #[cold]
    pub(crate) fn because(self, cause: impl Into<Option<Cause>>) -> Self {
        if let Some((message, cause)) = self.message().zip(cause.into()) {
            let mut causes = CAUSES.lock().unwrap_or_else(PoisonError::into_inner);
            causes.retain(|known| known.0 != message);
            causes.push_front((message.to_owned(), cause));
            causes.truncate(KEPT);
        }
        self
    }

    fn message(&self) -> Option<&str> {
        match self {
            Self::Parse { message, .. } | Self::Invalid(message) => Some(message),
            Self::Limit(message) | Self::NotCovered(message) => Some(message),
            _ => None,
        }
    }
}
