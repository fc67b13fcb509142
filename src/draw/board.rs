//! Positions: one with its regions coloured and valued, or many on a sheet.

use super::{Anchor, Colour, INK, LINE_HEIGHT, Label, Picture, Point, WHITE};
use crate::shape::{Position, Region};
use crate::value::Value;

pub(super) const TINTS: [Colour; 8] =
    [0x9ecae8, 0xf7c98b, 0xa5d9b8, 0xe8b4d0, 0xf3ec9b, 0xc3b8e6, 0xa9e0e0, 0xe0c5ad];
pub(super) const COVERED: Colour = 0x57606a;
/// The most regions that the key lists.
const LONGEST_KEY: usize = 26;
const SHEET_WIDTH: f64 = 620.0;

impl Picture {
    /// A position with its regions coloured, lettered and listed with their values, and its own
    /// value, where `total` and `value_of` know them. Lone squares, worth 0, stay white.
    pub fn position(
        position: &Position,
        total: Option<&Value>,
        mut value_of: impl FnMut(&Region) -> Option<Value>,
    ) -> Self {
        let (rows, columns) = (position.rows() as f64, position.columns() as f64);
        let mut picture = Self::new(format!("A position of {rows} rows and {columns} columns"));
        let side = (640.0 / rows.max(columns)).floor().clamp(4.0, 28.0);
        picture.fill((0.0, 0.0), (columns * side, rows * side), COVERED);
        let (mut letters, mut playable) = (Vec::new(), 0);
        let row = |nth: usize| (columns * side + 20.0, (nth as f64 + 0.5) * LINE_HEIGHT);
        for region in position.regions() {
            let corner = (region.corner.1 as f64 * side, region.corner.0 as f64 * side);
            if region.position.cells() == 1 {
                picture.squares(&region.position, corner, side, WHITE);
                continue;
            }
            let tint = TINTS[playable % TINTS.len()];
            picture.squares(&region.position, corner, side, tint);
            if playable < LONGEST_KEY {
                let letter = char::from(b'A' + playable as u8).to_string();
                let label = Label::from(&*letter).words(" = ");
                let label = match value_of(&region) {
                    Some(value) => label.value(&value),
                    None => label.words("unknown"),
                };
                picture.key(row(playable), tint, label);
                let first = region.position.squares().next().map_or(0.0, |at| at.1 as f64);
                letters.push(((corner.0 + (first + 0.5) * side, corner.1 + 0.5 * side), letter));
            }
            playable += 1;
        }
        for nth in 0..=position.rows() {
            picture.line([0.0, columns].map(|x| (x * side, nth as f64 * side)), INK, side / 32.0);
        }
        for nth in 0..=position.columns() {
            picture.line([0.0, rows].map(|y| (nth as f64 * side, y * side)), INK, side / 32.0);
        }
        for (at, letter) in letters.into_iter().filter(|_| side >= 12.0) {
            picture.text(at, Anchor::Middle, &*letter);
        }
        let more = playable.saturating_sub(LONGEST_KEY);
        let more = (more > 0).then(|| Label::from(&*format!("and {more} more")));
        let total = total.filter(|_| playable != 1).map(|sum| Label::from("sum = ").value(sum));
        for (nth, label) in more.into_iter().chain(total).enumerate() {
            picture.text(row(playable.min(LONGEST_KEY) + nth), Anchor::Start, label);
        }
        picture
    }

    /// Shapes in rows, each above its value and, if it is hot, its temperature.
    pub fn sheet(shapes: &[(Position, Value)]) -> Self {
        const SIDE: f64 = 14.0;
        const GAP: f64 = 24.0;
        let mut picture = Self::new(format!("{} shapes and their values", shapes.len()));
        let mut rows: Vec<Vec<_>> = Vec::new();
        let mut right = f64::INFINITY;
        for (position, value) in shapes {
            let mut labels = vec![Label::from(value)];
            let temperature = Some(value.summary().temperature()).filter(|&t| t > 0.into());
            labels.extend(temperature.map(|t| Label::from("t = ").value(&t.into())));
            let width = position.columns() as f64 * SIDE;
            let width = labels.iter().map(Label::width).fold(width, f64::max);
            if right + width > SHEET_WIDTH {
                rows.push(Vec::new());
                right = 0.0;
            }
            let last = rows.len() - 1;
            rows[last].push(((right + width / 2.0).round(), position, labels));
            right += width + GAP;
        }
        let mut bottom = 0.0;
        for row in rows {
            bottom += row.iter().map(|item| item.1.rows()).max().unwrap_or(0) as f64 * SIDE;
            let lines = row.iter().map(|item| item.2.len()).max().unwrap_or(0);
            for (middle, position, labels) in row {
                let left = middle - position.columns() as f64 * SIDE / 2.0;
                let top = bottom - position.rows() as f64 * SIDE;
                // Each square is a dark one under a smaller light one, which draws the shape's edges.
                for (row, column) in position.squares() {
                    let (x, y) = (left + column as f64 * SIDE, top + row as f64 * SIDE);
                    picture.fill((x, y), (SIDE + 1.0, SIDE + 1.0), INK);
                    picture.fill((x + 1.0, y + 1.0), (SIDE - 1.0, SIDE - 1.0), TINTS[0]);
                }
                for (nth, label) in labels.into_iter().enumerate() {
                    let at = (middle, bottom + (nth as f64 + 0.7) * LINE_HEIGHT);
                    picture.text(at, Anchor::Middle, label);
                }
            }
            bottom += lines as f64 * LINE_HEIGHT + GAP;
        }
        picture
    }

    /// Fills the empty squares, a run at a time so that large boards stay small files.
    pub(super) fn squares(
        &mut self,
        position: &Position,
        (left, top): Point,
        side: f64,
        colour: Colour,
    ) {
        let squares: Vec<_> = position.squares().collect();
        for run in squares.chunk_by(|&(row, column), &next| next == (row, column + 1)) {
            let corner = (left + run[0].1 as f64 * side, top + run[0].0 as f64 * side);
            self.fill(corner, (run.len() as f64 * side, side), colour);
        }
    }
}
