//! The port classes of all small sides, laid out for the generator's threads to read.
//!
//! A side is known by its *key*: a tile whose first row holds only the cell across the link, with
//! the side in the rows below, against the first column. So its link is vertical, and Left's.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::game::{Game, Player};
use crate::ports::{Class, Port, Side, Sides};
use crate::progress::Progress;
use crate::shape::Bits;
use crate::value::{Arena, Budget, Id, LEFT, RIGHT, Value};
use crate::vector::prefetch;

/// Sides grow in seven rows of fifteen cells, from the middle of the first.
const STRIDE: u32 = 16;
const FIELD: u128 = 0x7fff_7fff_7fff_7fff_7fff_7fff_7fff;
const PORT: Port<u128> = Port { cell: 1 << 7, way: Player::Vertical };

/// The number of a class has this many bits. Sides of 13 cells need 19.
pub(super) const CLASS_BITS: u32 = 21;

/// A class plus a value, by their numbers in the catalogue. Class 0 is closed, and value 0 is zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Numbered {
    pub class: u32,
    pub offset: u32,
}

/// An open class, with the numbers of its values.
#[derive(Clone, Copy, Default)]
pub(super) struct Open {
    pub plain: u32,
    pub leftover: u32,
    /// Where its left options start, where its right options start, and where they end.
    pub bounds: [u32; 3],
}

#[derive(Default)]
pub(super) struct Catalogue {
    /// No side has more cells.
    pub cells: u32,
    /// Open addressing, with 0 for an empty entry. Of a key and its mirror image, the lesser.
    sides: Vec<(u64, Numbered)>,
    /// Where the keys with each number of bits start among them, and how many entries they have. Small
    /// sides are few and common, so together they stay in the processor's cache.
    shelves: [[u32; 2]; 16],
    pub classes: Vec<Open>,
    pub options: Vec<Numbered>,
    pub values: Vec<Value>,
}

/// The cells of the largest sides that repay their classes in a layer of this many slots. Among all
/// regions that is five fewer than the layer's own, until classes outgrow the processor's cache.
pub(super) fn side_cells(slots: u64) -> u32 {
    match slots.ilog2() {
        bits @ ..29 => bits.div_ceil(2).clamp(6, 13) - 1,
        _ => 13,
    }
}

/// The lesser of a key and its mirror image. `bits` may stand anywhere between the columns.
#[inline(always)]
pub(super) fn key_of(bits: u64) -> u64 {
    let columns = bits | bits >> 32;
    let columns = columns | columns >> 16;
    let columns = (columns | columns >> 8) as u8;
    let mirrored = bits.reverse_bits().swap_bytes();
    (bits >> columns.trailing_zeros()).min(mirrored >> columns.leading_zeros())
}

impl Catalogue {
    /// Works out all sides of up to this many cells.
    pub fn new(game: Game, cells: u32, progress: &dyn Progress) -> Result<Self> {
        let mut all = Vec::new();
        grow(0, PORT.cell, PORT.cell, cells, &mut all);
        all.sort_by_key(|side| side.1.count_ones());
        let (mut shelves, mut end) = ([[0; 2]; 16], 0);
        for keys in all.chunk_by(|a, b| a.1.count_ones() == b.1.count_ones()) {
            // A small shelf can afford to be sparse, so that a key is nearly always at its home.
            let size = (8 * keys.len()).min(1 << 14).max(2 * keys.len()) as u32;
            shelves[keys[0].1.count_ones() as usize] = [end, size];
            end += size;
        }
        let mut catalogue = Self {
            cells,
            sides: crate::pages::on_huge_pages(Vec::with_capacity(end as usize)),
            shelves,
            classes: vec![Open::default()],
            options: Vec::new(),
            values: vec![Value::default()],
        };
        catalogue.sides.resize(end as usize, Default::default());
        let mut numbering = Numbering {
            arena: Arena::new(Budget::UNLIMITED),
            sides: Sides::new(game.is_impartial(), STRIDE),
            classes: FxHashMap::default(),
            values: FxHashMap::from_iter([(Id::ZERO, 0)]),
            catalogue,
        };
        // A class may be found to come apart long after it is met, so numbers come last.
        let mut sides = Vec::with_capacity(all.len());
        for some in all.chunks(1024) {
            progress.step(0)?;
            for &(side, _) in some {
                sides.push(numbering.sides.side(&mut numbering.arena, side.into(), PORT)?);
            }
        }
        for ((_, key), side) in all.into_iter().zip(sides) {
            let (side, catalogue) = (numbering.side(side)?, &mut numbering.catalogue);
            let at = catalogue.place(key, catalogue.home(key));
            catalogue.sides[at] = (key, side);
        }
        assert!(numbering.catalogue.classes.len() < 1 << CLASS_BITS);
        Ok(numbering.catalogue)
    }

