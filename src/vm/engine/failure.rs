//! Words for a run that has stopped early.

use std::io::ErrorKind;

use sim_ir::layout::Slot;
use sim_ir::site::{Fragment, Problem, Site};
use sim_ir::{Operator, Program};
use sim_source::diagnostic::{Diagnostic, counted, shorten};
use sim_source::{Sources, Span};

use super::Stop;
use crate::heap::MAX_HEAP_BYTES;
use crate::interrupt::Reason;

use crate::{Fault, Runtime};

/// How many lines list the calls in progress, and how long a cycle of calls is still collapsed.
const MAX_CALL_LINES: usize = 12;
const MAX_CYCLE: usize = 4;
pub(super) const MAX_CLAIM_CHARS: usize = 200;

#[derive(Debug)]
pub struct Failure {
    pub cause: Cause,
    diagnostic: Diagnostic,
    calls: Vec<CallLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Also too many calls, too much code, or a failed write.
    Program,
    Input,
    UnreadableInput,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    CtrlC,
    /// Whoever reads the output wants no more of it, which is no error.
    ClosedOutput,
}

impl Cause {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::ClosedOutput => 0,
            Self::Program | Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit => 1,
            Self::UnreadableInput => 2,
            Self::Input => 4,
            Self::CtrlC => 130,
        }
    }
}

#[derive(Debug)]
enum CallLine {
    Call(String, Span),
    Note(String),
}

impl Failure {
    /// With the calls that led to it.
    pub fn diagnostic(&self, sources: &Sources) -> Diagnostic {
        self.calls.iter().fold(self.diagnostic.clone(), |diagnostic, line| match line {
            CallLine::Call(name, span) => {
                diagnostic.note(format!("in `{name}`, called at {}", sources.location(*span)))
            }
            CallLine::Note(note) => diagnostic.note(note.clone()),
        })
    }

    pub fn of(fault: Fault, memory_mib: u64) -> Self {
        let (cause, diagnostic) = match fault {
            Fault::Program(diagnostic) => (Cause::Program, *diagnostic),
            Fault::Input(diagnostic) => (Cause::Input, *diagnostic),
            Fault::OutOfMemory => {
                let limit = memory_mib.min(MAX_HEAP_BYTES >> 20);
                let error = Diagnostic::error(
                    "limit::memory",
                    format!("this needs more memory than the limit of {limit} MiB"),
                );
                (Cause::MemoryLimit, error.help("check the sizes; a `for` can walk a range or `permutations` without storing it, and `--max-memory` sets the limit"))
            }
            Fault::OutputLimit(bytes) => {
                let message =
                    format!("cannot write the output: the output is longer than {bytes} bytes");
                (Cause::OutputLimit, Diagnostic::error("io::write", message))
            }
            Fault::TooManyCalls => {
                let error = Diagnostic::error(
                    "limit::calls",
                    "the recursion is deeper than the limit of 2,000,000 calls",
                );
                (Cause::Program, error.help("check that the function has a base case, and that every call gets closer to it"))
            }
            Fault::Interrupted(Reason::TimeLimit) => {
                (Cause::TimeLimit, Diagnostic::error("limit::time", "the time limit has run out"))
            }
            Fault::Interrupted(Reason::CtrlC) | Fault::Exit => {
                (Cause::CtrlC, Diagnostic::error("run::interrupted", "stopped by Ctrl-C"))
            }
            Fault::ReadFailed(error) => (
                Cause::UnreadableInput,
                Diagnostic::error("io::read", format!("cannot read the input: {error}")),
            ),
            Fault::WriteFailed(error) => {
                let cause = if error.kind() == ErrorKind::BrokenPipe {
                    Cause::ClosedOutput
                } else {
                    Cause::Program
                };
                (cause, Diagnostic::error("io::write", format!("cannot write the output: {error}")))
            }
        };
        Self { cause, diagnostic, calls: Vec::new() }
    }

    /// `texts` are the values that the site's message shows.
    pub(super) fn at(stop: Stop, texts: &[String], program: &Program, runtime: &Runtime) -> Self {
        let site = program.sites.get(stop.site as usize);
        let fault =
            stop.fault.or_else(|| site.map(|site| explain(site, &stop.values, texts, runtime)));
        let fault = match (fault, runtime.heap.interrupt.reason()) {
            // The interrupt has ended the write, or the reader of the pipe.
            (Some(Fault::WriteFailed(_)), Some(reason)) => Fault::Interrupted(reason),
            (fault, _) => fault.unwrap_or(Fault::OutOfMemory),
        };
        let mut failure = Self::of(fault, runtime.memory_mib);
        let Some(site) = site else { return failure };
        if failure.diagnostic.labels.is_empty() {
            let is_interrupt = matches!(failure.cause, Cause::TimeLimit | Cause::CtrlC);
            failure.diagnostic = failure
                .diagnostic
                .label(site.span, if is_interrupt { "this was running" } else { "here" });
        }
        let callers = stop.calls.iter().map(|&id| &program.sites[id as usize]).flat_map(|site| {
            let call = if let Problem::Call(name) = &site.problem {
                Some((&name[..], site.span))
            } else {
                None
            };
            call.into_iter().chain(inlined_calls(site))
        });
        failure.calls = collapsed(inlined_calls(site).chain(callers));
        failure
    }
}

