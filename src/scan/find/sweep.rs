//! Search in the two layers past the tables, which are computed and not stored.
//!
//! The work on a layer is cut into numbered parts. Any thread or machine finds the slots that match
//! in a part, and saves them. Only those shapes are then valued again, in order and in one arena, so
//! that equal values have equal ids.

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::found::{Origin, Shapes};
use super::loaded::{Finder, Loaded, cells_of, shape_at};
use super::seeds::Seeds;
use super::wanted::Wanted;
use super::{Filter, Hit, Visitor};
use crate::error::{Cause, Error, Result};
use crate::generate::{ARENA_BYTES, Purpose, Sweeper};
use crate::index::{Automaton, Extent, Slices, build_layers};
use crate::memory::Gauge;
use crate::progress::Progress;
use crate::shape::Position;
use crate::table::{
    Below, Decoder, Digest, Encoder, Staged, TableSet, VALUE_SLOTS, digest_of, hex,
};
use crate::tablebase::Tablebase;
use crate::value::{Dyadic, Exceeded, Id};

/// The file that keeps a finished sweep's parts from being deleted once they have been read.
pub(super) const SEALED: &str = "sealed";

/// The layers to sweep.
pub(super) struct Swept {
    tables: Tablebase,
    /// The tables' set, and its top layer.
    below: (TableSet, u32),
    digest: Digest,
    /// About the memory that the tables take once they are loaded.
    pub bytes: u64,
    layers: Vec<Slices<Automaton>>,
    seeds: Option<Seeds>,
    purpose: Purpose,
    pub parts: Vec<Part>,
}

/// Some slots of one of the layers to sweep, or else those of a stored layer that may be its seeds.
#[derive(Debug)]
pub(super) struct Part {
    layer: usize,
    cells: u32,
    pub slots: Range<u64>,
}

impl Swept {
    /// The sizes that `filter` asks for, up to `most`, past a region set. `None` if there are none.
    pub fn new(tables: &Tablebase, set: usize, filter: &Filter, most: u32) -> Result<Option<Self>> {
        let regions = &tables.0.regions[set];
        let (stored, sizes) = (regions.cells(), filter.least_cells.max(regions.cells() + 1)..=most);
        let Some(top) = regions.layers().last().filter(|_| !sizes.is_empty()) else {
            return Ok(None);
        };
        crate::generate::check_region_size(regions.set, most)?;
        let board = filter.board.map(|(rows, columns)| TableSet::Board { rows, columns });
        let layers = build_layers(sizes, board.unwrap_or(regions.set).bounds());
        // A small board has fewer shapes than there are regions to look for seeds in.
        let is_large = layers.iter().map(Slices::slots).sum::<u64>() > top.slices()?.slots();
        let seeds = if is_large { Seeds::new(tables, set, filter)? } else { None };
        let mut parts = Vec::new();
        for (nth, layer) in layers.iter().enumerate() {
            let mut add = |cells, slots: u64| {
                // A part is worth a file, and there are enough for many machines.
                let size = (slots / 8).min(1 << 22).max(slots / 1024).max(1);
                let size = size.next_multiple_of(VALUE_SLOTS);
                let starts = (0..slots).step_by(size as usize);
                parts.extend(starts.map(|at| Part {
                    layer: nth,
                    cells,
                    slots: at..slots.min(at + size),
                }));
            };
            if seeds.is_none() {
                add(cells_of(layer), layer.slots());
                continue;
            }
            for (cells, stored) in (1..=cells_of(layer) - 2).zip(regions.layers()) {
                add(cells, stored.slices()?.slots());
            }
        }
        // A search for the hottest has floors on temperature, though it does not know them yet.
        let warm = filter.hottest.map(|_| filter.clone().temperature(Dyadic::from(1)..));
        let passes = Purpose::Passes(warm.as_ref().unwrap_or(filter).window());
        let purpose = seeds.as_ref().map_or(passes, Seeds::purpose);
        let Below { digest, values } = top.files.as_below()?;
        let loaded = regions.layers().iter().take(purpose.layers(most) as usize);
        let slots = loaded.map(|layer| Ok(layer.values()?.slots())).sum::<Result<u64>>()?;
        let bytes = slots * 17 / 4 + 90 * values + (16 << 20);
        Ok(Some(Self {
            tables: tables.clone(),
            below: (regions.set, stored),
            digest,
            bytes,
            layers,
            seeds,
            purpose,
            parts,
        }))
    }

