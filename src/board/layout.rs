//! Which square each bit of an index stands for, and what the board's symmetries do to an index.
//!
//! The key's squares are closed under the symmetries, so a symmetry takes whole chunks to whole
//! chunks. Only the chunk with the least key among its images is stored.

#[cfg(feature = "scan")]
use crate::game::Player;
use crate::game::{Game, Outcome};
use crate::shape::Position;

/// One symmetry of the board.
#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    /// Where each bit of an index goes.
    pub bits: Vec<u8>,
    /// Whether it exchanges rows and columns, and so the Domineering players.
    pub transposes: bool,
}

impl Symmetry {
    pub fn apply(&self, index: u64) -> u64 {
        let (mut rest, mut image) = (index, 0);
        while rest != 0 {
            image |= 1 << self.bits[rest.trailing_zeros() as usize];
            rest &= rest - 1;
        }
        image
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BitLayout {
    pub game: Game,
    pub rows: u32,
    pub columns: u32,
    /// For each bit, its square as `row * columns + column`, or [`Self::SPARE`].
    pub squares: Vec<u8>,
    /// The bits below the key.
    pub chunk_bits: u32,
    /// For each square, its bit.
    bits: Vec<u8>,
    /// The identity comes first.
    symmetries: Vec<Symmetry>,
}

impl BitLayout {
    /// Marks a bit that stands for no square. Small boards need some to fill a vector.
    pub const SPARE: u8 = 0xff;
    pub const MAX_SQUARES: u32 = 48;
    /// The bits of an index that stay inside one vector.
    pub const VECTOR_BITS: u32 = 8;
    pub const MAX_KEY_BITS: u32 = 16;

    /// `None` unless each square has one bit and the key is closed under the symmetries.
    pub fn new(game: Game, sides: (u32, u32), squares: Vec<u8>, chunk_bits: u32) -> Option<Self> {
        let (rows, columns) = sides;
        let area =
            rows.checked_mul(columns).filter(|area| (1..=Self::MAX_SQUARES).contains(area))?;
        let bit_of = |square| Some(squares.iter().position(|&at| at == square as u8)? as u8);
        let bits = (0..area).map(bit_of).collect::<Option<Vec<u8>>>()?;
        let spare = squares.iter().filter(|&&square| square == Self::SPARE).count();
        let key_bits = (squares.len() as u32).checked_sub(chunk_bits)?;
        if squares.len() != bits.len() + spare
            || spare > Self::VECTOR_BITS as usize
            || chunk_bits < Self::VECTOR_BITS
            || key_bits > Self::MAX_KEY_BITS
            || squares[chunk_bits as usize..].contains(&Self::SPARE)
        {
            return None;
        }
        let symmetry = |nth| {
            let image = |(bit, &square): (u8, &u8)| match square {
                Self::SPARE => bit,
                _ => bits[image_of(sides, nth, square.into()) as usize],
            };
            Symmetry { bits: (0..).zip(&squares).map(image).collect(), transposes: nth >= 4 }
        };
        let symmetries: Vec<_> = symmetries_of(sides).map(symmetry).collect();
        let low = (1 << chunk_bits) - 1;
        let closed = symmetries.iter().all(|symmetry| symmetry.apply(low) == low);
        closed.then_some(Self { game, rows, columns, squares, chunk_bits, bits, symmetries })
    }

    /// The layout that tables are built with. Its key holds up to `key_bits` central squares. Then
    /// the squares of one colour come lowest, so that no move stays inside a vector.
    #[cfg(feature = "generate")]
    pub fn choose(game: Game, sides: (u32, u32), key_bits: u32) -> Option<Self> {
        let (rows, columns) = sides;
        let area = rows.checked_mul(columns).filter(|&area| area <= Self::MAX_SQUARES)?;
        let mut low: Vec<u32> = (0..area).collect();
        let distance = |square: u32| {
            (2 * (square / columns) + 1).abs_diff(rows).pow(2)
                + (2 * (square % columns) + 1).abs_diff(columns).pow(2)
        };
        low.sort_by_key(|&square| distance(square));
        let mut key = Vec::new();
        for &square in &low {
            let mut orbit: Vec<u32> =
                symmetries_of(sides).map(|nth| image_of(sides, nth, square)).collect();
            orbit.sort_unstable();
            orbit.dedup();
            if !key.contains(&square) && key.len() + orbit.len() <= key_bits as usize {
                key.extend(orbit);
            }
        }
        low.retain(|square| !key.contains(square));
        low.reverse();
        let (even, odd): (Vec<u32>, Vec<u32>) =
            low.iter().partition(|&square| (square / columns + square % columns) % 2 == 0);
        let (mut squares, rest) = if even.len() >= odd.len() { (even, odd) } else { (odd, even) };
        squares.resize(squares.len().max(Self::VECTOR_BITS as usize), Self::SPARE.into());
        squares.extend(rest);
        let chunk_bits = squares.len() as u32;
        let squares = squares.into_iter().chain(key).map(|square| square as u8).collect();
        Self::new(game, sides, squares, chunk_bits)
    }

    pub fn planes(&self) -> usize {
        if self.game.is_impartial() { 1 } else { 2 }
    }

    pub fn key_bits(&self) -> u32 {
        self.squares.len() as u32 - self.chunk_bits
    }

    /// The outcome of a position from its bit in each plane.
    pub fn outcome(&self, wins: impl Fn(usize) -> bool) -> Outcome {
        Outcome::from_first_move_wins(wins(0), wins(self.planes() - 1))
    }

    /// The index of a position that fits the board, and whether it was transposed to fit.
    /// Lone squares take no part in play, so they need not fit.
    pub fn place(&self, position: &Position) -> Option<(u64, bool)> {
        let (mut squares, mut count) = ([(0, 0); Self::MAX_SQUARES as usize], 0);
        for square in position.live_squares() {
            *squares.get_mut(count)? = square;
            count += 1;
        }
        let squares = &squares[..count];
        let top = squares.first().map_or(0, |square| square.0);
        let left = squares.iter().map(|square| square.1).min().unwrap_or(0);
        [false, true].into_iter().find_map(|transposed| {
            let index = squares.iter().try_fold(0, |index, &(row, column)| {
                let (row, column) = ((row - top) as u32, (column - left) as u32);
                let (row, column) = if transposed { (column, row) } else { (row, column) };
                (row < self.rows && column < self.columns).then(|| index | self.bit(row, column))
            });
            Some((index?, transposed))
        })
    }

    fn bit(&self, row: u32, column: u32) -> u64 {
        1 << self.bits[(row * self.columns + column) as usize]
    }

    /// The symmetry that takes a key to the one that is stored, and that key.
    pub fn stored(&self, key: u32) -> (&Symmetry, u32) {
        let identity = (&self.symmetries[0], key);
        self.images(key).min_by_key(|&(_, image)| image).unwrap_or(identity)
    }

    fn images(&self, key: u32) -> impl Iterator<Item = (&Symmetry, u32)> {
        let high = u64::from(key) << self.chunk_bits;
        let image = move |symmetry: &Symmetry| (symmetry.apply(high) >> self.chunk_bits) as u32;
        self.symmetries.iter().map(move |symmetry| (symmetry, image(symmetry)))
    }
}

#[cfg(feature = "scan")]
impl BitLayout {
    /// The keys with `empty` empty squares, in rising order.
    pub fn keys(&self, empty: u32) -> impl Iterator<Item = u32> {
        (0..1_u32 << self.key_bits()).filter(move |key| key.count_ones() == empty)
    }

    /// The keys of the stored chunks, in the order of the file.
    pub fn stored_keys(&self) -> Vec<u32> {
        let keys = (0..=self.key_bits()).flat_map(|empty| self.keys(empty));
        keys.filter(|&key| self.stored(key).1 == key).collect()
    }

    /// For each chunk that the stored chunk `key` stands for, whether it is transposed.
    pub fn copies(&self, key: u32) -> impl Iterator<Item = bool> {
        let mut images: Vec<_> = self.images(key).map(|(by, key)| (key, by.transposes)).collect();
        images.sort_unstable();
        images.dedup_by_key(|image| image.0);
        images.into_iter().map(|image| image.1)
    }

    /// The moves of the player of `plane`, each as the two bits that it clears.
    pub fn moves(&self, plane: usize) -> Vec<u64> {
        let mut moves = Vec::new();
        for (row, column) in
            (0..self.bits.len() as u32).map(|at| (at / self.columns, at % self.columns))
        {
            let lies = |way| self.game.rules().ways[plane].contains(&way);
            if row + 1 < self.rows && lies(Player::Vertical) {
                moves.push(self.bit(row, column) | self.bit(row + 1, column));
            }
            if column + 1 < self.columns && lies(Player::Horizontal) {
                moves.push(self.bit(row, column) | self.bit(row, column + 1));
            }
        }
        moves
    }

    /// The plane of the player who moves after the player of `plane`.
    pub fn opponent(&self, plane: usize) -> usize {
        self.planes() - 1 - plane
    }

    /// The position with this index.
    pub fn position(&self, index: u64) -> Position {
        let is_empty = |row, column| index & self.bit(row as u32, column as u32) != 0;
        Position::draw(self.rows as usize, self.columns as usize, is_empty)
    }
}

fn symmetries_of((rows, columns): (u32, u32)) -> std::ops::Range<u32> {
    0..if rows == columns { 8 } else { 4 }
}

fn image_of((rows, columns): (u32, u32), symmetry: u32, square: u32) -> u32 {
    let (row, column) = (square / columns, square % columns);
    let column = if symmetry & 1 == 0 { column } else { columns - 1 - column };
    let row = if symmetry & 2 == 0 { row } else { rows - 1 - row };
    if symmetry & 4 == 0 { row * columns + column } else { column * columns + row }
}
