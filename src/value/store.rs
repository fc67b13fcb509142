//! Where interned values live: flat arrays that only grow.
//!
//! Of G and -G just one is stored, and the lowest bit of an id tells which is meant. A value that
//! is its own negative always has that bit clear, so equal values have equal ids.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::coarse::Coarse;
use super::thermograph::Thermographs;
use super::{Atom, LEFT, RIGHT, Stops};

/// A value in one arena: twice the index of its node, plus one if it is that node's negative.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(transparent)]
pub(crate) struct Id(pub u32);

impl Id {
    pub const ZERO: Self = Self(0);
    /// Ids stay below 2^31, which leaves caches a bit of their own.
    pub const MAX_NODES: usize = 1 << 30;

    pub fn new(index: usize, negated: bool) -> Self {
        Self((index as u32) << 1 | u32::from(negated))
    }

    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// Two ids as one key of a memo.
    #[inline(always)]
    pub fn with(self, other: Self) -> u64 {
        u64::from(self.0) << 32 | u64::from(other.0)
    }

    /// The two ids of such a key.
    #[cfg(feature = "generate")]
    #[inline(always)]
    pub fn pair(key: u64) -> [Self; 2] {
        [Self((key >> 32) as u32), Self(key as u32)]
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }
}

/// One stored value. Numbers have no stored options, and other atoms get theirs on first use.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Node {
    pub stops: Stops,
    /// Where the left options begin in `Store::options`. The right ones follow them.
    pub start: u32,
    pub counts: [u16; 2],
    /// One more than the node's place in `Store::thermographs`, or 0 until that is known.
    pub thermograph: u32,
    pub is_atom: bool,
    pub is_own_negative: bool,
}

/// The nodes of one arena, or the sealed nodes that several arenas share.
#[derive(Default)]
pub(crate) struct Store {
    pub(super) nodes: Vec<Node>,
    /// The stops of each node and of its negative, by id, close together for sorting out options.
    pub(super) coarse: Vec<Coarse>,
    /// Option lists. An atom has its ups and its star in the two words before its options.
    pub(super) options: Vec<Id>,
    /// The nodes that are not atoms, by their options: the hash and the place in `nodes`.
    pub(super) by_options: HashTable<(u32, u32)>,
    pub(super) by_atom: FxHashMap<Atom, Id>,
    pub(super) thermographs: Thermographs,
}

impl Store {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn hash(options: [&[Id]; 2]) -> u32 {
        FxBuildHasher.hash_one(options) as u32
    }

    /// The table takes its tags from the top of a 64-bit hash and its buckets from the bottom.
    fn spread(hash: u32) -> u64 {
        u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// The place of the node with exactly these options.
    pub(super) fn find(&self, hash: u32, options: [&[Id]; 2]) -> Option<usize> {
        let same = |&(found, place): &(u32, u32)| {
            found == hash && {
                let node = &self.nodes[place as usize];
                let [lefts, rights] = node.counts.map(usize::from);
                let stored = &self.options[node.start as usize..][..lefts + rights];
                stored.split_at(lefts) == (options[LEFT], options[RIGHT])
            }
        };
        self.by_options.find(Self::spread(hash), same).map(|&(_, place)| place as usize)
    }

    pub(super) fn remember(&mut self, hash: u32, place: usize) {
        let entry = (hash, place as u32);
        self.by_options.insert_unique(Self::spread(hash), entry, |&(hash, _)| Self::spread(hash));
    }

    pub(super) fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
            + self.coarse.capacity() * size_of::<Coarse>()
            + self.options.capacity() * size_of::<Id>()
            + self.by_options.allocation_size()
            + self.by_atom.capacity() * size_of::<(Atom, Id)>()
    }
}
