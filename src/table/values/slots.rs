//! Slots that are compressed, and can still be read alone: in one read of a unit and one of a code.
//!
//! A layer's commonest values are its palette. Each slot has a class of three bits: an alias, the
//! same as the code before, one of five ever longer tiers of the palette, or an id in full. A unit
//! holds the classes of 64 slots, and counting the classes before a slot finds its code.

use std::sync::OnceLock;

use super::{ALIAS, SPAN};
use crate::error::Result;
use crate::table::cache::BlockCache;
use crate::table::direct::{Array, bits};
use crate::table::{Decoder, TableFile};
use crate::value::Id;

/// The slots in a unit, and its bytes: three planes of class bits, and the way to its codes.
const UNIT: u64 = 64;
const UNIT_BYTES: usize = 26;

const REPEAT: usize = 1;
const FIRST_TIER: usize = 2;
const FULL_ID: usize = 7;

/// The width of each class's codes, and the place in the palette at which its tier starts.
#[derive(Clone, Copy)]
struct Classes {
    widths: [u32; 8],
    starts: [u32; 8],
}

impl Classes {
    fn new(coded: [u32; 6]) -> Self {
        let (mut widths, mut starts) = ([0; 8], [0_u32; 8]);
        widths[FIRST_TIER..].copy_from_slice(&coded);
        for class in FIRST_TIER..FULL_ID {
            starts[class + 1] = starts[class].saturating_add(1 << widths[class]);
        }
        Self { widths, starts }
    }
}

struct Unit {
    planes: [u64; 3],
    /// From the end of the unit to its first code, in bytes.
    gap: u16,
}

impl Unit {
    #[inline(always)]
    fn new(bytes: [u8; UNIT_BYTES]) -> Self {
        let word = |nth: usize| u64::from_le_bytes(std::array::from_fn(|at| bytes[8 * nth + at]));
        Self { planes: [0, 1, 2].map(word), gap: u16::from_le_bytes([bytes[24], bytes[25]]) }
    }

    #[inline(always)]
    fn class(&self, nth: u32) -> usize {
        let [low, middle, high] = self.planes.map(|plane| (plane >> nth & 1) as usize);
        low | middle << 1 | high << 2
    }

    #[inline(always)]
    fn of_class(&self, class: usize) -> u64 {
        let plane = |bit: usize| self.planes[bit] ^ (class as u64 >> bit & 1).wrapping_sub(1);
        plane(0) & plane(1) & plane(2)
    }
}

/// A slot's class, and its code: first as a bit of the file, and then as what stands there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Code {
    number: u64,
    class: usize,
}

/// Where a layer's slots are.
pub(super) struct Slots {
    classes: Classes,
    /// The values that the plain coding gives short codes.
    pub frequent: Array,
    palette: Array,
    /// Where each span starts, and where the last ends.
    spans: Array,
    /// The whole palette, once a scan has needed it.
    colours: OnceLock<Vec<Id>>,
}

impl Slots {
    pub fn decode(head: &mut Decoder, file: &TableFile, slots: u64) -> Option<Self> {
        let mut widths = [0; 6];
        for width in &mut widths {
            *width = head.get().filter(|&width| width < 32)?;
        }
        let mut array = || Array::decode(head, file);
        let (frequent, palette, spans) = (array()?, array()?, array()?);
        let (classes, colours) = (Classes::new(widths), OnceLock::new());
        (spans.len == slots.div_ceil(SPAN) + 1).then_some(Self {
            classes,
            frequent,
            palette,
            spans,
            colours,
        })
    }

    /// The first step of a probe: where a slot's unit is. It starts loading that.
    #[inline(always)]
    pub fn unit(&self, file: &TableFile, slot: u64, cache: &BlockCache) -> Result<u64> {
        let at = self.spans.get(file, slot / SPAN, cache)? + slot % SPAN / UNIT * UNIT_BYTES as u64;
        file.prefetch(at);
        file.prefetch(at + UNIT_BYTES as u64 - 1);
        Ok(at)
    }

