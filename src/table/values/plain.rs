//! The plain coding of values and slots, as varints. Format 1 stores it, parts carry their values
//! in it, and every digest is of it.
//!
//! A dictionary block has the facts of a run of values and then their records, so that a probe
//! need not parse any options.

use std::ops::Range;
use std::sync::OnceLock;

use super::ALIAS;
use crate::table::{Decoder, Digest, Encoder, digest_of};
use crate::value::{Id, Record, Stops, Summary};

/// The values in a dictionary block.
pub(crate) const BLOCK_VALUES: u64 = 256;
/// The slots in a block.
pub(crate) const VALUE_SLOTS: u64 = 4096;
/// The most values that get short codes.
pub(super) const MAX_FREQUENT: usize = 16383;

/// What a dictionary says of a value besides its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Facts {
    pub summary: Summary,
    pub is_own_negative: bool,
}

impl Facts {
    /// As plain words, for caches. The mean's lowest bit is spare, and takes the flag.
    pub fn to_words(self) -> [u64; 4] {
        let mut words = self.summary.to_words();
        words[3] |= u64::from(self.is_own_negative);
        words
    }

    #[inline]
    pub fn from_words([left, right, temperature, mean]: [u64; 4]) -> Self {
        let summary = Summary::from_words([left, right, temperature, mean & !1]);
        Self { summary, is_own_negative: mean & 1 == 1 }
    }

    fn decode(bytes: &mut Decoder) -> Option<Self> {
        let flags = bytes.get::<u8>().filter(|&flags| flags < 8)?;
        let stops =
            Stops::new([bytes.dyadic()?, bytes.dyadic()?], [flags & 1 != 0, flags & 2 != 0]);
        let summary = Summary { stops, temperature: bytes.dyadic()?, mean: bytes.dyadic()? };
        Some(Self { summary, is_own_negative: flags & 4 != 0 })
    }
}

/// Passes the facts of a block of `count` values to `each`, and skips its records.
pub(crate) fn decode_facts(
    bytes: &mut Decoder,
    count: u64,
    mut each: impl FnMut(Facts),
) -> Option<()> {
    let length = bytes.count()?;
    let mut facts = Decoder(bytes.take(length)?);
    for _ in 0..count {
        each(Facts::decode(&mut facts)?);
    }
    bytes.rest();
    facts.0.is_empty().then_some(())
}

/// The records of a block of `count` values, of which the first has the index `first`.
pub(crate) fn decode_records(bytes: &mut Decoder, first: u64, count: u64) -> Option<Vec<Record>> {
    let length = bytes.count()?;
    bytes.take(length)?;
    records(bytes, first..first.checked_add(count)?).collect()
}

/// The records of a run of values with these indices.
#[inline]
pub(super) fn records(
    bytes: &mut Decoder,
    indices: Range<u64>,
) -> impl Iterator<Item = Option<Record>> {
    let mut lead = 0_i64;
    indices.map(move |index: u64| {
        let options = bytes.count()?;
        if options == 0 {
            return bytes.dyadic().map(Record::Number);
        }
        lead = lead.checked_add(bytes.signed()?)?;
        let mut words = smallvec::SmallVec::with_capacity(options);
        // Options come before the value itself, so no chain of them can be endless.
        words.push(u32::try_from(lead).ok().filter(|&word| u64::from(word >> 2) < index)?);
        for nth in 1..options {
            words.push(bytes.get().filter(|&word| word < words[nth - 1])?);
        }
        let both_sides = words.iter().any(|word| (word ^ words[0]) & 1 == 1);
        both_sides.then_some(Record::Options(words))
    })
}

/// Writes records, each with its first word as a difference from that of the one before.
#[derive(Default)]
pub(super) struct RecordEncoder {
    pub out: Encoder,
    lead: u32,
}

impl RecordEncoder {
    /// Makes the next record one that can be read without those before it, and tells where it is.
    pub fn begin_run(&mut self) -> usize {
        self.lead = 0;
        self.out.0.len()
    }

