//! A lossy memo. It may forget an answer, but compares keys in full and so never gives a wrong one.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;

/// Aligned so that no entry lies across two cache lines more often than it must.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Pair<K, V>(K, V);

/// A direct-mapped table that grows with use. The key `K::default()` marks an empty entry and
/// must never be looked up.
pub(crate) struct Cache<K, V> {
    entries: Vec<Pair<K, V>>,
    /// Entries written since the table last grew.
    written: usize,
    most: usize,
}

impl<K: Copy + Default + Eq + Hash, V: Copy + Default> Cache<K, V> {
    /// An empty cache that may grow to `most` entries, a power of two.
    pub fn new(most: usize) -> Self {
        Self { entries: vec![Default::default(); 16], written: 0, most }
    }

    #[inline]
    fn place(&self, key: &K) -> usize {
        FxBuildHasher.hash_one(key) as usize & (self.entries.len() - 1)
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<V> {
        let Pair(found, value) = &self.entries[self.place(key)];
        (found == key).then_some(*value)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let place = self.place(key);
        let Pair(found, value) = &mut self.entries[place];
        (found == key).then_some(value)
    }

    /// Starts loading the entry that `key` would be in.
    #[inline(always)]
    pub fn prefetch(&self, key: &K) {
        crate::vector::prefetch(self.entries.as_ptr().wrapping_add(self.place(key)));
    }

    #[cfg(feature = "generate")]
    #[inline(always)]
    pub fn view(&self) -> View<'_, K, V> {
        let last = self.entries.len() - 1;
        View { entries: &self.entries[..=last], last }
    }

    #[inline]
    pub fn put(&mut self, key: K, value: V) {
        self.written += 1;
        if self.written * 2 > self.entries.len() && self.entries.len() < self.most {
            self.grow();
        }
        let place = self.place(&key);
        self.entries[place] = Pair(key, value);
    }

    #[cold]
    fn grow(&mut self) {
        let size = (self.entries.len() * 4).min(self.most);
        let mut larger = crate::pages::on_huge_pages(Vec::with_capacity(size));
        larger.resize(size, Default::default());
        // Empty entries all land in one place, which is cheaper than a branch on each.
        for pair in std::mem::replace(&mut self.entries, larger) {
            let place = self.place(&pair.0);
            self.entries[place] = pair;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.entries[..])
    }
}

/// A cache as a loop over a batch reads it: from registers, and with no branch.
#[cfg(feature = "generate")]
pub(crate) struct View<'a, K, V> {
    entries: &'a [Pair<K, V>],
    last: usize,
}

#[cfg(feature = "generate")]
impl<K: Copy + Eq + Hash, V: Copy> View<'_, K, V> {
    #[inline(always)]
    fn entry(&self, key: K) -> &Pair<K, V> {
        &self.entries[FxBuildHasher.hash_one(key) as usize & self.last]
    }

    /// Starts loading the entry that `key` would be in, and gives the key back.
    #[inline(always)]
    pub fn prefetch(&self, key: K) -> K {
        crate::vector::prefetch(self.entry(key));
        key
    }

    /// Whether `key` is there, and a value that is its own if so.
    #[inline(always)]
    pub fn peek(&self, key: K) -> (bool, V) {
        let &Pair(found, value) = self.entry(key);
        (found == key, value)
    }
}