    /// The second step: where its code is. It starts loading that.
    #[inline(always)]
    pub fn code(&self, file: &TableFile, at: u64, slot: u64, cache: &BlockCache) -> Result<Code> {
        let (unit, nth) = (Unit::new(file.bytes(at, cache)?), (slot % UNIT) as u32);
        // A repeat has the last code before it, and any other slot is the last up to itself.
        let coded = (unit.planes[1] | unit.planes[2]) & u64::MAX >> (63 - nth);
        let Some(own) = coded.checked_ilog2().filter(|_| unit.class(nth) != 0) else {
            return Err(file.damaged("a region's slot is empty"));
        };
        let before = (FIRST_TIER..=FULL_ID).map(|class| {
            (unit.of_class(class) & ((1 << own) - 1)).count_ones() * self.classes.widths[class]
        });
        let bit =
            8 * (at + UNIT_BYTES as u64 + u64::from(unit.gap)) + u64::from(before.sum::<u32>());
        file.prefetch(bit / 8);
        Ok(Code { number: bit, class: unit.class(own) })
    }

    /// The third step: the code itself. It starts loading the colour that it stands for.
    #[inline(always)]
    pub fn read_code(&self, file: &TableFile, at: Code, cache: &BlockCache) -> Result<Code> {
        let Code { number: bit, class } = at;
        let number = bits(file.bytes(bit / 8, cache)?, bit, self.classes.widths[class % 8]);
        self.palette.prefetch(file, self.place(Code { number, class }));
        Ok(Code { number, class })
    }

    /// The class cannot be predicted, so the palette is read even for a full id.
    #[inline(always)]
    fn place(&self, Code { number, class }: Code) -> u64 {
        let place = u64::from(self.classes.starts[class % 8]) + number;
        std::hint::select_unpredictable(class == FULL_ID, 0, place)
    }

    /// The last step: the id that a code stands for.
    #[inline(always)]
    pub fn id(&self, file: &TableFile, code: Code, cache: &BlockCache) -> Result<u64> {
        let colour = self.palette.get(file, self.place(code), cache)?;
        Ok(std::hint::select_unpredictable(code.class == FULL_ID, code.number, colour))
    }

    /// Fills `ids`, which is as long as a span, with its slots.
    pub fn read(&self, file: &TableFile, span: u64, ids: &mut [Id]) -> Result<()> {
        let colours = super::cached(&self.colours, || {
            let palette = self.palette.read(file, 0..self.palette.len)?.into_iter();
            Ok(palette.map(|id| Id(id.min(i32::MAX as u64) as u32)).collect())
        })?;
        let (ends, mut buffer) = (self.spans.read(file, span..span + 2)?, Vec::new());
        let bytes = file.range(ends[0]..ends[1] + 8, &mut buffer)?;
        let mut units = ids.chunks_mut(UNIT as usize).zip((0..).step_by(UNIT_BYTES));
        let read = units.try_for_each(|(ids, at)| self.read_unit(bytes.get(at..)?, colours, ids));
        read.ok_or_else(|| file.damaged(format!("the slots of span {span} are malformed")))
    }

    /// No branch here depends on a slot.
    fn read_unit(&self, bytes: &[u8], colours: &[Id], ids: &mut [Id]) -> Option<()> {
        let unit = Unit::new(*bytes.first_chunk()?);
        let codes = bytes.get(UNIT_BYTES + usize::from(unit.gap)..)?;
        let (mut bit, mut last, mut is_sound) = (0, ALIAS, true);
        for (nth, id) in (0..).zip(ids) {
            use std::hint::select_unpredictable as select;
            let class = unit.class(nth);
            let width = self.classes.widths[class];
            let code = bits(*codes.get(bit as usize / 8..)?.first_chunk()?, bit, width) as u32;
            let place = self.classes.starts[class] as usize + code as usize;
            let colour = *colours.get(select(class == FULL_ID, 0, place))?;
            last = select(class > REPEAT, select(class == FULL_ID, Id(code), colour), last);
            *id = select(class == 0, ALIAS, last);
            is_sound &= (class == 0) | (last != ALIAS);
            bit += u64::from(width);
        }
        is_sound.then_some(())
    }
}

