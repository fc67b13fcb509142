//! How far a run has come, read from the headers of its files. Nothing here writes.

use super::RegionRun;
use super::estimate::estimate;
use super::layer::{Layer, part_slots};
use super::lower::Sealed;
use crate::error::{Error, Result};
use crate::index::{Automaton, Slices, build_layers};
use crate::table::{Below, FileId, Kind, LayerFiles, names_in, refresh_folder, summed_names};

/// How far one layer of region tables has come. See [`Generation::layers`](crate::Generation::layers).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LayerState {
    /// The size of the layer's regions.
    pub cells: u32,
    /// The table entries in the layer.
    pub slots: u64,
    /// The number of parts that it is cut into.
    pub parts: u32,
    /// The parts, numbered from 0, that have yet to be computed.
    pub missing_parts: Vec<u32>,
    /// Whether nothing is left to do for the layer.
    pub is_sealed: bool,
    /// About how many bytes of memory computing parts takes, before any thread starts.
    pub memory: u64,
    /// About how many bytes each thread adds to that.
    pub memory_per_thread: u64,
}

/// The layers that are sealed, from one cell up to the first that is not. Only headers are read.
pub(super) struct Chain {
    pub layers: Vec<Sealed>,
    /// What the next layer is built on.
    pub below: Below,
}

impl<'a> RegionRun<'a> {
    fn chain(&self, top: u32) -> Result<Chain> {
        refresh_folder(&self.set.folder(self.root, self.game).join(FileId::PARTS));
        let mut chain = Chain { layers: Vec::new(), below: Below::default() };
        for cells in 1..=top {
            let below = Ok(chain.below);
            let files = LayerFiles::open(self.root, self.game, self.set, cells, below);
            match (files.as_below(), files) {
                (Ok(below), LayerFiles { index: Ok(index), values: Ok(values), .. }) => {
                    chain.layers.push(Sealed { index, values });
                    chain.below = below;
                }
                // A file that cannot be read may well be sound.
                (Err(error @ Error::Io { .. }), _)
                | (_, LayerFiles { index: Err(error @ Error::Io { .. }), .. }) => {
                    return Err(error);
                }
                _ => break,
            }
        }
        Ok(chain)
    }

    pub(super) fn sealed_layers(&self) -> Result<u32> {
        Ok(self.chain(self.cells)?.layers.len() as u32)
    }

    /// Everything below the top layer. It is mapped, since plain reads open a file for each block,
    /// which is slow on a shared file system.
    pub(super) fn foundation(&self) -> Result<Chain> {
        let chain = self.chain(self.cells - 1)?;
        match chain.layers.len() as u32 + 1 {
            next if next < self.cells => Err(Error::not_covered(format!(
                "layer {} needs layer {next} of {} to be sealed first",
                self.cells,
                self.set.folder(self.root, self.game).display()
            ))),
            _ => Ok(chain),
        }
    }

    pub(super) fn slices(&self, cells: u32) -> Slices<Automaton> {
        build_layers(cells..=cells, self.set.bounds()).remove(0)
    }

    pub fn states(self) -> Result<impl Iterator<Item = LayerState> + 'a> {
        self.check_size()?;
        let (chain, is_tidy) = (self.chain(self.cells)?, self.is_tidy()?);
        let mut counted = Vec::new();
        Ok((1..=self.cells).map(move |cells| {
            let (slots, parts, missing_parts) = match chain.layers.get(cells as usize - 1) {
                Some(Sealed { values, .. }) => {
                    let each = part_slots(values.slots(), self.part_slots);
                    (values.slots(), values.slots().div_ceil(each) as u32, Vec::new())
                }
                None => {
                    let slices = self.slices(cells);
                    let layer = Layer { run: &self, cells, slices: &slices, below: chain.below };
                    let is_next = cells as usize == chain.layers.len() + 1;
                    let missing = |&part: &u32| !is_next || layer.open_part(part).is_err();
                    (slices.slots(), layer.parts(), (0..layer.parts()).filter(missing).collect())
                }
            };
            counted.push(slots);
            let [idle, busy] = [0, 1].map(|threads| estimate(&self, &counted, &[cells], threads));
            LayerState {
                cells,
                slots,
                parts,
                missing_parts,
                // Any seal tidies up after those below it, so only the last must have ended well.
                is_sealed: cells as usize <= chain.layers.len() && (is_tidy || cells < self.cells),
                memory: idle.memory,
                memory_per_thread: busy.memory - idle.memory,
            }
        }))
    }

    /// Whether a file, or a part of one, with this name belongs to a layer up to the top.
    pub(super) fn covers(&self, name: &str) -> bool {
        name.split('.')
            .next()
            .and_then(|layer| layer.parse().ok())
            .is_some_and(|layer: u32| layer <= self.cells)
    }

    pub(super) fn values_id(&self, cells: u32) -> FileId {
        FileId::new(self.game, self.set, Kind::Values, cells)
    }

    /// Whether a seal has tidied the folder since the top layer was sealed.
    fn is_tidy(&self) -> Result<bool> {
        let folder = self.set.folder(self.root, self.game);
        let has_parts = names_in(&folder.join(FileId::PARTS))?.iter().any(|name| self.covers(name));
        Ok(!has_parts && summed_names(&folder).contains(&self.values_id(self.cells).name()))
    }
}
