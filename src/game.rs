//! The games, their players and who wins.
//!
//! Throughout the library Left, the positive player, places vertical dominoes.

use std::fmt;

/// A game that has tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Game {
    /// One player places dominoes vertically, the other horizontally.
    #[default]
    Domineering,
    /// Either player places a domino either way.
    Cram,
    /// Coins on a strip: a move takes one coin to any lower square.
    Nimble,
}

impl Game {
    /// Every game. Later releases may add more.
    pub const ALL: &[Self] = &[Self::Domineering, Self::Cram, Self::Nimble];

    /// Its name in options, records and folders.
    pub fn name(self) -> &'static str {
        match self {
            Self::Domineering => "domineering",
            Self::Cram => "cram",
            Self::Nimble => "nimble",
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A Domineering player, and so also the way that a domino lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Left, the positive player.
    Vertical,
    /// Right, the negative player.
    Horizontal,
}

impl Player {
    /// The other player.
    pub fn opponent(self) -> Self {
        match self {
            Self::Vertical => Self::Horizontal,
            Self::Horizontal => Self::Vertical,
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vertical => "vertical",
            Self::Horizontal => "horizontal",
        })
    }
}

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The previous player: whoever moves first loses.
    P,
    /// Left, whoever moves first.
    L,
    /// Right, whoever moves first.
    R,
    /// The next player: whoever moves first wins.
    N,
}

impl Outcome {
    /// The outcome from whether each player wins when moving first.
    pub fn from_first_move_wins(left: bool, right: bool) -> Self {
        Self::from_bits(u8::from(left) | u8::from(right) << 1)
    }

    /// Whether `player` wins when moving first.
    pub fn wins_moving_first(self, player: Player) -> bool {
        self.bits() >> player as u8 & 1 == 1
    }

    /// The outcome with the players' roles exchanged.
    pub fn swapped(self) -> Self {
        match self {
            Self::L => Self::R,
            Self::R => Self::L,
            same => same,
        }
    }

    /// The stored form: bit 0 is set if Left wins moving first, bit 1 if Right does.
    pub(crate) fn bits(self) -> u8 {
        self as u8
    }

    pub(crate) fn from_bits(bits: u8) -> Self {
        [Self::P, Self::L, Self::R, Self::N][usize::from(bits & 3)]
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["P", "L", "R", "N"][usize::from(self.bits())])
    }
}
