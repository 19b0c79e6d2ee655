enum Tree<T> {
    Leaf,
    Fork(Box<Tree<T>>, T, Box<Tree<T>>),
}

impl<T: Ord> Tree<T> {
    fn insert(&mut self, new: T) {
        match self {
            Tree::Leaf => *self = Tree::Fork(Box::new(Tree::Leaf), new, Box::new(Tree::Leaf)),
            Tree::Fork(left, old, _) if new < *old => left.insert(new),
            Tree::Fork(_, _, right) => right.insert(new),
        }
    }

    fn height(&self) -> u32 {
        match self {
            Tree::Leaf => 0,
            Tree::Fork(left, _, right) => 1 + left.height().max(right.height()),
        }
    }
}

pub fn main() {
    let mut tree = Tree::Leaf;
    for n in 0..7u32 {
        tree.insert(n * 3 % 7);
    }
    assert!(tree.height() == 5);
}
