//! The line editor: prompts, history, colours and completion.

use std::borrow::Cow;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::config::{Behavior, ColorMode, CompletionType, Config};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::history::FileHistory;
use rustyline::{Context, Editor};
use sim_compiler::check::Checker;
use sim_programs as bundled;
use sim_tools::repl::{self, Completion};

use crate::cli::console::{Console, Exit};

const HISTORY_ENTRIES: usize = 1000;
const INDENT: &str = "    ";

pub(super) struct Terminal {
    editor: Editor<Assistant, FileHistory>,
    history: Option<PathBuf>,
}

pub(super) enum Typed {
    /// One line or a whole paste, without the last line end.
    Lines(String),
    CtrlC,
    End,
}

impl Terminal {
    pub fn open(console: Console) -> Result<Self, Exit> {
        let editor = Self::editor(console)
            .map_err(|error| super::unreadable(&io::Error::other(error), console))?;
        let mut terminal = Self { editor, history: history_path() };
        if let Some(path) = &terminal.history {
            // There is none at first, and the REPL works without one.
            _ = terminal.editor.load_history(path);
        }
        Ok(terminal)
    }

    fn editor(console: Console) -> rustyline::Result<Editor<Assistant, FileHistory>> {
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
        self.editor
            .set_helper(Some(Assistant { checker: checker.clone(), pending: pending.to_owned() }));
        self.lines(if pending.is_empty() { "sim> " } else { "...> " })
    }

    pub fn input_lines(&mut self) -> io::Result<Typed> {
        self.editor.set_helper(None);
        self.lines("input> ")
    }

    fn lines(&mut self, prompt: &str) -> io::Result<Typed> {
        match self.editor.readline(prompt) {
            Ok(lines) => Ok(Typed::Lines(lines)),
            Err(ReadlineError::Interrupted) => Ok(Typed::CtrlC),
            Err(ReadlineError::Eof) => Ok(Typed::End),
            // A stray byte, as from an input method, costs the line but not the session.
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Ok(Typed::CtrlC)
            }
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// Adds an entry to the history at once, so that it outlasts a session that is killed.
    pub fn remember(&mut self, entry: &str) {
        _ = self.editor.add_history_entry(entry);
        if let Some(path) = &self.history {
            _ = self.editor.append_history(path);
        }
    }
}

fn history_path() -> Option<PathBuf> {
    match std::env::var_os("SIM_HISTORY") {
        Some(path) => (!path.is_empty()).then(|| path.into()),
        None => Some(std::env::home_dir()?.join(".sim_history")),
    }
}

struct Assistant {
    checker: Checker,
    pending: String,
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |word: &str| Pair { display: word.to_owned(), replacement: word.to_owned() };
        let typed = &line[..cursor];
        if typed.rsplit('\n').next().is_some_and(|start| start.trim().is_empty()) {
            return Ok((cursor, vec![pair(INDENT)]));
        }
        let (start, is_program) =
            match repl::complete(&self.checker, &format!("{}{typed}", self.pending)) {
                Completion::Words { replaced, words } => {
                    return Ok((cursor - replaced, words.iter().map(|word| pair(word)).collect()));
                }
                Completion::Path { replaced, is_program } => (cursor - replaced, is_program),
            };
        // Within quotes the completer takes a path as it stands, as the commands do.
        let quoted = format!("\"{}", typed[start..].trim_start_matches('"'));
        let (_, mut paths) = FilenameCompleter::new().complete_path(&quoted, quoted.len())?;
        let names = bundled::ALL.iter().map(|program| program.name);
        paths.extend(names.filter(|name| is_program && name.starts_with(&quoted[1..])).map(pair));
        Ok((cursor + 1 - quoted.len(), paths))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        repl::highlight(line).into()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        format!("\x1b[1m{prompt}\x1b[0m").into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

impl rustyline::validate::Validator for Assistant {}

impl rustyline::Helper for Assistant {}
