//! The random choices of the generators.

use fastrand::Rng;

pub struct Dice {
    rng: Rng,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        let rng = Rng::with_seed(seed);
        Dice { rng }
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// Draws a `u32`, so that a seed gives the same program whatever the width of `usize`.
    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.u32(..bound as u32) as usize
    }

    /// Usually one.
    pub fn few(&mut self) -> usize {
        [1, 1, 1, 1, 1, 2, 2, 3][self.below(8)]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 1..items.len() {
            items.swap(index, self.below(index + 1));
        }
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len())].clone())
    }

    /// One of the items, each as likely as its weight says.
    pub fn weighted<T: Copy>(&mut self, items: &[(T, usize)]) -> T {
        let mut left = self.below(items.iter().map(|(_, weight)| weight).sum());
        for &(item, weight) in items {
            if left < weight {
                return item;
            }
            left -= weight;
        }
        unreachable!("the draw is less than the sum")
    }
}