fn inlined_calls(site: &Site) -> impl Iterator<Item = (&str, Span)> + Clone {
    let calls = std::iter::successors(site.inlined.as_deref(), |call| call.outer.as_deref());
    calls.map(|call| (call.name.as_str(), call.span))
}

/// Never collects the calls: there may be millions, and no memory left.
fn collapsed<'a>(mut calls: impl Iterator<Item = (&'a str, Span)> + Clone) -> Vec<CallLine> {
    let line = |call: (&str, Span)| CallLine::Call(call.0.to_owned(), call.1);
    let mut lines = Vec::new();
    let mut left = calls.clone().count();
    while left > 0 {
        if lines.len() >= MAX_CALL_LINES && left > 2 {
            lines.push(CallLine::Note(format!("... {} more calls", left - 1)));
            lines.extend(calls.last().map(line));
            break;
        }
        let rounds = |cycle: usize| {
            let repeated = calls.clone().zip(calls.clone().skip(cycle)).take_while(|(a, b)| a == b);
            1 + repeated.count() / cycle
        };
        let (cycle, rounds) = (1..=MAX_CYCLE)
            .map(|cycle| (cycle, rounds(cycle)))
            .find(|found| found.1 > 2)
            .unwrap_or((1, 1));
        lines.extend(calls.clone().take(cycle).map(line));
        if rounds > 1 {
            let what = if cycle == 1 {
                "the same call".to_owned()
            } else {
                format!("the same {cycle} calls")
            };
            lines.push(CallLine::Note(format!("... {what} {} more times", rounds - 1)));
        }
        calls.nth(cycle * rounds - 1);
        left -= cycle * rounds;
    }
    lines
}

fn explain(site: &Site, values: &[Slot], texts: &[String], runtime: &Runtime) -> Fault {
    let diagnostic = match (&site.problem, values) {
        (Problem::Arithmetic(operator), &[a, b]) => arithmetic(*operator, a, b),
        (Problem::Index(kind), &[index, len]) => {
            let unit = if *kind == "str" { "char" } else { "item" };
            let help = match (index, len) {
                (_, 0) => None,
                (..0, _) => Some("indexes do not count from the end: the last item is `xs.last`, and a `ring` wraps".to_owned()),
                (_, 1) => Some("its only index is 0; `?? ...` gives a value for the others".to_owned()),
                _ => Some(format!("the indexes run from 0 to {}; `?? ...` gives a value for the others", len - 1)),
            };
            Diagnostic::error("run::index", format!("index {index} is outside a {kind} of {}", counted(len, unit))).maybe_help(help)
        }
        (Problem::Axis(axis), &[index, size]) => {
            Diagnostic::error("run::index", format!("{axis} {index} is outside a grid of {}", counted(size, axis)))
                .help(format!("{axis}s count from 0; test `p in g` first, or give a value for the outside with `?? ...`"))
        }
        (Problem::Message { code, text, help }, _) => {
            let mut texts = texts.iter();
            let pieces = text.iter().filter_map(|fragment| match fragment {
                Fragment::Text(words) => Some(words),
                Fragment::Hole(_) => texts.next(),
            });
            Diagnostic::error(code, pieces.cloned().collect::<String>()).maybe_help(help.clone())
        }
        (Problem::Claim { blames_input }, _) => return claim(*blames_input, texts.first(), site.span, runtime),
        _ => Diagnostic::error("run::failed", "the program has stopped"),
    };
    Fault::Program(Box::new(diagnostic))
}

fn arithmetic(operator: Operator, a: Slot, b: Slot) -> Diagnostic {
    let sum = format!("{a} {} {b}", operator.symbol());
    match operator {
        Operator::Divide | Operator::Remainder if b == 0 => Diagnostic::error("run::division", format!("division by zero: {sum}")),
        Operator::Power if b < 0 => Diagnostic::error("run::argument", format!("the exponent is negative: {sum}")).help("there are no fractions"),
        Operator::ShiftLeft | Operator::ShiftRight if !(0..64).contains(&b) => {
            Diagnostic::error("run::argument", format!("a shift count must be from 0 to 63: {sum}"))
        }
        _ => Diagnostic::error("run::overflow", format!("overflow: {sum} does not fit in a 64-bit int"))
            .help("an int holds about 9.2 * 10 ** 18 either way; if the puzzle asks for a remainder, take it at every step"),
    }
}

fn claim(blames_input: bool, text: Option<&String>, span: Span, runtime: &Runtime) -> Fault {
    let (code, plain) = if blames_input {
        ("input::require", "the input does not meet a `require`")
    } else {
        ("run::assert", "an `assert` has failed")
    };
    let message = text
        .filter(|text| !text.is_empty())
        .map_or(plain.to_owned(), |text| shorten(text, MAX_CLAIM_CHARS));
    let mut diagnostic = Box::new(Diagnostic::error(code, message).label(span, "this is false"));
    if !blames_input {
        return Fault::Program(diagnostic);
    }
    diagnostic.input = runtime.input.last_item().map(Box::new);
    Fault::Input(diagnostic)
}
