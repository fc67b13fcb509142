//! Forgery: tables whose contents are edited, and whose checksums, digests and parents then agree.
//!
//! The container is taken from `docs/format.md`, and shares no code with the library's.

use domtb::Effort;
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::fixture::Fixture;

const HEADER: usize = 176;

#[derive(Clone, PartialEq)]
pub struct Section {
    pub items: u64,
    pub per_block: u64,
    pub blocks: Vec<Vec<u8>>,
}

/// A table file, decoded.
#[derive(Clone, PartialEq)]
pub struct Plain {
    pub name: String,
    /// The magic, the version and the identity.
    pub start: [u8; 32],
    pub parent: [u8; 32],
    pub sections: [Section; 4],
    /// For values in format 2, the digest that the file had. Their direct bytes are one block here.
    pub digest: Option<[u8; 32]>,
}

fn word(bytes: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(*bytes[at..].first_chunk().unwrap())
}

/// Where each stored block of a sound file is.
pub fn block_ranges(file: &[u8]) -> Vec<std::ops::Range<usize>> {
    let directory = word(file, file.len() - 16) as usize;
    let mut start = HEADER;
    let ends = file[directory..].chunks(16).map(|entry| word(entry, 0) as usize);
    ends.map(|end| std::mem::replace(&mut start, end)..end).collect()
}

pub fn varint(number: u64) -> Vec<u8> {
    match number {
        ..0x80 => vec![number as u8],
        _ => [vec![number as u8 | 0x80], varint(number >> 7)].concat(),
    }
}

impl Plain {
    pub fn decode(name: &str, file: &[u8]) -> Self {
        let is_direct = file[8] >= 2 && name.ends_with(".values");
        let mut stored = block_ranges(file).into_iter().map(|range| &file[range]);
        let sections = [104, 120, 136, 152].map(|at| {
            let (items, per_block) = (word(file, at), word(file, at + 8));
            let stored = stored.by_ref().take(items.div_ceil(per_block.max(1)) as usize);
            let blocks = match is_direct && at == 104 {
                true => vec![stored.flatten().copied().collect()],
                false => stored.map(|block| zstd::decode_all(block).unwrap()).collect(),
            };
            Section { items, per_block, blocks }
        });
        let field = |at: usize| *file[at..].first_chunk().unwrap();
        Self {
            name: name.into(),
            start: field(0),
            parent: field(40),
            sections,
            digest: is_direct.then(|| field(72)),
        }
    }

    fn blocks(&self) -> impl Iterator<Item = &Vec<u8>> {
        self.sections.iter().flat_map(|section| &section.blocks)
    }

    fn digest(&self) -> [u8; 32] {
        if let Some(digest) = self.digest {
            return digest;
        }
        let blocks = self.blocks().map(Sha256::digest);
        blocks.fold(Sha256::new(), Sha256::chain_update).chain_update(self.parent).finalize().into()
    }

    pub fn encode(&self) -> Vec<u8> {
        self.encode_with(|block| zstd::bulk::compress(block, 1).unwrap())
    }

    /// The file in which `store` makes the stored bytes of each block.
    pub fn encode_with(&self, store: impl Fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
        let (digest, mut body, mut directory) = (self.digest(), Vec::new(), Vec::new());
        let (mut sections, mut pages) = (self.sections.clone(), Vec::new());
        if self.digest.is_some() {
            let all = [vec![0; HEADER], std::mem::take(&mut sections[0].blocks).concat()].concat();
            sections[0].items = all.len() as u64;
            pages.extend(all.chunks(4096).map(<[u8]>::to_vec));
            pages[0].drain(..HEADER);
        }
        let blocks = sections.iter().flat_map(|section| &section.blocks).map(|block| store(block));
        for (number, stored) in (0..).zip(pages.into_iter().chain(blocks)) {
            let tied = [number, xxh3_64(&stored)].map(u64::to_le_bytes).concat();
            body.extend(stored);
            let entry = [(HEADER + body.len()) as u64, xxh3_64_with_seed(&tied, word(&digest, 0))];
            directory.extend(entry.map(u64::to_le_bytes).concat());
        }
        let length = (HEADER + body.len() + directory.len()) as u64;
        let mut header = [&self.start[..], &length.to_le_bytes(), &self.parent, &digest].concat();
        for section in &sections {
            header.extend([section.items, section.per_block].map(u64::to_le_bytes).concat());
        }
        header.extend(xxh3_64(&header).to_le_bytes());
        [header, body, directory].concat()
    }

