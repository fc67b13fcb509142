//! The first half of a seal: one pass that merges the values which the parts carry.
//!
//! Each part lists its values in the dictionary's own order, so the merge holds one block of each.
//! What grows with the layer is one final id for each carried value, and that may stay on disk.

use std::cmp::Reverse;
use std::collections::binary_heap::{BinaryHeap, PeekMut};
use std::io::{Seek, Write};

use rayon::prelude::*;

use super::part::Part;
use crate::error::Result;
use crate::pages::Pages;
use crate::progress::Progress;
use crate::table::{BLOCK_VALUES, Facts, PackedValues, ValuesWriter};
use crate::value::{Exceeded, Id, Record};

/// About what the merge holds for each part.
pub(super) const BYTES_A_PART: u64 = 32 << 10;
/// The values that are gathered before they are coded on all threads.
const GATHER: usize = 64 * BLOCK_VALUES as usize;

/// The final id of every carried value.
pub(super) struct FinalIds {
    sealed: usize,
    /// Where each part's values begin in `indices`, and where the last part's end.
    starts: Vec<usize>,
    indices: Pages<u32>,
}

impl FinalIds {
    /// The final id of what `part` calls `id`.
    pub fn of(&self, part: usize, id: Id) -> Option<Id> {
        let Some(carried) = id.index().checked_sub(self.sealed) else { return Some(id) };
        let index = self.indices[self.starts[part]..self.starts[part + 1]].get(carried)?;
        Some(Id::new(*index as usize, id.is_negated()))
    }

    pub fn release(&self) {
        self.indices.release();
    }
}

/// How far the merge has come in one part.
struct Run {
    taken: u64,
    block: std::vec::IntoIter<(u32, Record, Facts)>,
    /// Those of the value that waits in the heap.
    facts: Option<Facts>,
}

/// A part's next value. The lead, its level and first word, settles most comparisons.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Head {
    lead: u64,
    record: Record,
    part: usize,
}

impl Run {
    fn next(&mut self, parts: &[Part], part: usize, ids: &FinalIds) -> Result<Option<Head>> {
        if self.taken.is_multiple_of(BLOCK_VALUES) && self.taken < parts[part].carried() {
            self.block =
                parts[part].read_carried(self.taken / BLOCK_VALUES, ids.sealed as u64)?.into_iter();
        }
        let Some((level, mut record, facts)) = self.block.next() else { return Ok(None) };
        let mut lead = u64::from(level) << 32;
        if let Record::Options(words) = &mut record {
            for word in words.iter_mut().take_while(|word| **word as usize >> 2 >= ids.sealed) {
                // Decoding has checked that options come before their value.
                *word = ids.of(part, Id(*word >> 1)).map_or(0, |id| id.0 << 1 | *word & 1);
            }
            lead |= u64::from(words[0]);
        }
        (self.taken, self.facts) = (self.taken + 1, Some(facts));
        Ok(Some(Head { lead, record, part }))
    }
}

/// Writes the dictionary section of a layer with `sealed` values below it, and gives the final
/// ids and the new number of values. `indices` has room for each carried value.
pub(super) fn merge(
    parts: &[Part],
    sealed: u64,
    indices: Pages<u32>,
    writer: &mut ValuesWriter<impl Write + Seek>,
    progress: &dyn Progress,
) -> Result<(FinalIds, u64)> {
    let mut starts = vec![0];
    parts.iter().for_each(|part| starts.push(starts[starts.len() - 1] + part.carried() as usize));
    let mut ids = FinalIds { sealed: sealed as usize, starts, indices };

    let new_run = |_| Run { taken: 0, block: Vec::new().into_iter(), facts: None };
    let mut runs: Vec<Run> = parts.iter().map(new_run).collect();
    let mut heap = BinaryHeap::new();
    for (part, run) in runs.iter_mut().enumerate() {
        heap.extend(run.next(parts, part, &ids)?.map(Reverse));
    }
    let (mut values, mut gathered) = (sealed, Vec::<(Record, Facts)>::new());
    while let Some(mut top) = heap.peek_mut() {
        let Head { record, part, .. } = &top.0;
        let (part, run) = (*part, &mut runs[*part]);
        if let Some(facts) =
            run.facts.filter(|_| gathered.last().is_none_or(|last| last.0 != *record))
        {
            if gathered.len() == GATHER {
                write_blocks(&std::mem::take(&mut gathered), writer)?;
                ids.release();
                progress.step(0)?;
            }
            gathered.push((record.clone(), facts));
            values += 1;
        }
        if values >= Id::MAX_NODES as u64 {
            return Err(Exceeded::Size.into());
        }
        ids.indices[ids.starts[part] + run.taken as usize - 1] = values as u32 - 1;
        match run.next(parts, part, &ids)? {
            Some(head) => top.0 = head,
            None => drop(PeekMut::pop(top)),
        }
    }
    write_blocks(&gathered, writer)?;
    Ok((ids, values))
}

fn write_blocks(
    values: &[(Record, Facts)],
    writer: &mut ValuesWriter<impl Write + Seek>,
) -> Result<()> {
    let packed = values.par_chunks(BLOCK_VALUES as usize).map(PackedValues::new);
    packed.collect::<Result<Vec<_>>>()?.iter().try_for_each(|block| writer.push(block))
}