#[cfg(feature = "generate")]
pub(crate) use write::{PackedSlots, SlotCoder, SlotsWriter, Uses};

#[cfg(feature = "generate")]
mod write {
    use std::cmp::Reverse;
    use std::hint::select_unpredictable as select;
    use std::io::{Seek, Write};

    use rayon::slice::ParallelSliceMut;

    use super::{ALIAS, Classes, FIRST_TIER, FULL_ID, REPEAT, UNIT, UNIT_BYTES};
    use crate::error::Result;
    use crate::table::direct::{Array, Bits};
    use crate::table::values::plain::{MAX_FREQUENT, PlainCodes};
    use crate::table::{Digest, Encoder, Writer};
    use crate::value::Id;

    /// Only ids below this compete for the palette. Values that are frequent are also old.
    const CANDIDATES: usize = 1 << 20;
    /// The same for the short codes of the plain coding.
    const PLAIN_CANDIDATES: u32 = 1 << 18;

    /// How many of a layer's slots hold each value.
    pub(crate) struct Uses {
        counts: Vec<u64>,
        ids: u64,
    }

    impl Uses {
        /// For a layer with which the dictionary has this many values.
        pub fn new(values: u64) -> Self {
            Self { counts: vec![0; CANDIDATES.min(2 * values as usize)], ids: 2 * values }
        }

        #[inline]
        pub fn add(&mut self, id: Id, slots: u64) {
            if let Some(count) = self.counts.get_mut(id.0 as usize) {
                *count = count.saturating_add(slots);
            }
        }
    }

    /// The widths of the tiers from `tier` on that save the most bits over full ids, and that saving.
    /// `sums` has the uses of the first n values, and the tier starts at the value `start`.
    fn best_tiers(
        sums: &[u64],
        full: u32,
        tier: usize,
        start: usize,
        least: u32,
    ) -> (i128, [u32; 6]) {
        let mut best = (i128::MIN, [0; 6]);
        if tier == FULL_ID - FIRST_TIER || start + 1 == sums.len() {
            return (0, [0, 0, 0, 0, 0, full]);
        }
        for width in least..=full.min(CANDIDATES.ilog2()) {
            let end = (start + (1 << width)).min(sums.len() - 1);
            let (rest, mut widths) = best_tiers(sums, full, tier + 1, end, width);
            let saved = i128::from(sums[end] - sums[start]) * i128::from(full - width);
            let saved = rest + saved - (end - start) as i128 * i128::from(full);
            widths[tier] = width;
            best = if saved > best.0 { (saved, widths) } else { best };
            if end + 1 == sums.len() {
                break;
            }
        }
        best
    }

    /// Codes spans of one layer, on any thread.
    pub(crate) struct SlotCoder {
        classes: Classes,
        palette: Vec<Id>,
        /// For the first ids: the code, above three bits of class. 0 if it is not in the palette.
        codes: Vec<u32>,
        plain: PlainCodes,
    }

    /// One span of slots, and the digests of its blocks in the plain coding.
    pub(crate) struct PackedSlots(Vec<u8>, Vec<Digest>);

