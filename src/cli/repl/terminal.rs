//! Reads what a person types or pastes.

use std::io::{self, IsTerminal};

use rustyline::config::{Behavior, ColorMode, CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Editor, Event, EventHandler};
use sim_compiler::check::Checker;

use super::helper::EditorHelper;
use super::history::HistoryFile;
use super::paste::{self, PasteCollector};
use super::plain::{self, PlainReader};
use crate::cli::console::{Console, Exit};
use crate::cli::interrupts::ctrl_c;

const HISTORY_ENTRIES: usize = 1000;

pub(super) struct Terminal {
    editor: Editor<EditorHelper, FileHistory>,
    /// Reads in the editor's place, on a terminal that allows no editing.
    plain: Option<PlainReader>,
    paste: PasteCollector,
    history: Option<HistoryFile>,
    console: Console,
}

pub(super) enum Typed {
    /// One line or a whole paste, without the last line end.
    Lines(String),
    /// A line or a paste that is not UTF-8. All of it has been dropped.
    NotText,
    CtrlC,
    End,
}

impl Terminal {
    pub fn open(console: Console) -> Result<Self, Exit> {
        let mut editor = Self::editor(console)
            .map_err(|error| super::unreadable(&io::Error::other(error), console))?;
        let paste = PasteCollector::default();
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(paste.clone())));
        let history = HistoryFile::load(editor.history_mut(), console);
        let plain = plain::is_needed().then(PlainReader::default);
        Ok(Self { editor, plain, paste, history, console })
    }

    fn editor(console: Console) -> rustyline::Result<Editor<EditorHelper, FileHistory>> {
        let config = Config::builder()
            .max_history_size(HISTORY_ENTRIES)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .completion_prompt_limit(200)
            .color_mode(if console.colors(&io::stdin()) {
                ColorMode::Forced
            } else {
                ColorMode::Disabled
            })
            // Prompts stay out of results that are sent elsewhere.
            .behavior(if io::stdout().is_terminal() {
                Behavior::Stdio
            } else {
                Behavior::PreferTerm
            });
        Editor::with_config(config.build())
    }

    /// The start of an entry, or more of the one whose lines so far are `pending`.
    pub fn entry_lines(&mut self, checker: &Checker, pending: &str) -> io::Result<Typed> {
        // An earlier Ctrl-C has been dealt with.
        ctrl_c().clear();
        self.editor.set_helper(Some(EditorHelper {
            checker: checker.clone(),
            pending: pending.to_owned(),
        }));
        self.lines(if pending.is_empty() { "sim> " } else { "...> " })
    }

    pub fn input_lines(&mut self) -> io::Result<Typed> {
        self.editor.set_helper(None);
        self.lines("input> ")
    }

    fn lines(&mut self, prompt: &str) -> io::Result<Typed> {
        let line = match &mut self.plain {
            Some(plain) => plain.readline(prompt, self.console),
            None => self.editor.readline(prompt),
        };
        let typed = match line {
            Ok(lines) => Typed::Lines(lines),
            Err(ReadlineError::Interrupted) => Typed::CtrlC,
            Err(ReadlineError::Eof) => return Ok(Typed::End),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Typed::NotText
            }
            Err(error) => return Err(io::Error::other(error)),
        };
        // The tail of a paste must not run without its head.
        if self.paste.abandon() || matches!(typed, Typed::NotText) {
            paste::discard_rest()?;
        }
        Ok(typed)
    }

    /// Adds an entry to the history at once, so that it outlasts a session that is killed.
    pub fn remember(&mut self, entry: &str) {
        _ = self.editor.add_history_entry(entry);
        if let Some(file) = &mut self.history {
            file.append(self.editor.history_mut());
        }
    }
}
