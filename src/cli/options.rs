//! The options of every command that runs a program.

use std::time::Duration;

use crate::engine::Engine;
use crate::runtime::DEFAULT_MEMORY_MIB;

#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct RunOptions {
    /// The seed of `random` and `shuffle`
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Stop a run after this long [default: 10 in `test` and `stress`, else never]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Stop a run that needs more memory than this
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_MEMORY_MIB, value_parser = clap::value_parser!(u64).range(1..))]
    pub max_memory: u64,
    /// How to run the program
    #[arg(long, value_enum, default_value_t)]
    pub engine: Engine,
}

/// Adding more than this to a clock could overflow, and nobody would see the difference.
const LONGEST_SECONDS: f64 = 1e9;

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && seconds.is_finite());
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(LONGEST_SECONDS)))
        .ok_or("expected a number above 0, such as 2 or 0.5")
}
