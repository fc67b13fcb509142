//! The coding of a layer's index: the number of slots in each slice, then one automaton a block.

use std::sync::OnceLock;

use super::{Decoder, TableFile};
use crate::error::Result;
use crate::index::{Automaton, Extent, Slice, Slices};

const SIZES: usize = 0;
const AUTOMATA: usize = 1;

/// A slice's block, and its automaton once that has been needed.
pub(crate) struct Stored(u64, OnceLock<Automaton>);

impl TableFile {
    /// The slices of an index file, without their automata.
    pub fn slices(&self) -> Result<Slices<Stored>> {
        self.read(SIZES, 0, |bytes| {
            let extents = Extent::all(self.id.layer, self.id.set.bounds()).zip(0..);
            let sized = extents.map(|(extent, block)| {
                Some((extent, bytes.varint()?, Stored(block, OnceLock::new())))
            });
            sized.collect::<Option<Vec<_>>>().map(Slices::new)
        })
    }

    /// The automaton of one of this file's slices, decoded on first use.
    #[inline(always)]
    pub fn automaton<'a>(&self, slice: &'a Slice<Stored>) -> Result<&'a Automaton> {
        super::cached(&slice.data.1, || self.read_automaton(slice))
    }

    #[cold]
    pub fn read_automaton(&self, slice: &Slice<Stored>) -> Result<Automaton> {
        self.read(AUTOMATA, slice.data.0, |bytes| {
            let automaton = decode_automaton(bytes, slice.extent)?;
            (automaton.slots() == slice.slots.end - slice.slots.start).then_some(automaton)
        })
    }
}

fn decode_automaton(bytes: &mut Decoder, extent: Extent) -> Option<Automaton> {
    let (mut ends, mut edges) = (vec![0], Vec::new());
    while !bytes.0.is_empty() {
        let mut row = 0_u16;
        for _ in 0..bytes.count().filter(|&edges| edges > 0)? {
            row = row.checked_add(bytes.get()?)?;
            edges.push((row, bytes.get()?));
        }
        ends.push(edges.len());
    }
    Automaton::new(extent, ends.windows(2).map(|ends| &edges[ends[0]..ends[1]]))
}

/// Writes the sections of an index file.
#[cfg(feature = "generate")]
pub(crate) fn write_index(
    writer: &mut super::Writer<impl std::io::Write + std::io::Seek>,
    slices: &Slices<Automaton>,
) -> Result<()> {
    use super::{Block, Encoder};

    let mut sizes = Encoder::default();
    slices.all().iter().for_each(|slice| sizes.put(slice.data.slots()));
    writer.section(1);
    writer.push(&Block::pack(&sizes.0, 1, 3)?)?;
    writer.section(1);
    for slice in slices.all() {
        let mut out = Encoder::default();
        for edges in slice.data.states() {
            out.put(edges.len() as u64);
            let mut last_row = 0;
            for edge in edges {
                out.put(edge.row - last_row);
                out.put(edge.target);
                last_row = edge.row;
            }
        }
        writer.push(&Block::pack(&out.0, 1, 3)?)?;
    }
    Ok(())
}