    pub fn push(&mut self, record: &Record) {
        match record {
            Record::Number(number) => {
                self.out.put(0_u8);
                self.out.dyadic(*number);
            }
            Record::Options(words) => {
                self.out.put(words.len() as u64);
                self.out.signed(i64::from(words[0]) - i64::from(self.lead));
                words[1..].iter().for_each(|&word| self.out.put(word));
                self.lead = words[0];
            }
        }
    }
}

/// Gathers values into the bytes of one block.
#[derive(Default)]
pub(crate) struct DictionaryBlock {
    facts: Encoder,
    records: RecordEncoder,
    pub count: u64,
}

impl DictionaryBlock {
    pub fn push(&mut self, record: &Record, Facts { summary, is_own_negative }: Facts) {
        let ([left, right], past) = summary.stops.parts();
        self.facts.put(u8::from(past[0]) | u8::from(past[1]) << 1 | u8::from(is_own_negative) << 2);
        for number in [left, right, summary.temperature, summary.mean] {
            self.facts.dyadic(number);
        }
        self.records.push(record);
        self.count += 1;
    }

    /// Appends the block to `out`.
    pub fn encode(self, out: &mut Encoder) {
        out.put(self.facts.0.len() as u64);
        out.0.extend(self.facts.0);
        out.0.extend(self.records.out.0);
    }

    /// The bytes of the block of these values.
    pub(super) fn plain(values: &[(Record, Facts)]) -> Vec<u8> {
        let (mut block, mut out) = (Self::default(), Encoder::default());
        values.iter().for_each(|(record, facts)| block.push(record, *facts));
        block.encode(&mut out);
        out.0
    }
}

/// What slots hold: 0 for an alias, then a code for each frequent value, then all ids in order.
pub(super) struct PlainCodes {
    pub frequent: Vec<Id>,
    /// The code of each frequent value by its id, and else 0. The last is 0.
    short: OnceLock<Vec<u16>>,
}

impl PlainCodes {
    pub fn new(frequent: Vec<Id>) -> Self {
        Self { frequent, short: OnceLock::new() }
    }

    /// Fills `ids` from a block of codes.
    pub fn decode(&self, bytes: &mut Decoder, ids: &mut [Id]) -> Option<()> {
        bytes.get_all(bytemuck::cast_slice_mut(ids))?;
        let count = self.frequent.len() as u32;
        let frequent = if count == 0 { &[ALIAS] } else { &self.frequent[..] };
        for id in ids {
            let place = id.0.wrapping_sub(1);
            let short = frequent[(place as usize).min(frequent.len() - 1)];
            let rare =
                std::hint::select_unpredictable(id.0 == 0, ALIAS, Id(place.wrapping_sub(count)));
            *id = std::hint::select_unpredictable(place < count, short, rare);
        }
        Some(())
    }

    /// The digest of the block that lists the frequent values.
    pub fn digest(&self) -> Digest {
        let mut out = Encoder::default();
        out.put(self.frequent.len() as u64);
        self.frequent.iter().for_each(|id| out.put(id.0));
        digest_of(&out.0)
    }

    /// The digests of the blocks of these slots.
    pub fn digests(&self, ids: &[Id]) -> Vec<Digest> {
        let short = self.short.get_or_init(|| {
            let mut short = vec![0; self.frequent.iter().max().map_or(0, |id| id.0 as usize) + 2];
            (1..).zip(&self.frequent).for_each(|(code, id)| short[id.0 as usize] = code);
            short
        });
        let (first_long, mut out) = (self.frequent.len() as u32 + 1, Encoder::default());
        let code = |&id: &Id| {
            let short = u32::from(short[(id.0 as usize).min(short.len() - 1)]);
            std::hint::select_unpredictable(
                (short != 0) | (id == ALIAS),
                short,
                id.0.wrapping_add(first_long),
            )
        };
        let block = |ids: &[Id]| {
            out.0.clear();
            out.put_all(&Vec::from_iter(ids.iter().map(code)));
            digest_of(&out.0)
        };
        ids.chunks(VALUE_SLOTS as usize).map(block).collect()
    }
}
