//! The census of a layer, which is counted while the layer is generated and stored with it.

use std::collections::BTreeMap;

use super::Decoder;
use crate::game::Outcome;
use crate::value::Dyadic;

/// Counts over all regions of one size. Each orientation counts apart, except in `free_shapes`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The size of the regions.
    pub cells: u32,
    /// The number of regions.
    pub shapes: u64,
    /// The number of regions up to rotation and reflection.
    pub free_shapes: u64,
    /// The regions whose value is a number.
    pub numbers: u64,
    /// The number of different values, with G and -G counted apart.
    pub distinct_values: u64,
    /// The number of regions of each temperature that occurs.
    pub temperatures: BTreeMap<Dyadic, u64>,
    outcomes: [u64; 4],
}

impl Census {
    /// The number of regions with this outcome.
    pub fn with_outcome(&self, outcome: Outcome) -> u64 {
        self.outcomes[usize::from(outcome.bits())]
    }

    /// The temperature of the hottest region.
    pub fn max_temperature(&self) -> Option<Dyadic> {
        self.temperatures.keys().next_back().copied()
    }

    pub(crate) fn decode(bytes: &mut Decoder) -> Option<Self> {
        let mut census = Self { cells: bytes.get()?, ..Self::default() };
        for count in census.counts() {
            *count = bytes.varint()?;
        }
        for _ in 0..bytes.count()? {
            census.temperatures.insert(bytes.dyadic()?, bytes.varint()?);
        }
        Some(census)
    }

    /// The plain counts, in their stored order.
    fn counts(&mut self) -> impl Iterator<Item = &mut u64> {
        let totals =
            [&mut self.shapes, &mut self.free_shapes, &mut self.numbers, &mut self.distinct_values];
        totals.into_iter().chain(&mut self.outcomes)
    }
}

#[cfg(feature = "generate")]
impl Census {
    pub(crate) fn encode(mut self, out: &mut super::Encoder) {
        out.put(self.cells);
        self.counts().for_each(|count| out.put(*count));
        out.put(self.temperatures.len() as u64);
        for (temperature, count) in self.temperatures {
            out.dyadic(temperature);
            out.put(count);
        }
    }

    /// Counts `free` shapes of one value, which have `fixed` orientations between them.
    pub(crate) fn count(&mut self, summary: crate::Summary, free: u64, fixed: u64) {
        self.shapes += fixed;
        self.free_shapes += free;
        self.numbers += if summary.is_number() { fixed } else { 0 };
        *self.temperatures.entry(summary.temperature()).or_default() += fixed;
        // Half the orientations are transposed. An odd count needs G = -G, so that L and R are even.
        self.outcomes[usize::from(summary.outcome().bits())] += fixed.div_ceil(2);
        self.outcomes[usize::from(summary.outcome().swapped().bits())] += fixed / 2;
    }

    /// Adds the counts of other shapes of the same layer.
    pub(crate) fn absorb(&mut self, mut other: Self) {
        self.counts()
            .zip(other.counts())
            .for_each(|(count, more)| *count = count.saturating_add(*more));
        for (temperature, count) in other.temperatures {
            *self.temperatures.entry(temperature).or_default() += count;
        }
    }
}
