//! Game trees: a card for each node, on a grid, with winning moves drawn thick.

use super::board::COVERED;
use super::{Anchor, Colour, FAINT, INK, LINE_HEIGHT, Label, Picture, WHITE};
use crate::game::Outcome;
use crate::shape::Position;

const SQUARE: f64 = 11.0;
const PADDING: f64 = 7.0;
/// Between neighbours, and between levels.
const GAP: (f64, f64) = (12.0, 44.0);

/// One node.
pub(crate) struct Card<'a> {
    pub board: Option<&'a Position>,
    pub lines: Vec<String>,
    pub outcome: Outcome,
    /// The column, which may be fractional, and the level.
    pub place: (f64, usize),
    pub moves: Vec<Link>,
}

/// One move.
pub(crate) struct Link {
    /// The card that it leads to.
    pub to: usize,
    pub wins: bool,
    /// Its column in each level that it passes through.
    pub lanes: Vec<f64>,
}

impl Card<'_> {
    pub const WINNING: Colour = 0x007a5a;

    pub fn tint(outcome: Outcome) -> Colour {
        match outcome {
            Outcome::P => 0xe4e4e4,
            Outcome::N => 0xfff3c4,
            Outcome::L => 0xd6e6ff,
            Outcome::R => 0xffdcd6,
        }
    }
}

impl Picture {
    /// The boards must all be of one size.
    pub(crate) fn graph(cards: &[Card]) -> Self {
        let board = cards.first().and_then(|card| card.board);
        let sides = board.map_or([0, 0], |board| [board.columns(), board.rows()]);
        let [across, down] = sides.map(|side| side as f64 * SQUARE);
        let lines = cards.iter().flat_map(|card| &card.lines);
        let widest = lines.map(|line| Label::from(line.as_str()).width()).fold(across, f64::max);
        let lines = cards.iter().map(|card| card.lines.len()).max().unwrap_or(0);
        let (width, height) =
            (widest + 2.0 * PADDING, down + LINE_HEIGHT * lines as f64 + 2.0 * PADDING);
        // The middle of the top edge of a card in this place.
        let top = |(column, level): (f64, usize)| {
            (width / 2.0 + column * (width + GAP.0), level as f64 * (height + GAP.1))
        };
        let mut picture = Self::new("A game tree");
        for card in cards {
            for link in &card.moves {
                let (colour, thickness) =
                    if link.wins { (Card::WINNING, 3.0) } else { (COVERED, 0.7) };
                let passed = link.lanes.iter().copied().zip(card.place.1 + 1..);
                let tops = std::iter::once(card.place).chain(passed).map(top);
                let points = tops.flat_map(|(x, y)| [(x, y), (x, y + height)]).skip(1);
                picture.line(
                    Vec::from_iter(points.chain([top(cards[link.to].place)])),
                    colour,
                    thickness,
                );
            }
        }
        for card in cards {
            let (x, y) = top(card.place);
            picture.fill((x - width / 2.0, y), (width, height), Card::tint(card.outcome));
            if let Some(board) = card.board {
                let (left, top) = (x - across / 2.0, y + PADDING);
                picture.fill((left - 1.0, top - 1.0), (across + 2.0, down + 2.0), INK);
                picture.squares(board, (left, top), SQUARE, WHITE);
                for x in (1..sides[0]).map(|column| left + column as f64 * SQUARE) {
                    picture.line([(x, top), (x, top + down)], FAINT, 0.7);
                }
                for y in (1..sides[1]).map(|row| top + row as f64 * SQUARE) {
                    picture.line([(left, y), (left + across, y)], FAINT, 0.7);
                }
            }
            for (nth, line) in card.lines.iter().enumerate() {
                let y = y + PADDING + down + LINE_HEIGHT * (nth as f64 + 0.6);
                picture.text((x, y), Anchor::Middle, line.as_str());
            }
        }
        picture
    }
}
