//! Input that comes from a file, a pipe or a terminal.

use std::io::Read;

use sim_ir::layout::Slot;
use sim_ir::shape::{ReadPlan, ShapeKind};
use sim_source::Span;
use sim_source::diagnostic::Diagnostic;
use sim_source::text::is_space;

use super::constraints::Sightings;
use super::domain::Arguments;
use super::fast_path::FastPath;
use super::hints::suggest_shape;
use super::parser::{Notation, Parser};
use super::scalars::quoted;
use super::stream::Stream;
use super::{Checkpoint, ReadContext, Survey, Warnings};
use crate::Fault;
use crate::heap::Value;

const END_KEYS: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
/// The search for left-over input gives up after this much white space, which may never end.
const LEFT_OVER_CHARS: usize = 1 << 20;

pub(super) struct Reader<'io> {
    pub stream: Stream<'io>,
    pub warnings: Warnings,
    /// With one, no fast path is taken.
    pub survey: Option<Survey>,
    interactive: bool,
    told_how_to_end: bool,
}

impl<'io> Reader<'io> {
    pub fn new(name: String, reader: Box<dyn Read + 'io>, interactive: bool) -> Self {
        let stream = Stream::new(name, reader);
        Self {
            stream,
            warnings: Warnings::default(),
            survey: None,
            interactive,
            told_how_to_end: false,
        }
    }

    /// Reads an item that is one plain token, if this one is.
    #[inline(always)]
    pub fn read_by(&mut self, fast_path: &FastPath) -> Option<Slot> {
        if self.survey.is_some() {
            return None;
        }
        let (value, taken) = fast_path.scan(self.stream.arrived(), true)?;
        self.stream.item = self.stream.offset()..self.stream.offset() + taken;
        self.stream.advance(taken);
        Some(value)
    }

    #[inline(never)]
    pub fn read(
        &mut self,
        plan: &ReadPlan,
        arguments: Arguments,
        result: &mut Value,
        context: &mut ReadContext<'_, 'io>,
    ) -> Result<(), Fault> {
        if self.interactive {
            let needs_end = matches!(plan.shape.kind, ShapeKind::List { count: None, .. });
            self.ask(format!("`{}`: {}", plan.name, arguments.describe(&plan.shape)), needs_end);
        }
        self.stream.item = self.stream.offset()..usize::MAX;
        let mut parser = Parser {
            stream: &mut self.stream,
            context,
            warnings: &mut self.warnings,
            survey: self.survey.as_mut(),
            plan,
            arguments,
            one_line: false,
            in_text: false,
            in_paragraph: false,
            stop: None,
            notation: Notation::Plain,
            sightings: Sightings::default(),
        };
        let mut outcome = parser.value(&plan.shape, plan.layout, result);
        self.stream.item.end = self.stream.offset();
        if let Err(Fault::Input(error)) = &mut outcome {
            suggest_shape(error, &plan.shape, &self.stream);
        }
        self.told_how_to_end |= self.stream.question.take().is_none();
        outcome
    }

    pub fn rejection(&self, plan: &ReadPlan, condition: Span) -> Fault {
        let mut input = self.stream.item_excerpt().map(Box::new);
        let mut message = format!("`{}` does not meet its condition", plan.name);
        if let Some(input) = &mut input {
            input.label = format!("read as `{}`", plan.name);
            let is_collection = matches!(
                plan.shape.kind,
                ShapeKind::List { .. }
                    | ShapeKind::Grid { .. }
                    | ShapeKind::Picture
                    | ShapeKind::Paragraph(_)
                    | ShapeKind::Json(_)
            );
            if !is_collection && !input.marked.is_empty() {
                let found = quoted(&input.text[input.marked.clone()]);
                message = format!("{found} does not meet the condition on `{}`", plan.name);
            }
        }
        let error =
            Diagnostic::error("input::condition", message).label(condition, "this is false");
        Fault::Input(Box::new(Diagnostic { input, ..error }))
    }

    pub fn at_end(&mut self, context: &mut ReadContext) -> Result<bool, Fault> {
        if self.interactive {
            self.ask("more input".to_owned(), true);
        }
        self.stream.is_spent(context)
    }

    fn ask(&mut self, wanted: String, needs_end: bool) {
        self.stream.question = Some(if needs_end || !self.told_how_to_end {
            format!("type {wanted} ({END_KEYS} ends the input)")
        } else {
            format!("type {wanted}")
        });
    }

    pub fn finish(&mut self, context: &mut ReadContext) {
        // A program that never reads must not wait for a pipe that it merely inherited.
        if self.interactive || self.stream.is_untouched() {
            return;
        }
        for _ in 0..LEFT_OVER_CHARS {
            match self.stream.peek(context) {
                Ok(Some(ch)) if is_space(ch) => self.stream.advance(ch.len_utf8()),
                Ok(Some(_)) | Err(Fault::Input(_)) => return self.warn_of_left_over(context),
                // The program's work is done, so nothing that happens to its input can fail it.
                Ok(None) | Err(_) => return,
            }
        }
    }

    fn warn_of_left_over(&mut self, context: &mut ReadContext) {
        let (_, offsets) = self.stream.word_at(self.stream.offset(), context);
        let input = Some(Box::new(self.stream.excerpt(offsets, "never read, from here on")));
        let warning =
            Diagnostic::warning("input::left_over", "the program ended with input left over").help(
                "check the sizes and counts in the input, and that the program reads all of it",
            );
        self.warnings.pending.push(Diagnostic { input, ..warning });
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        self.stream.pin();
        Checkpoint { offset: self.stream.offset(), item: self.stream.item.clone() }
    }

    pub fn rewind(&mut self, checkpoint: &Checkpoint) {
        self.stream.return_to(checkpoint.offset);
        self.stream.item = checkpoint.item.clone();
    }
}
