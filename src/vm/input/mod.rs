//! A program's input: values of the shapes that its `read` statements declare.

mod causes;
mod collections;
mod constraints;
mod domain;
mod excerpt;
mod fast_path;
mod generator;
mod hints;
mod json;
mod keys;
mod paragraphs;
mod parser;
mod reader;
mod sampler;
mod scalars;
mod stream;
mod survey;
mod validator;
mod writer;

use std::io::Read;
use std::ops::Range;

use sim_ir::layout::{Form, LayoutId, Layouts, Slot};
use sim_ir::shape::{ReadPlan, TextPiece};
use sim_source::Span;
use sim_source::diagnostic::{Diagnostic, InputExcerpt};
use smallvec::SmallVec;

pub(crate) use self::domain::Arguments;
pub(crate) use self::fast_path::FastPath;
use self::generator::Generator;
use self::reader::Reader;
pub use self::survey::{Reach, Survey};
use self::validator::Validator;
use super::Fault;
use super::choices::Choices;
use super::heap::{Heap, Value};
use super::output::Output;

/// The code of the fault with which generation gives up on an input.
pub const GIVEN_UP: &str = "generate::stuck";
/// How that fault's message starts, if the reason is the input's length.
pub const TOO_LONG: &str = "the input grew past";
/// No generated input is longer.
pub const MAX_GENERATED_BYTES: usize = 64 << 20;

pub struct Input<'io> {
    reader: Reader<'io>,
    /// With one, the reader is empty, so its fast path gives nothing.
    substitute: Option<Substitute<'io>>,
}

/// What answers each `read` in place of the ordinary reader.
enum Substitute<'io> {
    Generator(Box<Generator>),
    Validator(Box<Validator<'io>>),
}

/// The other parts of a run that reading touches.
pub(crate) struct ReadContext<'a, 'io> {
    pub heap: &'a mut Heap,
    /// Flushed before any wait for input.
    pub output: &'a mut Output<'io>,
}

/// An offset in the input that [`Input::rewind`] can return to.
#[derive(Clone, Debug, Default)]
pub struct Checkpoint {
    offset: usize,
    item: Range<usize>,
}

#[derive(Default)]
struct Warnings {
    pending: Vec<Diagnostic>,
    saw_leading_zero: bool,
}

impl<'io> Input<'io> {
    /// `interactive` says that a person types the input.
    pub fn from_reader(name: String, reader: Box<dyn Read + 'io>, interactive: bool) -> Self {
        Self { reader: Reader::new(name, reader, interactive), substitute: None }
    }

    /// Input that is drawn from the shapes that ask for it. An input fault discards it.
    pub fn generated(choices: Choices) -> Self {
        Self::from_substitute(Substitute::Generator(Box::new(Generator::new(choices))))
    }

    /// Input that must be laid out exactly as generated input is. Call [`Self::check_end`] after
    /// the run. The error is about its encoding.
    pub fn strict(name: String, bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        Ok(Self::from_substitute(Substitute::Validator(Box::new(Validator::new(name, bytes)?))))
    }

    fn from_substitute(substitute: Substitute<'io>) -> Self {
        let empty = Self::from_reader(String::new(), Box::new(std::io::empty()), false);
        Self { substitute: Some(substitute), ..empty }
    }

    /// Notes the ranges that its numbers reach, which makes reading slower.
    pub fn surveyed(mut self) -> Self {
        self.text_reader().survey = Some(Survey::default());
        self
    }

    pub fn take_survey(&mut self) -> Survey {
        self.text_reader().survey.take().unwrap_or_default()
    }

