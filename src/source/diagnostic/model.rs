//! What a diagnostic holds, apart from any way of showing it.

use crate::Span;

/// How many independent errors are reported together.
pub const MAX_ERRORS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stable, and of the form `stage::kind`; it is shown after `sim::`.
    pub code: &'static str,
    pub message: String,
    /// Locations in the program. The first is the primary one.
    pub labels: Vec<Label>,
    /// Where the program's input is wrong, if it is.
    pub input: Option<Box<InputExcerpt>>,
    /// Lines of context, such as the calls that led here.
    pub notes: Vec<String>,
    pub help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A piece of one input line. Input is streamed, so a diagnostic carries what it shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputExcerpt {
    pub name: String,
    /// Where the marked text starts; both count from 1.
    pub line: usize,
    pub column: usize,
    /// The line around the marked text, already shortened.
    pub text: String,
    /// The marked bytes of `text`; may be empty, as at the end of the input.
    pub marked: std::ops::Range<usize>,
    pub label: String,
}

impl Diagnostic {
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            labels: Vec::new(),
            input: None,
            notes: Vec::new(),
            help: None,
        }
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.help = help.or(self.help);
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
