//! The N/P table of a whole board. `docs/format.md` has the layout.
//!
//! Section 0 is one block: the layout, the census and the keys of the stored chunks. Section 1 has
//! those chunks in that order. A part is the same file with the chunks of one pass.

use super::{Decoder, TableFile, TableSet};
use crate::board::{BitLayout, BoardCensus};
use crate::error::Result;

/// What section 0 holds.
pub(crate) struct Labels {
    pub layout: BitLayout,
    pub census: BoardCensus,
    /// By count of empty squares, then rising.
    pub keys: Vec<u32>,
    /// The base-2 logarithm of the positions in a block.
    pub block_bits: u32,
}

impl Labels {
    /// The section of the chunks.
    pub const CHUNKS: usize = 1;

    pub fn read(file: &TableFile) -> Result<Self> {
        file.read(0, 0, |bytes| Self::decode(file, bytes))
    }

    fn decode(file: &TableFile, bytes: &mut Decoder) -> Option<Self> {
        let TableSet::Board { rows, columns } = file.id.set else { return None };
        let bits = bytes.count()?;
        let squares = bytes.take(bits)?.to_vec();
        let layout = BitLayout::new(file.id.game, (rows, columns), squares, bytes.get()?)?;
        let mut count = || bytes.varint().filter(|&count| count <= 1 << (rows * columns));
        let census = BoardCensus { counts: [count()?, count()?, count()?, count()?] };
        let keys = (0..bytes.count()?).map(|_| bytes.get()).collect::<Option<Vec<u32>>>()?;
        let section = file.section(Self::CHUNKS);
        let block_bits = section.per_block.checked_ilog2()?;
        let sound = section.per_block.is_power_of_two()
            && (BitLayout::VECTOR_BITS..=layout.chunk_bits.min(16)).contains(&block_bits)
            && keys.iter().all(|key| key >> layout.key_bits() == 0)
            && keys.is_sorted_by(|&a, &b| order(a) < order(b))
            && section.items == (keys.len() as u64) << layout.chunk_bits
            && (file.id.part.is_some() || census.positions() == 1 << (rows * columns));
        sound.then_some(Self { layout, census, keys, block_bits })
    }

    /// The slot at which a stored chunk starts.
    fn start(&self, file: &TableFile, key: u32) -> Result<u64> {
        let nth = self.keys.binary_search_by_key(&order(key), |&key| order(key));
        let nth = nth.map_err(|_| file.damaged(format!("it lacks the chunk with key {key}")))?;
        Ok((nth as u64) << self.layout.chunk_bits)
    }

    /// The slot that stands for an index, and whether the position there is transposed.
    pub fn slot(&self, file: &TableFile, index: u64) -> Result<(u64, bool)> {
        let low = index & ((1 << self.layout.chunk_bits) - 1);
        let (symmetry, key) = self.layout.stored((index >> self.layout.chunk_bits) as u32);
        Ok((self.start(file, key)? + symmetry.apply(low), symmetry.transposes))
    }

    /// Hands the planes of one block, one after the other, to `take`.
    pub fn block<T>(
        &self,
        file: &TableFile,
        block: u64,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let length = self.layout.planes() << (self.block_bits - 3);
        file.read(Self::CHUNKS, block, |bytes| bytes.take(length).map(take))
    }

    /// The outcome in a slot, straight from the file.
    #[cfg(feature = "scan")]
    pub fn outcome(&self, file: &TableFile, slot: u64) -> Result<crate::Outcome> {
        use bitvec::prelude::{BitSlice, Lsb0};
        let nth = (slot % (1 << self.block_bits)) as usize;
        self.block(file, slot >> self.block_bits, |bytes| {
            let bits = BitSlice::<u8, Lsb0>::from_slice(bytes);
            self.layout.outcome(|plane| bits[(plane << self.block_bits) + nth])
        })
    }

    /// Any chunk, whether it is stored or is the image of one that is.
    #[cfg(feature = "scan")]
    pub fn chunk(&self, file: &TableFile, key: u32) -> Result<crate::board::Chunk> {
        let (symmetry, stored) = self.layout.stored(key);
        let first = self.start(file, stored)? >> self.block_bits;
        let mut chunk = crate::board::Chunk::new(&self.layout);
        let words = 1 << (self.block_bits - 6);
        for nth in 0..1 << (self.layout.chunk_bits - self.block_bits) {
            self.block(file, first + nth as u64, |bytes| {
                for (plane, bytes) in bytes.as_chunks().0.chunks(words).enumerate() {
                    let words = chunk.plane_mut(plane)[nth * words..].iter_mut();
                    words.zip(bytes).for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
                }
            })?;
        }
        Ok(chunk.preimage(&self.layout, symmetry))
    }
}

fn order(key: u32) -> (u32, u32) {
    (key.count_ones(), key)
}

#[cfg(feature = "generate")]
mod write {
    use super::Labels;
    use crate::board::Chunk;
    use crate::error::Result;
    use crate::table::{Block, Encoder, FileId, Staged, Writer};

    /// Higher levels gain a few percent, and compression already takes longer than labelling.
    const LEVEL: i32 = 1;

    impl Labels {
        /// Begins a file, up to the first block of its first chunk.
        pub fn create(&self, root: &std::path::Path, id: FileId) -> Result<Writer<Staged>> {
            let mut out = Encoder::default();
            out.put(self.layout.squares.len() as u64);
            out.0.extend(&self.layout.squares);
            out.put(self.layout.chunk_bits);
            self.census.counts.iter().for_each(|&count| out.put(count));
            out.put(self.keys.len() as u64);
            self.keys.iter().for_each(|&key| out.put(key));
            let mut writer = Writer::create(root, id, Default::default())?;
            writer.section(1);
            writer.push(&Block::pack(&out.0, 1, LEVEL)?)?;
            writer.section(1 << self.block_bits);
            Ok(writer)
        }

        pub fn pack(&self, chunk: &Chunk) -> Result<Vec<Block>> {
            let words = 1 << (self.block_bits - 6);
            let mut bytes = Vec::new();
            let block = |nth: usize| {
                bytes.clear();
                for plane in 0..self.layout.planes() {
                    let words = &chunk.plane(plane)[nth * words..][..words];
                    bytes.extend(words.iter().map(|word| word.to_le_bytes()));
                }
                Block::pack(bytes.as_flattened(), 1 << self.block_bits, LEVEL)
            };
            (0..1 << (self.layout.chunk_bits - self.block_bits)).map(block).collect()
        }
    }
}
