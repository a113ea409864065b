//! Every input that `sim gen` makes for a bundled puzzle keeps all of that puzzle's promises.

mod lines;
mod rules;

use std::collections::BTreeSet;

use assert_cmd::cargo::cargo_bin_cmd;

use self::lines::Lines;

/// The standard output of a command that must succeed without a warning.
fn sim(arguments: &[&str], input: &str) -> String {
    let run =
        cargo_bin_cmd!("sim").args(arguments).write_stdin(input).assert().success().stderr("");
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

fn generate(name: &str, seed: u32, options: &[&str], rules: fn(&mut Lines)) -> String {
    let seed = seed.to_string();
    let arguments = [&["gen", name, "--seed", &seed], options].concat();
    println!("sim {}", arguments.join(" "));
    let input = sim(&arguments, "");
    Lines::check(&input, rules);
    input
}

fn check(name: &str, rules: fn(&mut Lines)) {
    let answer = |seed| sim(&["run", name], &generate(name, seed, &[], rules));
    let answers: BTreeSet<_> = (1..=50).map(answer).collect();
    assert!(answers.len() >= 5, "the answers hardly vary: {answers:?}");
    for seed in 1..=3 {
        for size in ["0", "1000000"] {
            generate(name, seed, &["--size", size], rules);
        }
    }
}

macro_rules! puzzles {
    ($($name:ident)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(#[test]
        fn $name() {
            check(&stringify!($name).replace('_', "-"), rules::$name);
        })*
    };
}

puzzles! {
    array_ops baby_shark blizzard block_groups cameras conveyor cubing diagonal_rotation dice_1
    dice_2 discs dust fireballs firestorm gears gears_2 laboratory layer_rotation marbles population
    rain_clouds rotation_order slide_2048 snake stickers teen_shark tornado vacuum
}

#[test]
fn every_bundled_program_has_its_rules_here() {
    let list = sim(&["list"], "").replace('-', "_");
    let bundled: BTreeSet<_> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(bundled, NAMES.iter().copied().collect());
}
