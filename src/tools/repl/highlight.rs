//! Colours an entry by its tokens, as it is typed.

use anstyle::{AnsiColor, Style};
use sim_compiler::library;
use sim_ir::layout::DIR_NAMES;
use sim_syntax::{TokenKind, tokens};

use super::entries::is_command;

const KEYWORD: Style = AnsiColor::Magenta.on_default();
const CONSTANT: Style = AnsiColor::Yellow.on_default();
const TEXT: Style = AnsiColor::Green.on_default();
const BUILT_IN: Style = AnsiColor::Cyan.on_default();
const COMMENT: Style = Style::new().dimmed();
const STRAY: Style = AnsiColor::Red.on_default();
const COMMAND: Style = Style::new().bold();

/// The same characters, with escape codes between them.
pub fn highlight(text: &str) -> String {
    if is_command(text) {
        let argument = text.trim_start().trim_start_matches(|ch: char| !ch.is_whitespace());
        let command = &text[..text.len() - argument.len()];
        let is_code = command.trim_start() == ":type";
        return paint(command, COMMAND)
            + &if is_code { highlight(argument) } else { argument.into() };
    }
    let paint_token = |token: sim_syntax::Token| {
        let before = &text[..token.bytes.start];
        let after = &text[token.bytes.end..];
        let spelling = &text[token.bytes];
        let is_called =
            after.starts_with('(') || (before.ends_with('.') && !before.ends_with(".."));
        let style = match token.kind {
            TokenKind::Int => CONSTANT,
            TokenKind::Keyword if matches!(spelling, "true" | "false") => CONSTANT,
            TokenKind::Keyword => KEYWORD,
            TokenKind::Char | TokenKind::Text | TokenKind::UnclosedText => TEXT,
            TokenKind::InterpolationOpen | TokenKind::InterpolationClose => KEYWORD,
            TokenKind::Comment => COMMENT,
            TokenKind::Stray => STRAY,
            TokenKind::Name if is_called && library::function_names().contains(&spelling) => {
                BUILT_IN
            }
            TokenKind::Name if !is_called && DIR_NAMES.contains(&spelling) => CONSTANT,
            _ => return spelling.to_owned(),
        };
        paint(spelling, style)
    };
    tokens(text).into_iter().map(paint_token).collect()
}

/// Dims a remark, such as a value's type.
pub(super) fn faint(text: &str, color: bool) -> String {
    if color { paint(text, COMMENT) } else { text.to_owned() }
}

fn paint(text: &str, style: Style) -> String {
    format!("{style}{text}{style:#}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_get_their_colours() {
        let marked = |text| highlight(text).replace("\x1b[0m", ">").replace("\x1b[", "<");
        assert_eq!(
            marked("let 합 = sum(xs.len, east) && \"a{1}\" # sum"),
            "<35mlet> 합 = <36msum>(xs.<36mlen>, <33meast>) <31m&&> \
             <32m\"a><35m{><33m1><35m}><32m\"> <2m# sum>"
        );
        assert_eq!(marked(" :type 1"), "<1m :type> <33m1>");
        assert_eq!(marked(":load 1.sim"), "<1m:load> 1.sim");
    }
}
