//! The game that leaves a region, with its moves numbered.

use super::board::TINTS;
use super::{Anchor, FAINT, LEFT, Picture, RIGHT, WHITE};
use crate::game::Player;
use crate::reach::Reach;

impl Picture {
    /// The board of a game that leaves a region, with each domino numbered by its turn. If there is
    /// no such game, the region with the squares that cannot all be covered crossed.
    pub fn reach(reach: &Reach) -> Self {
        const SIDE: f64 = 28.0;
        let mut picture = Self::new("How a region arises in play, or why it cannot");
        let corner = |(row, column): (usize, usize)| (column as f64 * SIDE, row as f64 * SIDE);
        let (rows, columns) = reach.board;
        picture.squares(&reach.region, corner(reach.at), SIDE, TINTS[2]);
        for row in 0..=rows {
            picture.line([corner((row, 0)), corner((row, columns))], FAINT, 1.0);
        }
        for column in 0..=columns {
            picture.line([corner((0, column)), corner((rows, column))], FAINT, 1.0);
        }
        for (turn, domino) in (1..).zip(&reach.moves) {
            let ((x, y), is_vertical) =
                (corner(domino.square), domino.direction == Player::Vertical);
            let (size, colour) = if is_vertical { ((1, 2), LEFT) } else { ((2, 1), RIGHT) };
            let (width, height) = corner((size.1, size.0));
            picture.fill((x + 2.0, y + 2.0), (width - 4.0, height - 4.0), colour);
            let middle = (x + width / 2.0, y + height / 2.0);
            picture.tinted(middle, Anchor::Middle, WHITE, &*format!("{turn}"));
        }
        for &(row, column) in &reach.squares {
            let (x, y) = corner((reach.at.0 + row, reach.at.1 + column));
            let [near, far] = [6.0, SIDE - 6.0];
            picture.line([(x + near, y + near), (x + far, y + far)], RIGHT, 3.0);
            picture.line([(x + near, y + far), (x + far, y + near)], RIGHT, 3.0);
        }
        match reach.moves.len() {
            0 => picture.captioned("No game covers every cross"),
            moves => picture.captioned(&format!("{moves} moves on {rows}x{columns}")),
        }
    }
}
