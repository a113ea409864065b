//! The one source of randomness in a run.

#[derive(Clone, Debug)]
pub(crate) struct Choices {
    random: fastrand::Rng,
}

impl Choices {
    pub fn seeded(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed) }
    }

    /// A number from 0 to `last`, both included.
    pub fn pick(&mut self, last: u64) -> u64 {
        self.random.u64(0..=last)
    }
}