    fn text_reader(&mut self) -> &mut Reader<'io> {
        match &mut self.substitute {
            Some(Substitute::Validator(validator)) => &mut validator.reader,
            _ => &mut self.reader,
        }
    }

    /// Strict input must have been read to its end, and end in one line end.
    pub fn check_end(&mut self) -> Result<(), Diagnostic> {
        match &mut self.substitute {
            Some(Substitute::Validator(validator)) => validator.finish(),
            _ => Ok(()),
        }
    }

    /// The text that was generated, and the choices behind it.
    pub fn take_generated(&mut self) -> Option<(String, Choices)> {
        let Substitute::Generator(generator) = self.substitute.take()? else { return None };
        Some((generator.writer.finish(), generator.choices))
    }

    /// Before interactive input waits, `prompt` gets a line, without its end, on what to type.
    pub fn with_prompt(mut self, prompt: impl FnMut(&str) + 'io) -> Self {
        self.reader.stream.prompt = Box::new(prompt);
        self
    }

    /// Puts another reader in front of the one it has, before anything is read.
    pub fn through(
        mut self,
        wrap: impl FnOnce(&str, Box<dyn Read + 'io>) -> Box<dyn Read + 'io>,
    ) -> Self {
        let stream = &mut self.reader.stream;
        let reader = std::mem::replace(&mut stream.reader, Box::new(std::io::empty()));
        stream.reader = wrap(&stream.name, reader);
        self
    }

    /// Reads an item that is one plain token, if this one is.
    #[inline(always)]
    pub(crate) fn read_plain(&mut self, plan: &ReadPlan, arguments: Arguments) -> Option<Slot> {
        self.read_by(&FastPath::of(&plan.shape.kind, arguments)?)
    }

    #[inline(always)]
    pub(crate) fn read_by(&mut self, fast_path: &FastPath) -> Option<Slot> {
        self.reader.read_by(fast_path)
    }

    /// Reads one item into `result`, which owns the collections in it.
    #[inline]
    pub(crate) fn read(
        &mut self,
        plan: &ReadPlan,
        arguments: Arguments,
        result: &mut [Slot],
        mut context: ReadContext<'_, 'io>,
    ) -> Result<(), Fault> {
        if let Some(value) = self.read_plain(plan, arguments) {
            result[0] = value;
            return Ok(());
        }
        let mut value = Value::new(context.heap);
        match &mut self.substitute {
            Some(Substitute::Generator(generator)) => {
                generator.read(plan, arguments, &mut value, context.heap)?
            }
            Some(Substitute::Validator(validator)) => {
                validator.read(plan, arguments, &mut value, &mut context)?
            }
            None => self.reader.read(plan, arguments, &mut value, &mut context)?,
        }
        result.copy_from_slice(value.slots_as(context.heap, plan.layout));
        Ok(())
    }

    /// The condition on the last item is false. `Ok` asks for the item to be read again.
    pub(crate) fn reject(&mut self, plan: &ReadPlan, condition: Span) -> Result<(), Fault> {
        match &mut self.substitute {
            Some(Substitute::Generator(generator)) => generator.reject(plan, condition),
            Some(Substitute::Validator(validator)) => {
                Err(validator.reader.rejection(plan, condition))
            }
            None => Err(self.reader.rejection(plan, condition)),
        }
    }

    /// Whether only white space is left.
    pub(crate) fn at_end(&mut self, mut context: ReadContext) -> Result<bool, Fault> {
        match &mut self.substitute {
            Some(Substitute::Generator(generator)) => Ok(generator.at_end()),
            Some(Substitute::Validator(validator)) => validator.reader.at_end(&mut context),
            None => self.reader.at_end(&mut context),
        }
    }

    pub(crate) fn last_item(&self) -> Option<InputExcerpt> {
        match &self.substitute {
            Some(Substitute::Validator(validator)) => validator.reader.stream.item_excerpt(),
            _ => self.reader.stream.item_excerpt(),
        }
    }

    /// Flushes the output of a program that has reached its end, and warns of input left over.
    pub(crate) fn finish(&mut self, mut context: ReadContext) -> Result<(), Fault> {
        context.output.flush()?;
        self.reader.finish(&mut context);
        Ok(())
    }

    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.reader.warnings.pending)
    }

    /// All input from the first checkpoint on stays in memory.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.reader.checkpoint()
    }

    pub fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.reader.rewind(checkpoint);
    }

    /// The text that has been read since a checkpoint.
    pub fn text_since(&self, checkpoint: &Checkpoint) -> &str {
        self.reader.stream.text_from(checkpoint.offset)
    }

    /// Forgets what was typed but not read, and any end of input, so that the next read asks anew.
    pub fn discard_unread(&mut self) {
        self.reader.stream.discard_unread();
    }
}

/// The layout of a part of a tuple or struct.
fn part_layout(layouts: &Layouts, whole: LayoutId, index: usize) -> LayoutId {
    match &layouts[whole].form {
        Form::Tuple(parts) | Form::Struct { fields: parts, .. } => parts[index],
        _ => whole,
    }
}

/// The layout of a shape inside a text shape, and the character that follows it.
struct TextPart {
    layout: LayoutId,
    stop: Option<char>,
}

/// A part for each piece; that of a literal means nothing.
fn text_parts(
    layouts: &Layouts,
    pieces: &[TextPiece],
    whole: LayoutId,
) -> SmallVec<[TextPart; 10]> {
    let is_shape = |piece: &&TextPiece| matches!(piece, TextPiece::Shape(_));
    let is_tuple = pieces.iter().filter(is_shape).count() > 1;
    let mut shapes = 0;
    let parts = pieces.iter().enumerate().map(|(index, piece)| {
        let layout = if is_tuple && is_shape(&piece) {
            shapes += 1;
            part_layout(layouts, whole, shapes - 1)
        } else {
            whole
        };
        TextPart { layout, stop: stop_after(pieces, index) }
    });
    parts.collect()
}

/// The character of a text shape that follows this piece.
fn stop_after(pieces: &[TextPiece], index: usize) -> Option<char> {
    match pieces.get(index + 1) {
        Some(TextPiece::Literal(text)) => text.chars().next(),
        _ => None,
    }
}