    impl SlotCoder {
        pub fn new(uses: Uses) -> Self {
            let counted = uses.counts.into_iter().map(Reverse).zip((0..).map(Id));
            let mut ranked: Vec<_> = counted.filter(|(count, _)| count.0 > 1).collect();
            ranked.par_sort_unstable();
            let frequent = ranked.iter().map(|it| it.1).filter(|id| id.0 < PLAIN_CANDIDATES);
            let plain = PlainCodes::new(frequent.take(MAX_FREQUENT).collect());

            let mut sums = vec![0_u64];
            sums.extend(ranked.iter().scan(0_u64, |sum, it| {
                *sum = sum.saturating_add(it.0.0);
                Some(*sum)
            }));
            let full = uses.ids.max(2).next_power_of_two().ilog2();
            let classes = Classes::new(best_tiers(&sums, full, 0, 0, 0).1);
            let ranked = ranked.into_iter().take(classes.starts[FULL_ID] as usize);
            let mut palette: Vec<Id> = ranked.map(|it| it.1).collect();
            // A reader looks at the first colour even for a full id.
            palette.resize(palette.len().max(1), Id::ZERO);
            let mut codes = vec![0; palette.iter().max().map_or(0, |id| id.0 as usize) + 2];
            for (place, id) in (0..).zip(&palette) {
                let class = classes.starts.partition_point(|&start| start <= place) - 1;
                codes[id.0 as usize] = (place - classes.starts[class]) << 3 | class as u32;
            }
            Self { classes, palette, codes, plain }
        }

        pub fn pack(&self, ids: &[Id]) -> PackedSlots {
            let (mut units, mut codes) = (Vec::new(), Bits::default());
            let units_end = ids.len().div_ceil(UNIT as usize) * UNIT_BYTES;
            // In a loop of their own, so that many of these reads are under way at once.
            let last_code = self.codes.len() - 1;
            let shorts =
                Vec::from_iter(ids.iter().map(|id| self.codes[last_code.min(id.0 as usize)]));
            for (ids, shorts) in ids.chunks(UNIT as usize).zip(shorts.chunks(UNIT as usize)) {
                let gap = units_end - units.len() - UNIT_BYTES + codes.bytes.len();
                let (mut planes, mut last) = ([0_u64; 3], ALIAS);
                for (nth, (&id, &short)) in ids.iter().zip(shorts).enumerate() {
                    let coded =
                        select(short == 0, (FULL_ID, id.0), (short as usize % 8, short >> 3));
                    let (class, code) =
                        select(id == ALIAS, (0, 0), select(id == last, (REPEAT, 0), coded));
                    last = select(id == ALIAS, last, id);
                    (0..3).for_each(|bit| planes[bit] |= (class as u64 >> bit & 1) << nth);
                    codes.put(code.into(), self.classes.widths[class]);
                }
                codes.align();
                units.extend(planes.map(u64::to_le_bytes).as_flattened());
                // A span's codes take at most 256 times 248 bytes.
                units.extend((gap as u16).to_le_bytes());
            }
            units.extend(codes.bytes);
            PackedSlots(units, self.plain.digests(ids))
        }
    }

    pub(crate) struct SlotsWriter {
        head: Encoder,
        starts: Vec<u64>,
    }

    impl SlotsWriter {
        pub fn new(writer: &mut Writer<impl Write + Seek>, coder: &SlotCoder) -> Result<Self> {
            let mut head = Encoder::default();
            coder.classes.widths[FIRST_TIER..].iter().for_each(|&width| head.put(width));
            writer.digest(&coder.plain.digest());
            for ids in [&coder.plain.frequent, &coder.palette] {
                let ids = ids.iter().map(|id| u64::from(id.0));
                Array::write(writer, &mut head, ids.clone().max().unwrap_or(0), ids)?;
            }
            Ok(Self { head, starts: vec![writer.offset()] })
        }

        pub fn push(
            &mut self,
            writer: &mut Writer<impl Write + Seek>,
            span: &PackedSlots,
        ) -> Result<()> {
            span.1.iter().for_each(|digest| writer.digest(digest));
            writer.append(&span.0).map(|()| self.starts.push(writer.offset()))
        }

        /// Writes the last array, and gives the head.
        pub fn finish(mut self, writer: &mut Writer<impl Write + Seek>) -> Result<Encoder> {
            Array::write(writer, &mut self.head, writer.offset(), self.starts.into_iter())?;
            Ok(self.head)
        }
    }
}
