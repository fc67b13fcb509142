//! A region as row masks, and the one orientation of it that tables store.
//!
//! Of the eight orientations, keep those that are no wider than high and whose upper half holds
//! at least as many cells as the lower half. The canonical one has the least rows among these,
//! compared from the top as numbers in which column 0 is the lowest bit.

use smallvec::{SmallVec, smallvec};

use super::{Position, Tile};
use crate::Player;
use crate::vector::ones;

type Rows = SmallVec<[u64; 24]>;

/// A region at most 64 squares wide, in its bounding box.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    rows: Rows,
    width: u32,
}

/// A shape in its canonical orientation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Oriented<S> {
    pub shape: S,
    /// Whether rows and columns were exchanged to get there.
    pub transposed: bool,
    /// How many of the eight symmetries leave the shape as it is.
    pub symmetries: u32,
}

impl Shape {
    /// The shape with these rows, which must hold one region, less the margins.
    pub fn from_rows(rows: impl IntoIterator<Item = u64>) -> Self {
        let mut rows: Rows = rows.into_iter().filter(|&row| row != 0).collect();
        let columns = rows.iter().fold(0, |all, row| all | row);
        let margin = columns.trailing_zeros() % 64;
        rows.iter_mut().for_each(|row| *row >>= margin);
        Self { rows, width: 64 - (columns >> margin).leading_zeros() }
    }

    /// The canonical shape of a region in its bounding box, unless both sides of that pass 64.
    pub fn of_region(region: &Position) -> Option<Oriented<Self>> {
        (region.rows().min(region.columns()) <= 64).then(|| {
            let turn = region.columns() > region.rows();
            let mut rows: Rows = smallvec![0; region.rows().max(region.columns())];
            for (row, column) in region.squares() {
                let (row, column) = if turn { (column, row) } else { (row, column) };
                rows[row] |= 1 << column;
            }
            let oriented = Self::from_rows(rows).canonical();
            Oriented { transposed: oriented.transposed != turn, ..oriented }
        })
    }

    pub fn rows(&self) -> &[u64] {
        &self.rows
    }

