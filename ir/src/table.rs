//! A sparse table of facts about declarations, filled on demand from any thread.

use std::sync::OnceLock;

use crate::ids::DefId;
use crate::intern::out_of_line;

const PAGE: usize = 64;
const CHAPTER: usize = 256;

type Slots<T, const N: usize> = Box<[OnceLock<T>; N]>;

fn empty_slots<T, const N: usize>() -> Slots<T, N> {
    Box::new([const { OnceLock::new() }; N])
}

/// Holds at most one value for each declaration. It takes memory only near the ids that have one,
/// so a large library costs nothing until it is used.
pub struct DefTable<T> {
    chapters:
        Slots<Slots<Slots<Box<T>, PAGE>, CHAPTER>, { DefTable::<()>::CAPACITY / PAGE / CHAPTER }>,
}

impl<T> Default for DefTable<T> {
    fn default() -> Self {
        DefTable { chapters: empty_slots() }
    }
}

impl<T> DefTable<T> {
    /// One more than the greatest id that a table can hold.
    pub const CAPACITY: usize = 1 << 23;

    fn position(id: DefId) -> (usize, usize, usize) {
        (id.index() / PAGE / CHAPTER, id.index() / PAGE % CHAPTER, id.index() % PAGE)
    }

    /// The value for `id`, if it has one.
    #[inline]
    pub fn get(&self, id: impl Into<DefId>) -> Option<&T> {
        let (chapter, page, slot) = Self::position(id.into());
        Some(self.chapters.get(chapter)?.get()?[page].get()?[slot].get()?)
    }

    /// Stores `value` unless `id` has one already, and returns the one that is stored.
    pub fn insert(&self, id: impl Into<DefId>, value: T) -> &T {
        let (chapter, page, slot) = Self::position(id.into());
        let page = self.chapters[chapter].get_or_init(empty_slots)[page].get_or_init(empty_slots);
        page[slot].get_or_init(|| Box::new(value))
    }

    /// The value for `id`, computed if it has none. No lock is held meanwhile, so `compute` may
    /// use the table; if two threads race, one result is dropped.
    #[inline]
    pub fn get_or_insert_with(&self, id: impl Into<DefId>, compute: impl FnOnce() -> T) -> &T {
        let id = id.into();
        self.get(id).unwrap_or_else(|| out_of_line(|| self.insert(id, compute())))
    }

    /// The value for `id`, to be changed.
    pub fn get_mut(&mut self, id: impl Into<DefId>) -> Option<&mut T> {
        Some(self.slot_mut(id.into())?.get_mut()?)
    }

    fn slot_mut(&mut self, id: DefId) -> Option<&mut OnceLock<Box<T>>> {
        let (chapter, page, slot) = Self::position(id);
        Some(&mut self.chapters.get_mut(chapter)?.get_mut()?[page].get_mut()?[slot])
    }

    /// Takes the value for `id` out of the table.
    pub fn remove(&mut self, id: impl Into<DefId>) -> Option<T> {
        Some(*self.slot_mut(id.into())?.take()?)
    }
}