    pub fn load(&self, filter: &Filter, progress: &dyn Progress) -> Result<Loaded<'_>> {
        let threads = rayon::current_num_threads() as u64;
        let slots: u64 = self.layers.iter().map(Slices::slots).sum();
        let bytes = self.bytes + (8 * slots).min(threads * ARENA_BYTES as u64);
        if bytes > filter.memory {
            let message = format!(
                "this sweep needs about {} MiB, which is past the memory budget",
                bytes >> 20
            );
            return Err(Error::limit(message).because(Cause::Memory));
        } else if !Gauge::default().has_room(bytes) {
            return Err(Error::limit(format!(
                "this sweep needs about {} MiB, and less is free",
                bytes >> 20
            )));
        }
        let top = &self.layers[self.layers.len() - 1];
        let sweeper = Sweeper::new(&self.tables, self.below, top, self.purpose, progress)?;
        Loaded::new(sweeper, self.seeds.as_ref(), cells_of(top), progress)
    }

    /// About how long a slot of a part takes one thread.
    pub fn seconds(&self) -> f64 {
        match self.purpose {
            Purpose::Passes(window) if window.needs_heat() => 0.2e-6,
            Purpose::Passes(_) | Purpose::Pivots => 0.6e-6,
            Purpose::Values => 0.02e-6,
        }
    }

    /// The folder of the parts. Its name tells the tables, the layers and the conditions.
    pub fn folder(&self, root: &Path, filter: &Filter) -> PathBuf {
        let sizes = Vec::from_iter(self.layers.iter().map(cells_of));
        let question = format!("{} {sizes:?} {:?}", filter.conditions(), self.parts);
        let name = hex(&digest_of(&[&self.digest, question.as_bytes()].concat()));
        root.join(self.tables.game().to_string()).join("sweeps").join(&name[..32])
    }

    /// The matching slots of a part, if they were saved and are undamaged.
    pub fn saved(&self, folder: &Path, part: usize) -> Option<Vec<u64>> {
        let bytes = std::fs::read(folder.join(name(part))).ok()?;
        let (gaps, digest) = bytes.split_last_chunk()?;
        let mut gaps = Decoder((*digest == check(folder, part, gaps)).then_some(gaps)?);
        let (mut slots, mut next, end) =
            (Vec::new(), 0_u64, self.layers[self.parts[part].layer].slots());
        while !gaps.0.is_empty() {
            let slot = next.checked_add(gaps.varint()?).filter(|&slot| slot < end)?;
            slots.push(slot);
            next = slot + 1;
        }
        Some(slots)
    }

    pub fn save(&self, folder: &Path, part: usize, slots: &[u64]) -> Result<()> {
        let (mut out, mut next) = (Encoder::default(), 0);
        slots.iter().for_each(|&slot| out.put(slot - std::mem::replace(&mut next, slot + 1)));
        out.0.extend(check(folder, part, &out.0));
        Staged::store(&folder.join(name(part)), &out.0)
    }

    /// Finds the matching slots of these parts on all threads, and hands each part to `done`.
    pub fn compute<T: Send>(
        &self,
        (loaded, filter): (&Loaded, &Filter),
        parts: &[usize],
        progress: &dyn Progress,
        done: impl Fn(usize, Vec<u64>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let work = || {
            let (mut kept, mut results) = (None::<(usize, Finder)>, Vec::new());
            while let Some(&nth) = parts.get(next.fetch_add(1, Relaxed)) {
                let (Part { layer, cells, slots }, mut matches) = (&self.parts[nth], Vec::new());
                for start in slots.clone().step_by(1 << 16) {
                    kept.take_if(|kept| kept.0 != *layer);
                    let new = || (*layer, loaded.finder(filter, &self.layers[*layer], progress));
                    let slots = start..slots.end.min(start + (1 << 16));
                    progress.step(slots.end - start)?;
                    matches.extend(kept.get_or_insert_with(new).1(*cells, slots)?);
                }
                matches.sort_unstable();
                matches.dedup();
                results.push(done(nth, matches)?);
            }
            Ok(results)
        };
        // One thread's failure leaves the others nothing more to take.
        let results =
            rayon::broadcast(|_| work().inspect_err(|_| next.store(parts.len(), Relaxed)));
        Ok(results.into_iter().collect::<Result<Vec<Vec<T>>>>()?.into_iter().flatten().collect())
    }

    /// Goes on from the tables, whose values `wanted` has judged. The parts stay if it fails.
    pub fn run(
        &self,
        (loaded, origin): (&Loaded, &Origin),
        wanted: &mut Wanted,
        progress: &dyn Progress,
        visit: &mut Visitor,
    ) -> Result<()> {
        let (filter, folder) = (wanted.filter, self.folder(&self.tables.0.root, wanted.filter));
        let finished =
            (0..self.parts.len()).filter(|&part| folder.join(name(part)).exists()).count();
        if finished > 0 {
            progress.note(&format!(
                "resuming the sweep: {finished} of {} parts are finished",
                self.parts.len()
            ));
        }
        let is_unsaved = std::sync::Once::new();
        let save = |part, slots: Vec<u64>| {
            if let Some(Err(error)) = filter.saves.then(|| self.save(&folder, part, &slots)) {
                is_unsaved
                    .call_once(|| progress.note(&format!("{error}; this sweep cannot be resumed")));
            }
            Ok(slots)
        };
        'layers: for (nth, layer) in self.layers.iter().enumerate() {
            let parts =
                Vec::from_iter((0..self.parts.len()).filter(|&part| self.parts[part].layer == nth));
            progress.stage(&format!("sweeping {} cells", cells_of(layer)), self.slots(&parts));
            let (mut parts, mut values) = (&parts[..], loaded.valuer(layer));
            // Rounds grow, so that the first matches come early and the threads seldom wait.
            let (threads, mut held) = (rayon::current_num_threads(), 0);
            for round in 1.. {
                let count = match &self.seeds {
                    // A seed's matches are anywhere in the layer.
                    Some(_) => parts.len(),
                    None if held > 1 << 24 => 2 * threads,
                    None => threads << (2 * round).min(6),
                };
                let Some(some) =
                    parts.split_off(..count.min(parts.len())).filter(|it| !it.is_empty())
                else {
                    break;
                };
                let (mut all, mut missing) = (Vec::new(), Vec::new());
                for &part in some {
                    match self.saved(&folder, part) {
                        Some(slots) => all.push(slots),
                        None => missing.push(part),
                    }
                }
                progress.step(self.slots(some) - self.slots(&missing))?;
                all.extend(self.compute((loaded, filter), &missing, progress, save)?);
                let mut all = all.concat();
                all.sort_unstable();
                all.dedup();
                held = held.max(all.len());
                for slots in all.chunk_by(|a, b| a / VALUE_SLOTS == b / VALUE_SLOTS) {
                    progress.step(0)?;
                    if origin.arena.borrow().bytes() as u64 > filter.memory {
                        return Err(Exceeded::Memory.into());
                    }
                    let values = values(&mut origin.arena.borrow_mut(), slots)?;
                    if hand_on(layer, values, origin, wanted, visit)?.is_break() {
                        break 'layers;
                    }
                }
            }
        }
        if filter.saves && !folder.join(SEALED).exists() {
            // They may never have been written, and nothing is lost if they stay.
            let _ = std::fs::remove_dir_all(&folder);
            let _ = folder.parent().map(std::fs::remove_dir);
        }
        Ok(())
    }

    pub fn slots(&self, parts: &[usize]) -> u64 {
        parts.iter().map(|&part| &self.parts[part].slots).map(|it| it.end - it.start).sum()
    }
}

fn name(part: usize) -> String {
    format!("{part:05}")
}

/// What ends a part's file, and ties it to its place.
fn check(folder: &Path, part: usize, gaps: &[u8]) -> Digest {
    let folder = folder.file_name().unwrap_or_default().as_encoded_bytes();
    digest_of(&[folder, name(part).as_bytes(), gaps].concat())
}

/// Visits some matches.
fn hand_on(
    layer: &Slices<Automaton>,
    values: Vec<(u64, Id)>,
    origin: &Origin,
    wanted: &mut Wanted,
    visit: &mut Visitor,
) -> Result<ControlFlow<()>> {
    for (slot, id) in values {
        let slice = &layer.all()[layer.all().partition_point(|slice| slice.slots.end <= slot)];
        let Extent { cells, width, height } = slice.extent;
        wanted.judge(&mut origin.arena.borrow_mut(), id)?;
        let fits = wanted.filter.fits(height, width);
        if wanted.offer(origin, Hit::new(cells, slot, id), fits, visit)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

impl Shapes for Swept {
    fn shape(&self, hit: Hit) -> Option<Position> {
        let layer = self.layers.iter().find(|layer| cells_of(layer) == hit.cells)?;
        Some(shape_at(layer, hit.slot)?.to_position())
    }
}
