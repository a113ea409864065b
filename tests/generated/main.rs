//! Generated programs must do the same however they are compiled and run, and leak nothing.
//!
//! `SIM_PROGRAMS` says how many to try and `SIM_FIRST_SEED` where to start. With `--nocapture`,
//! each seed is printed before it runs, which finds one that ends the process.

mod costs;
mod generator;
mod types;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use sim_compiler::lower::Options;
use sim_compiler::{ValidProgram, validate};
use sim_ir::Executable;
use sim_source::Sources;
use sim_syntax as syntax;
use sim_vm::Setup;
use sim_vm::engine::{Engine, Machine};
use sim_vm::input::Input;
use sim_vm::interrupt::{Interrupt, Reason};
use sim_vm::output::Output;

use self::generator::{INPUT, Sample};

/// A few programs multiply their data in every round. The first run of each has tight limits, and
/// one that passes them is left out; the other runs are only limited so that a fault cannot hang.
#[derive(Clone, Copy)]
struct Limits {
    memory_mib: u64,
    output_bytes: usize,
    seconds: u64,
}

const TIGHT: Limits = Limits { memory_mib: 1, output_bytes: 1 << 16, seconds: 2 };
const LOOSE: Limits = Limits { memory_mib: 256, output_bytes: 1 << 24, seconds: 120 };

/// Most loops are short, so most runs hand over to compiled code far sooner than usual.
const TIERED: [Engine; 4] = [Engine::After(1), Engine::After(2), Engine::After(3), Engine::Auto];

fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 20, 256 << 20, work)
}

#[derive(Debug, PartialEq, Eq)]
struct Outcome {
    output: String,
    exit_code: u8,
    error: String,
    leaked: usize,
}

struct Subject {
    sources: Sources,
    analysis: ValidProgram,
}

impl Subject {
    fn new(text: &str) -> Result<Self, String> {
        let mut sources = Sources::default();
        let id = syntax::load(&mut sources, "sample.sim", text.as_bytes()).unwrap();
        match validate(&sources, id) {
            Ok(analysis) => Ok(Self { sources, analysis }),
            Err(errors) => Err(errors[0].render(&sources, false)),
        }
    }

    fn unoptimised(&self) -> Executable {
        self.analysis.to_ir(Options { is_unoptimised: true, ..Options::default() })
    }

    /// With no plan either: no function is inlined, and no name looked through.
    fn as_written(&self) -> Executable {
        self.analysis.to_ir(Options { trace: true, is_unoptimised: true, ..Options::default() })
    }

    /// Both engines run what the lowering gives, so only this can show a fault in its shortcuts.
    fn without_shortcuts(&self) -> Executable {
        self.analysis.to_ir(Options {
            without_shortcuts: true,
            is_unoptimised: true,
            ..Options::default()
        })
    }

    fn optimised(&self) -> Executable {
        self.analysis.to_ir(Options::default())
    }

    /// Also gives how often a write had to copy.
    fn run(&self, machine: &mut Machine, limits: Limits) -> (Outcome, usize) {
        let interrupt = Interrupt::default();
        let (running, ended) = channel::<()>();
        let input = Input::from_reader("input".to_owned(), Box::new(INPUT.as_bytes()), false);
        let setup = Setup {
            memory_mib: limits.memory_mib,
            interrupt: interrupt.clone(),
            ..Setup::new(input, Output::captured(limits.output_bytes))
        };
        std::thread::spawn(move || {
            let waited = ended.recv_timeout(Duration::from_secs(limits.seconds));
            if waited == Err(RecvTimeoutError::Timeout) {
                interrupt.raise(Reason::TimeLimit);
            }
        });
        let mut finished = machine.run(setup);
        drop(running);
        let (exit_code, error) = finished.outcome.err().map_or((0, String::new()), |failure| {
            (
                failure.cause.exit_code(),
                failure.diagnostic(&self.sources).render(&self.sources, false),
            )
        });
        let output = finished.output.take_captured();
        (Outcome { output, exit_code, error, leaked: finished.leaked }, finished.copies)
    }

