//! Values filed under dense keys, in two flat vectors.

use std::marker::PhantomData;

use oxc_index::Idx;

pub struct Groups<K, V> {
    starts: Vec<usize>,
    values: Vec<V>,
    key: PhantomData<K>,
}

impl<K: Idx, V: Copy> Groups<K, V> {
    /// The values of each key keep their order.
    pub fn new(key_count: usize, pairs: impl DoubleEndedIterator<Item = (K, V)> + Clone) -> Self {
        let mut starts = vec![0; key_count + 1];
        pairs.clone().for_each(|(key, _)| starts[key.index()] += 1);
        (1..=key_count).for_each(|key| starts[key] += starts[key - 1]);
        let mut values: Vec<V> = pairs.clone().map(|(_, value)| value).collect();
        for (key, value) in pairs.rev() {
            starts[key.index()] -= 1;
            values[starts[key.index()]] = value;
        }
        Groups { starts, values, key: PhantomData }
    }
}

impl<K: Idx, V> std::ops::Index<K> for Groups<K, V> {
    type Output = [V];

    fn index(&self, key: K) -> &[V] {
        &self.values[self.starts[key.index()]..self.starts[key.index() + 1]]
    }
}