    pub fn height(&self) -> u32 {
        self.rows.len() as u32
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn cells(&self) -> u32 {
        count(&self.rows)
    }

    /// Where a cell with just two neighbours, opposite each other, is the only link between two
    /// parts: one part, that part with the cell, and the other with the cell.
    pub fn bridges(&self) -> impl Iterator<Item = [Self; 3]> {
        let row = |nth: usize| self.rows.get(nth).copied().unwrap_or(0);
        let straight = (0..self.rows.len()).flat_map(move |nth| {
            let (here, up, down) = (row(nth), row(nth.wrapping_sub(1)), row(nth + 1));
            let (left, right) = (here << 1, here >> 1);
            let cells = here & (left & right & !(up | down) | up & down & !(left | right));
            ones(cells).map(move |column| (nth, 1 << column))
        });
        straight.flat_map(|(nth, cell): (usize, u64)| {
            let mut second = self.rows.clone();
            second[nth] ^= cell;
            take_region(&mut second);
            let mut first: Rows =
                self.rows.iter().zip(&second).map(|(all, rest)| all ^ rest).collect();
            first[nth] ^= cell;
            let without = |part: &Rows| {
                Self::from_rows(self.rows.iter().zip(part).map(|(all, part)| all ^ part))
            };
            let both = [(&first, &second), (&second, &first)];
            let both = both
                .map(|(own, other)| [Self::from_rows(own.clone()), without(other), without(own)]);
            both.into_iter().filter(move |_| count(&second) > 0)
        })
    }

    pub fn to_position(&self) -> Position {
        let is_empty = |row: usize, column: usize| self.rows[row] >> column & 1 == 1;
        Position::draw(self.rows.len(), self.width as usize, is_empty)
    }

    pub fn canonical(&self) -> Oriented<Self> {
        match Tile::from_rows(&self.rows).map(Tile::canonical) {
            Some(Oriented { shape, transposed, symmetries }) => {
                Oriented { shape: Self::from_rows(shape.rows()), transposed, symmetries }
            }
            None => self.canonical_by_rows(),
        }
    }

    /// The definition, for shapes of any size. [`Tile::canonical`] is its fast twin.
    pub(super) fn canonical_by_rows(&self) -> Oriented<Self> {
        let (height, width) = (self.height(), self.width);
        let shape = Self { rows: smallvec![u64::MAX], width: width.min(height) };
        let mut best = Oriented { shape, transposed: false, symmetries: 0 };
        if width <= height {
            best.consider(self.rows.clone(), false);
        }
        if height <= width {
            best.consider(self.transposed().rows, true);
        }
        best
    }

    /// With rows and columns exchanged. It must be at most 64 squares high.
    pub fn transposed(&self) -> Self {
        let mut rows: Rows = smallvec![0; self.width as usize];
        for (row, &cells) in self.rows.iter().enumerate() {
            ones(cells).for_each(|column| rows[column as usize] |= 1 << row);
        }
        Self { rows, width: self.height() }
    }

    /// For each place where `length` squares in line fit `way`, the regions that they leave.
    /// Lone squares are left out.
    #[inline]
    pub fn without(
        &self,
        way: Player,
        length: u32,
    ) -> impl Iterator<Item = impl Iterator<Item = Self>> {
        let (down, right) = if way == Player::Vertical { (1, 0) } else { (0, 1) };
        let steps = (0..length).map(move |nth| (down * nth as usize, right * nth));
        (0..self.rows.len()).flat_map(move |row| {
            let steps = steps.clone();
            let cells = |(down, right)| self.rows.get(row + down).map_or(0, |cells| cells >> right);
            ones(steps.clone().map(cells).fold(!0, |all, cells: u64| all & cells)).map(
                move |column| {
                    let mut rows = self.rows.clone();
                    steps
                        .clone()
                        .for_each(|(down, right)| rows[row + down] ^= 1 << (column + right));
                    std::iter::from_fn(move || take_region(&mut rows))
                        .filter(|shape| shape.cells() > 1)
                },
            )
        })
    }
}

impl Oriented<Shape> {
    /// Tries the four mirror images of `rows`.
    fn consider(&mut self, mut rows: Rows, transposed: bool) {
        let half = rows.len() / 2;
        let (upper, lower) = (count(&rows[..half]), count(&rows[rows.len() - half..]));
        let spare = 64 - self.shape.width;
        let mut mirror: Rows = rows.iter().map(|row| row.reverse_bits() >> spare).collect();
        for allowed in [upper >= lower, lower >= upper] {
            for image in [&mut rows, &mut mirror] {
                if allowed && (self.symmetries == 0 || *image < self.shape.rows) {
                    self.shape.rows.clone_from(image);
                    (self.transposed, self.symmetries) = (transposed, 1);
                } else if allowed && *image == self.shape.rows {
                    self.symmetries += 1;
                }
                image.reverse();
            }
        }
    }
}

fn count(rows: &[u64]) -> u32 {
    rows.iter().map(|row| row.count_ones()).sum()
}

/// Removes the first region from `rows`.
fn take_region(rows: &mut [u64]) -> Option<Shape> {
    let top = rows.iter().position(|&row| row != 0)?;
    let rows = &mut rows[top..];
    let mut region: Rows = smallvec![0; rows.len()];
    let mut pending: SmallVec<[(usize, u64); 16]> =
        smallvec![(0, rows[0] & rows[0].wrapping_neg())];
    while let Some((row, seeds)) = pending.pop() {
        let (mut run, mut grown) = (0, seeds & rows[row]);
        while grown != run {
            run = grown;
            grown = (run | run << 1 | run >> 1) & rows[row];
        }
        rows[row] ^= run;
        region[row] |= run;
        let touches = |next: &usize| rows.get(*next).is_some_and(|cells| cells & run != 0);
        pending.extend(
            [row.wrapping_sub(1), row + 1].into_iter().filter(touches).map(|next| (next, run)),
        );
    }
    Some(Shape::from_rows(region))
}
