//! The sealed layers, as the layer above them reads them.
//!
//! Layer n needs the dictionaries up to n-1, so that it knows which values are new, and the slots
//! up to n-2, since a move takes two cells. So the slots of the top two layers are never loaded.

use std::sync::Arc;

use rayon::prelude::*;

use super::catalogue::Catalogue;
use super::ruleset::{Ruleset, Working};
use crate::error::Result;
use crate::index::{Atlas, Automaton, Extent, Slices, Spot};
use crate::pages::Pages;
use crate::pipeline::in_order;
use crate::progress::Progress;
use crate::shape::{Oriented, Shape};
use crate::table::{ALIAS, BLOCK_VALUES, SPAN, TableFile, ValuesFile};
use crate::value::{Arena, Id, Loader, Store};
use crate::vector::prefetch;

/// Marks a slot whose region has the value of its transpose. Any other's id is one bit away.
const SYMMETRIC: Working = 1 << 31;

/// The blocks of a dictionary that are read while those before them are loaded.
const GROUP: u64 = 64;

/// A layer whose three files are sound.
pub(super) struct Sealed {
    pub index: TableFile,
    pub values: ValuesFile,
}

#[derive(Default)]
pub(super) struct Lower {
    pub store: Arc<Store>,
    loader: Loader,
    /// The layers whose dictionaries are in `store`.
    dictionaries: usize,
    pub atlas: Atlas,
    /// From one cell up.
    layers: Vec<(Slices<Automaton>, Pages<Working>)>,
    pub catalogue: Catalogue,
}

impl Lower {
    /// Loads what the layer just above `sealed` needs and is not here yet.
    pub fn load<R: Ruleset>(&mut self, sealed: &[Sealed]) -> Result<()> {
        self.load_for::<R>(sealed, (sealed.len() as u32).saturating_sub(1), &())
    }

    /// Loads all their dictionaries, and the slots of up to this many cells.
    pub fn load_for<R: Ruleset>(
        &mut self,
        sealed: &[Sealed],
        cells: u32,
        progress: &dyn Progress,
    ) -> Result<()> {
        let store = Arc::into_inner(std::mem::take(&mut self.store));
        let new = || sealed[self.dictionaries..].iter().map(|layer| &layer.values);
        let more = new().map(|values| values.dictionary_blocks() * BLOCK_VALUES).sum::<u64>();
        self.loader.resume(store.expect("no arena outlives its layer"), more as usize);
        for values in new() {
            let read = |block| values.read_records(block);
            in_order((values.dictionary_blocks(), GROUP), read, |blocks| {
                progress.step(0)?;
                let loaded = self.loader.extend(&Vec::from_iter(blocks.into_iter().flatten()));
                loaded.ok_or_else(|| values.file.damaged("its dictionary holds a malformed value"))
            })?;
        }
        (self.store, self.dictionaries) = (Arc::new(self.loader.finish()), sealed.len());
        for layer in &sealed[self.layers.len()..cells as usize] {
            progress.step(0)?;
            let slices = layer.index.slices()?;
            if slices.slots() != layer.values.slots() {
                return Err(layer.index.damaged("its slots are not those of its layer's values"));
            }
            let automata = slices.all().par_iter().map(|slice| {
                layer
                    .index
                    .read_automaton(slice)
                    .map(|automaton| (slice.extent, automaton.slots(), automaton))
            });
            let slices = Slices::new(automata.collect::<Result<Vec<_>>>()?);
            for slice in slices.all() {
                self.atlas.add(slice.extent, slice.slots.start, &slice.data);
            }
            self.layers.push((slices, self.read_slots::<R>(&layer.values)?));
        }
        Ok(())
    }

    fn read_slots<R: Ruleset>(&self, values: &ValuesFile) -> Result<Pages<Working>> {
        let mut slots = Pages::zeroed(values.slots() as usize)?;
        let arena = Arena::above(self.store.clone());
        let spans = slots.par_chunks_mut(SPAN as usize).enumerate();
        values.file.scanning(|| {
            spans.try_for_each(|(span, slots)| {
                values.read_slots(span as u64, bytemuck::cast_slice_mut(slots))?;
                for slot in slots.iter_mut().filter(|slot| Id(**slot) != ALIAS) {
                    let value = R::working(&arena, Id(*slot)).filter(|_| arena.holds(Id(*slot)));
                    let value = value
                        .ok_or_else(|| values.file.damaged("it holds a value that cannot be"))?;
                    let symmetric = arena.is_own_negative(Id(*slot));
                    *slot = value | (Working::from(symmetric) * SYMMETRIC);
                }
                Result::<()>::Ok(())
            })
        })?;
        Ok(slots)
    }

    /// Starts loading the slot of a spot.
    #[inline(always)]
    pub fn prefetch(&self, Spot { cells, slot, .. }: Spot) {
        if let Some((_, slots)) = self.layers.get(cells as usize - 1) {
            prefetch(slots.as_ptr().wrapping_add(slot as usize));
        }
    }

    /// The value of the region at a spot.
    #[inline(always)]
    pub fn at(&self, Spot { cells, slot, transposed }: Spot) -> Option<Working> {
        let stored = *self.layers.get(cells as usize - 1)?.1.get(slot as usize)?;
        let turns = Working::from(transposed & (stored & SYMMETRIC == 0));
        (Id(stored) != ALIAS).then_some(stored & !SYMMETRIC ^ turns)
    }

    /// The spot of any region, whether or not the atlas has it.
    #[inline(never)]
    pub fn spot(&self, region: &Shape) -> Option<Spot> {
        let Oriented { shape, transposed, .. } = region.canonical();
        let extent = Extent::of_shape(&shape);
        let slice = self.layers.get(extent.cells as usize - 1)?.0.find(extent)?;
        let slot = slice.slots.start + slice.data.rank(shape.rows().iter().copied())?;
        Some(Spot { cells: extent.cells, slot, transposed })
    }

    /// The layers whose slots are here, from one cell up.
    pub fn layers(&self) -> impl Iterator<Item = &Slices<Automaton>> {
        self.layers.iter().map(|layer| &layer.0)
    }
}
