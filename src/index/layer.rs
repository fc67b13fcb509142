//! How a layer's slots are divided among its slices.

use std::ops::Range;

use crate::shape::{Shape, Tile, Tower};

/// What the shapes of one slice have in common. They are never wider than high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Extent {
    pub cells: u32,
    pub width: u32,
    pub height: u32,
}

impl Extent {
    pub const MAX_WIDTH: u32 = 16;
    pub const MAX_CELLS: u32 = 64;

    /// Every extent with this many cells that fits a box of `(width, height)`, in order.
    pub fn all(cells: u32, within: (u32, u32)) -> impl Iterator<Item = Self> {
        (1..=within.0.min(Self::MAX_WIDTH).min(cells)).flat_map(move |width| {
            let heights = width.max(cells.div_ceil(width))..=within.1.min(cells + 1 - width);
            heights.map(move |height| Self { cells, width, height })
        })
    }

    /// The bits of a bitboard with a guard after each row. The last row needs none.
    #[cfg(feature = "generate")]
    pub fn bits(self) -> u32 {
        self.height * (self.width + 1) - 1
    }

    pub fn of_shape(shape: &Shape) -> Self {
        Self { cells: shape.cells(), width: shape.width(), height: shape.height() }
    }

    #[inline(always)]
    pub fn of_tile(tile: Tile) -> Self {
        Self { cells: tile.cells(), width: tile.width, height: tile.height }
    }

    #[inline(always)]
    pub fn of_tower(tower: Tower) -> Self {
        Self { cells: tower.cells(), width: tower.width, height: tower.height }
    }
}

/// One slice's place in its layer, and what its user keeps with it.
pub(crate) struct Slice<T> {
    pub extent: Extent,
    pub slots: Range<u64>,
    pub data: T,
}

/// The slices of one layer, in order.
pub(crate) struct Slices<T> {
    slices: Vec<Slice<T>>,
    /// For each width, the place that a slice of height 0 would have.
    origins: [usize; Extent::MAX_WIDTH as usize + 1],
}

impl<T> Slices<T> {
    /// From each slice's extent, in the order of [`Extent::all`], and its number of slots.
    pub fn new(sized: impl IntoIterator<Item = (Extent, u64, T)>) -> Self {
        let mut layer = Self { slices: Vec::new(), origins: Default::default() };
        for (extent, slots, data) in sized {
            layer.origins[extent.width as usize] =
                layer.slices.len().wrapping_sub(extent.height as usize);
            let slots = layer.slots()..layer.slots().saturating_add(slots);
            layer.slices.push(Slice { extent, slots, data });
        }
        layer
    }

    pub fn slots(&self) -> u64 {
        self.slices.last().map_or(0, |slice| slice.slots.end)
    }

    pub fn all(&self) -> &[Slice<T>] {
        &self.slices
    }

    #[inline(always)]
    pub fn find(&self, extent: Extent) -> Option<&Slice<T>> {
        let place = self.origins.get(extent.width as usize)?.wrapping_add(extent.height as usize);
        self.slices.get(place).filter(|slice| slice.extent == extent)
    }

    /// The slices that hold any of `slots`, each with the ranks of those slots inside it.
    #[cfg(feature = "scan")]
    pub fn covering(&self, slots: Range<u64>) -> impl Iterator<Item = (&Slice<T>, Range<u64>)> {
        self.slices.iter().filter_map(move |slice| {
            let (start, end) = (slots.start.max(slice.slots.start), slots.end.min(slice.slots.end));
            (start < end).then(|| (slice, start - slice.slots.start..end - slice.slots.start))
        })
    }
}