    /// Where the search for a key starts.
    #[inline(always)]
    pub fn home(&self, key: u64) -> u32 {
        let hash = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let [start, size] = self.shelves[key.count_ones() as usize % 16];
        start + ((hash * u64::from(size)) >> 32) as u32
    }

    #[inline(always)]
    pub fn prefetch(&self, home: u32) {
        prefetch(self.sides.as_ptr().wrapping_add(home as usize));
    }

    /// The entry that has `key`, or else the empty one that it would take.
    #[inline(always)]
    fn place(&self, key: u64, home: u32) -> usize {
        let mut at = home as usize;
        while self.sides[at].0 != key && self.sides[at].0 != 0 {
            at = if at + 1 == self.sides.len() { 0 } else { at + 1 };
        }
        at
    }

    /// The side with this key, which must have no more than `cells` cells.
    #[inline(always)]
    pub fn side(&self, key: u64, home: u32) -> Numbered {
        self.sides[self.place(key, home)].1
    }
}

/// Redelmeier's enumeration: lists each side of up to `more` further cells that has a key, once for
/// it and its mirror image. `seen` has the cells that have been offered, of which some are `untried`.
fn grow(side: u128, mut untried: u128, seen: u128, more: u32, all: &mut Vec<(u128, u64)>) {
    while untried != 0 && more > 0 {
        let cell = untried.lowest();
        untried ^= cell;
        let linked = (side | cell) << STRIDE | PORT.cell;
        let rows: [u16; 8] = std::array::from_fn(|row| (linked >> (STRIDE * row as u32)) as u16);
        let columns = rows.iter().fold(0, |all, row| all | row);
        if columns >> columns.trailing_zeros() < 256 {
            let bits = u64::from_le_bytes(rows.map(|row| (row >> columns.trailing_zeros()) as u8));
            if key_of(bits) == bits {
                all.push((side | cell, bits));
            }
            let new = cell.neighbours(STRIDE) & FIELD & !seen;
            grow(side | cell, untried | new, seen | new, more - 1, all);
        }
    }
}

/// Numbers the classes and values that a catalogue needs, as they are met.
struct Numbering {
    arena: Arena,
    sides: Sides<u128>,
    classes: FxHashMap<Class, u32>,
    values: FxHashMap<Id, u32>,
    catalogue: Catalogue,
}

impl Numbering {
    fn value(&mut self, id: Id) -> Result<u32> {
        if let Some(&number) = self.values.get(&id) {
            return Ok(number);
        }
        self.values.insert(id, self.catalogue.values.len() as u32);
        self.catalogue.values.push(self.arena.export(id)?);
        Ok(self.catalogue.values.len() as u32 - 1)
    }

    fn side(&mut self, side: Side) -> Result<Numbered> {
        let Side { class, offset } = self.sides.classes.split(&mut self.arena, side)?;
        let plain = self.sides.classes.plain(class);
        let Some(leftover) = self.sides.classes.leftover(class) else {
            let value = self.arena.add(plain, offset)?;
            return Ok(Numbered { class: 0, offset: self.value(value)? });
        };
        if !self.classes.contains_key(&class) {
            let (mut options, mut ends) = (Vec::new(), [0; 3]);
            // An impartial class has the same options for both.
            for side in [LEFT, RIGHT] {
                if side == LEFT || !self.sides.classes.is_shared() {
                    for class in self.sides.classes.options(class, side) {
                        options.push(self.side(Side::from(class))?);
                    }
                }
                ends[side + 1] = options.len();
            }
            let (plain, leftover) = (self.value(plain)?, self.value(leftover)?);
            let bounds = ends.map(|end| (self.catalogue.options.len() + end) as u32);
            self.catalogue.options.extend(options);
            self.classes.insert(class, self.catalogue.classes.len() as u32);
            self.catalogue.classes.push(Open { plain, leftover, bounds });
        }
        Ok(Numbered { class: self.classes[&class], offset: self.value(offset)? })
    }
}
