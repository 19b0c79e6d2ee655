//! A hash table that only grows, so that reading it takes no lock.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock, PoisonError};

const SHARDS: usize = 16;
const FEWEST_SLOTS: usize = 64;

/// Items that are found by their hash, and that keep their position and address for good.
/// Terms and finished answers are read far more often than they are added, from many threads.
pub struct AppendTable<T> {
    items: boxcar::Vec<T>,
    shards: [Shard; SHARDS],
}

/// Slots with open addressing. Each is 0, or an item's hash above its position plus one.
#[derive(Default)]
#[repr(C, align(64))]
struct Shard {
    current: AtomicUsize,
    /// Each has twice the slots of the one before, which stays since a reader may still be in it.
    generations: [OnceLock<Box<[AtomicU64]>>; 21],
    /// How many slots are taken. Whoever holds it may write.
    taken: Mutex<usize>,
}

impl<T> Default for AppendTable<T> {
    fn default() -> Self {
        AppendTable { items: boxcar::Vec::new(), shards: Default::default() }
    }
}

impl<T> AppendTable<T> {
    /// How many items have been added.
    pub fn count(&self) -> usize {
        self.items.count()
    }

    /// The item at a position.
    #[inline]
    pub fn get(&self, position: usize) -> &T {
        &self.items[position]
    }

    /// Adds an item that can be found only by its position, which `make` is given.
    #[inline]
    pub(crate) fn add_unlisted(&self, make: impl FnOnce(usize) -> T) -> &T {
        self.get(self.items.push_with(make))
    }

    /// An item with this hash that passes `test`.
    #[inline]
    pub fn find(&self, hash: u32, test: impl Fn(&T) -> bool) -> Option<&T> {
        let slots = self.shards[shard_of(hash)].slots();
        self.probe(slots, hash, test).ok().map(|(_, item)| item)
    }

    /// As [`AppendTable::find`], but if there is none, `make` is given the next position and makes it.
    pub fn find_or_add(
        &self,
        hash: u32,
        test: impl Fn(&T) -> bool,
        make: impl FnOnce(usize) -> T,
    ) -> &T {
        let shard = &self.shards[shard_of(hash)];
        let mut taken = shard.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let mut slots = shard.slots();
        if *taken * 8 >= slots.len() * 5 {
            slots = shard.grow();
        }
        self.probe(slots, hash, test).map(|(_, item)| item).unwrap_or_else(|free| {
            let position = self.items.push_with(make);
            slots[free].store(u64::from(hash) << 32 | (position as u64 + 1), Release);
            *taken += 1;
            self.get(position)
        })
    }

    /// Makes the items with this hash that pass `test` impossible to find.
    pub fn forget(&mut self, hash: u32, test: impl Fn(&T) -> bool) {
        let shard = &self.shards[shard_of(hash)];
        let slots = shard.slots();
        while let Ok((found, _)) = self.probe(slots, hash, &test) {
            slots[found].store(0, Relaxed);
            *shard.taken.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
            // The gap must not hide the slots that were placed past it.
            let later = (found + 1..).map(|index| slots[index % slots.len()].swap(0, Relaxed));
            later.take_while(|&slot| slot != 0).for_each(|slot| place(slots, slot));
        }
    }

    /// The slot of an item and the item, or else the free slot where it would go.
    #[inline]
    fn probe(
        &self,
        slots: &[AtomicU64],
        hash: u32,
        test: impl Fn(&T) -> bool,
    ) -> Result<(usize, &T), usize> {
        let mut index = hash as usize;
        loop {
            index &= slots.len().wrapping_sub(1);
            let slot = slots.get(index).map_or(0, |slot| slot.load(Acquire));
            if slot == 0 {
                return Err(index);
            }
            if (slot >> 32) as u32 == hash {
                let item = self.get(slot as u32 as usize - 1);
                if test(item) {
                    return Ok((index, item));
                }
            }
            index += 1;
        }
    }
}

/// By the bits that the shard's own slots use last.
#[inline]
fn shard_of(hash: u32) -> usize {
    (hash >> (u32::BITS - SHARDS.ilog2())) as usize
}

impl Shard {
    #[inline]
    fn slots(&self) -> &[AtomicU64] {
        self.generations[self.current.load(Acquire)].get().map_or(&[], |slots| slots)
    }

    #[cold]
    fn grow(&self) -> &[AtomicU64] {
        let (old, next) = (self.slots(), self.current.load(Relaxed) + 1);
        let count = (old.len() * 2).max(FEWEST_SLOTS);
        let new: Box<[_]> = (0..count).map(|_| AtomicU64::new(0)).collect();
        let taken = old.iter().map(|slot| slot.load(Relaxed)).filter(|&slot| slot != 0);
        taken.for_each(|slot| place(&new, slot));
        let new = self.generations[next].get_or_init(|| new);
        self.current.store(next, Release);
        new
    }
}

fn place(slots: &[AtomicU64], slot: u64) {
    let mask = slots.len() - 1;
    let mut index = (slot >> 32) as usize & mask;
    while slots[index].load(Relaxed) != 0 {
        index = (index + 1) & mask;
    }
    slots[index].store(slot, Relaxed);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Few distinct hashes, so that slots collide and their runs wrap around.
    fn hash(item: u32) -> u32 {
        60 + item % 7
    }

    #[test]
    fn forgetting_an_item_keeps_those_that_collided_with_it() {
        let mut table = AppendTable::default();
        for item in 0..30 {
            table.find_or_add(hash(item), |&it| it == item, |_| item);
        }
        (0..30).step_by(3).for_each(|item| table.forget(hash(item), |&it| it == item));
        for item in 0..30 {
            assert_eq!(table.find(hash(item), |&it| it == item).is_some(), item % 3 != 0);
        }
    }

    #[test]
    fn threads_that_race_add_each_item_once() {
        let table = AppendTable::default();
        let add_all = || {
            for item in 0..20_000_u32 {
                table.find_or_add(item.wrapping_mul(0x9e37_79b9), |&it| it == item, |_| item);
            }
        };
        std::thread::scope(|scope| drop([scope.spawn(add_all), scope.spawn(add_all)]));
        assert_eq!(table.count(), 20_000);
    }
}