    fn interpret(&self, program: Executable, limits: Limits) -> Outcome {
        self.run(&mut Machine::new(program, Engine::Interpreter), limits).0
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Verdict {
    Finished,
    /// With the same error everywhere.
    Failed,
    TooLarge,
    Rejected(String),
    /// Who differed, and how.
    Differs(&'static str, String),
}

fn compare(sample: &Sample, tiered: Engine) -> Result<Verdict, Verdict> {
    let refused = |error: String| match error.starts_with("sim::limit::type") {
        true => Verdict::TooLarge,
        false => Verdict::Rejected(error),
    };
    let subject = Subject::new(&sample.plain()).map_err(refused)?;
    let expected = subject.interpret(subject.unoptimised(), TIGHT);
    if ["sim::limit", "sim::io::write"].iter().any(|code| expected.error.starts_with(code)) {
        return Ok(Verdict::TooLarge);
    }
    let judge = |who, agrees: bool, found: &Outcome| match agrees && found.leaked == 0 {
        true => Ok(()),
        false => Err(Verdict::Differs(who, format!("{found:#?}\ninstead of {expected:#?}"))),
    };
    judge("the unoptimised program", true, &expected)?;
    // Where two items of a chain of lists would fail, either may be the one that is reported.
    let found = subject.interpret(subject.as_written(), LOOSE);
    let agrees = (&found.output, found.exit_code) == (&expected.output, expected.exit_code);
    judge("the program as written", agrees, &found)?;
    let optimised = subject.optimised();
    for (who, engine) in
        [("the optimiser", Engine::Interpreter), ("native", Engine::Native), ("auto", tiered)]
    {
        let found = subject.run(&mut Machine::new(optimised.clone(), engine), LOOSE).0;
        judge(who, found == expected, &found)?;
    }
    let copying = Subject::new(&sample.with_copies()).map_err(refused)?;
    for (who, found) in [
        ("the build without shortcuts", subject.interpret(subject.without_shortcuts(), TIGHT)),
        ("the version with copies", copying.interpret(copying.as_written(), TIGHT)),
    ] {
        // Built lists raise the errors of items that the plain version may never reach.
        let agrees = match found.exit_code {
            0 => found == expected,
            _ => expected.output.starts_with(&found.output),
        };
        judge(who, agrees, &found)?;
    }
    Ok(if expected.exit_code == 0 { Verdict::Finished } else { Verdict::Failed })
}

fn verdict(sample: &Sample, tiered: Engine) -> Verdict {
    let verdict =
        catch_unwind(AssertUnwindSafe(|| compare(sample, tiered).unwrap_or_else(|it| it)));
    verdict.unwrap_or(Verdict::Differs("a panic", String::new()))
}

/// Drops runs of lines for as long as the same party differs.
fn shrunk(sample: &Sample, tiered: Engine, culprit: &str) -> Sample {
    let mut lines: Vec<&str> = sample.0.lines().collect();
    for length in [8, 5, 3, 2, 1, 4, 3, 2, 1] {
        for start in (0..lines.len()).rev() {
            let Some(after) = lines.get(start + length..) else { continue };
            let fewer = [&lines[..start], after].concat();
            let found = verdict(&Sample(fewer.join("\n")), tiered);
            if matches!(found, Verdict::Differs(who, _) if who == culprit) {
                lines = fewer;
            }
        }
    }
    Sample(lines.join("\n"))
}

#[test]
fn generated_programs_do_the_same_everywhere() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let first = setting("SIM_FIRST_SEED", 0);
    let count = setting("SIM_PROGRAMS", 100);
    let mut finished = 0;
    let mut failed = 0;
    let mut wrong = Vec::new();
    with_deep_stack(|| {
        for seed in first..first + count {
            println!("seed {seed}");
            let sample = Sample::new(seed);
            let tiered = TIERED[(seed % 4) as usize];
            match verdict(&sample, tiered) {
                Verdict::Finished => finished += 1,
                Verdict::Failed => failed += 1,
                Verdict::TooLarge => {}
                Verdict::Rejected(error) => {
                    println!("seed {seed} is rejected:\n{error}");
                    wrong.push(seed);
                }
                Verdict::Differs(who, how) => {
                    println!("on seed {seed}, {who} differs: {how}");
                    if wrong.is_empty() {
                        let small = shrunk(&sample, tiered, who);
                        println!("so does this:\n{}\n{:?}", small.plain(), verdict(&small, tiered));
                    }
                    wrong.push(seed);
                }
            }
        }
    });
    println!("of {count} programs, {finished} finished and {failed} stopped with an error");
    assert!(wrong.is_empty(), "wrong seeds, on the input {INPUT:?}: {wrong:?}");
    assert!(count < 100 || finished > count / 2 && failed > 0, "the forms are out of balance");
}
