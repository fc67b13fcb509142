//! Checks the N/P table of a board by the two rules, with none of the generator's code.

use rayon::prelude::*;

use super::Effort;
use crate::board::{BoardCensus, Chunk, WITH_BIT};
use crate::error::{Error, Result};
use crate::game::Player;
use crate::progress::Progress;
use crate::table::{Kind, Labels, TableFile};

pub(super) fn prove(file: &TableFile, effort: Effort, progress: &dyn Progress) -> Result<()> {
    let labels = Labels::read(file)?;
    let layout = &labels.layout;
    if labels.keys != layout.stored_keys() {
        return Err(file.damaged("it lists the wrong chunks"));
    }
    let table = Table { file, labels: &labels, misere: file.id.kind == Kind::MisereLabels };
    if let Some(slots) = effort.sample(file.section(Labels::CHUNKS).items) {
        return slots.try_for_each(|slot| table.check_slot(slot).and_then(|()| progress.step(1)));
    }
    let counts = labels.keys.par_iter().map(|&key| {
        let chunk = labels.chunk(file, key)?;
        (0..layout.planes()).try_for_each(|plane| table.check_plane(key, &chunk, plane))?;
        progress.step(1 << layout.chunk_bits).map(|()| chunk.census(layout, key))
    });
    if counts.try_reduce(BoardCensus::default, |a, b| Ok(a.plus(b)))? != labels.census {
        return Err(file.damaged("its census does not count its positions"));
    }
    Ok(())
}

struct Table<'a> {
    file: &'a TableFile,
    labels: &'a Labels,
    misere: bool,
}

impl Table<'_> {
    fn wins(&self, index: u64, plane: usize) -> Result<bool> {
        let (slot, transposed) = self.labels.slot(self.file, index)?;
        let player = if (plane == 0) != transposed { Player::Vertical } else { Player::Horizontal };
        Ok(self.labels.outcome(self.file, slot)?.wins_moving_first(player))
    }

    fn check_slot(&self, slot: u64) -> Result<()> {
        let layout = &self.labels.layout;
        let key = u64::from(self.labels.keys[(slot >> layout.chunk_bits) as usize]);
        let index = (key << layout.chunk_bits) + slot % (1 << layout.chunk_bits);
        for plane in 0..layout.planes() {
            let mut moves = layout.moves(plane);
            moves.retain(|&both| index & both == both);
            let mut wins = self.misere && moves.is_empty();
            for both in moves {
                wins = wins || !self.wins(index ^ both, layout.opponent(plane))?;
            }
            if wins != self.wins(index, plane)? {
                return Err(self.fault(index));
            }
        }
        Ok(())
    }

    /// Checks 64 positions at a time, each move against the stored chunk that it leads to.
    fn check_plane(&self, key: u32, chunk: &Chunk, plane: usize) -> Result<()> {
        let (layout, stored) = (&self.labels.layout, chunk.plane(plane));
        // For each word, the positions that have a move, and those that have a winning one.
        let mut found = vec![(0, 0); stored.len()];
        let mut moves = layout.moves(plane);
        moves.sort_unstable();
        for group in moves.chunk_by(|a, b| a >> layout.chunk_bits == b >> layout.chunk_bits) {
            let high = (group[0] >> layout.chunk_bits) as u32;
            if key & high != high {
                continue;
            }
            let other =
                (high != 0).then(|| self.labels.chunk(self.file, key ^ high)).transpose()?;
            let after = other.as_ref().unwrap_or(chunk).plane(layout.opponent(plane));
            for both in group {
                let (shift, above) = (both % 64, (both >> 6) as usize % stored.len());
                let inside = (0..6).filter(|bit| shift >> bit & 1 == 1);
                let legal = inside.fold(!0, |legal, bit| legal & WITH_BIT[bit]);
                let mut word = above;
                while let Some((moves, wins)) = found.get_mut(word) {
                    *moves |= legal;
                    *wins |= legal & !(after[word ^ above] << shift);
                    word = (word + 1) | above;
                }
            }
        }
        let stuck = if self.misere { !0 } else { 0 };
        let wrong = found
            .iter()
            .zip(stored)
            .map(|((moves, wins), stored)| (wins | stuck & !moves) ^ stored);
        (0..).zip(wrong).find(|&(_, wrong)| wrong != 0).map_or(Ok(()), |(word, wrong)| {
            Err(self.fault(
                (u64::from(key) << layout.chunk_bits)
                    + 64 * word
                    + u64::from(wrong.trailing_zeros()),
            ))
        })
    }

    fn fault(&self, index: u64) -> Error {
        super::disagreement(self.file, self.labels.layout.position(index))
    }
}