    /// Makes the edit that these bytes stand for. Any bytes stand for one.
    fn edit(&mut self, [how, place, high, low, byte, spare]: [u8; 6]) {
        let section = &mut self.sections[usize::from(place % 4)];
        let large = (1_u64 << (byte % 64)).wrapping_add_signed((spare as i8).into());
        if how % 8 == 0 {
            let field = if high % 4 == 0 { &mut section.per_block } else { &mut section.items };
            *field =
                if low % 2 == 0 { large } else { field.wrapping_add_signed((byte as i8).into()) };
            let count = section.items.div_ceil(section.per_block.max(1)).min(100);
            let last = section.blocks.last().cloned().unwrap_or_default();
            return section.blocks.resize(count as usize, last);
        }
        let nth = usize::from(place / 4) % section.blocks.len().max(1);
        let Some(block) = section.blocks.get_mut(nth) else { return };
        let at = usize::from(u16::from_be_bytes([high, low])) % (block.len() + 1);
        let (removed, added) = match (how % 8, block.get(at)) {
            (1, Some(old)) => (1, vec![old ^ 1 << (byte % 8)]),
            (2, Some(old)) => (1, vec![old.wrapping_add(byte % 5).wrapping_sub(2)]),
            (3, _) => (1, varint(large)),
            (4, _) => (0, vec![byte, spare]),
            (5, _) => (byte.into(), Vec::new()),
            (6, _) => (0, block[at..].iter().take(byte.into()).copied().collect()),
            _ => (1, vec![byte]),
        };
        block.splice(at..block.len().min(at + removed), added);
    }
}

/// A fixture whose table files can be rewritten.
pub struct Forger {
    pub fixture: Fixture,
    original: Vec<Plain>,
    written: Vec<Plain>,
}

impl Forger {
    pub fn new(fixture: Fixture) -> Self {
        let tables = fixture.files.iter().filter(|(name, _)| name != "SHA256SUMS");
        let original: Vec<_> = tables.map(|(name, file)| Plain::decode(name, file)).collect();
        Self { fixture, written: original.clone(), original }
    }

    /// Writes the original files as `change` leaves them, each with the parent that it should have.
    pub fn forge(&mut self, change: impl FnOnce(&mut [Plain])) {
        let (mut files, mut below) = (self.original.clone(), [0; 32]);
        change(&mut files);
        for [index, outcomes, values] in files[..3 * self.fixture.cells as usize].as_chunks_mut().0
        {
            outcomes.parent = index.digest();
            values.parent = Sha256::digest([outcomes.digest(), below].concat()).into();
            below = values.digest();
        }
        for (file, _) in files.iter().zip(&self.written).filter(|(new, old)| new != old) {
            self.fixture.write(&file.name, &file.encode());
        }
        self.written = files;
    }

    /// Puts the original files back, whoever has changed them.
    pub fn restore(&mut self) {
        self.fixture.files.iter().for_each(|(name, bytes)| self.fixture.write(name, bytes));
        self.written.clone_from(&self.original);
    }

    /// Makes one edit for each seven bytes of `script`.
    pub fn run_script(&mut self, script: &[u8]) {
        self.forge(|files| {
            for [file, edit @ ..] in script.as_chunks::<7>().0 {
                files[usize::from(*file) % files.len()].edit(*edit);
            }
        });
    }

    /// Reads the tables in every way, and counts the errors. It must not panic, whatever they hold.
    pub fn errors(&self) -> usize {
        let (fixture, tables) = (&self.fixture, self.fixture.open());
        let answers = fixture.answers(&tables);
        let preloaded = fixture.options().preload(fixture.cells).open(fixture.root());
        let proof = tables.prove(Effort::Sample { count: 64, seed: 0 }, &()).unwrap();
        let mut faults = proof.problems.iter().map(ToString::to_string);
        answers.iter().filter(|answer| answer.is_err()).count()
            + usize::from(preloaded.is_err())
            + usize::from(faults.any(|fault| !fault.contains("SHA256SUMS")))
    }
}
