//! One function of the library's text, with its attributes.

use std::sync::OnceLock;

use super::heading;
use crate::source::SourceId;
use crate::syntax::{self, ast};

#[derive(Debug)]
pub(crate) struct Definition {
    /// Its place among all definitions.
    pub number: usize,
    pub name: &'static str,
    pub topic: &'static str,
    /// The comment lines above it.
    preamble: &'static str,
    text: &'static str,
    signature: OnceLock<ast::Function>,
    function: OnceLock<ast::Function>,
}

impl Definition {
    /// Adds a file's functions. Each starts in column 0, with its whole signature on that line.
    pub(super) fn scan(file: &'static str, all: &mut Vec<Self>) {
        let topic = file.lines().next().and_then(|line| line.strip_prefix("#! ")).unwrap_or("");
        // Where the current comment, and the current function, began.
        let (mut at, mut preamble, mut start) = (0, 0, None);
        for line in file.split_inclusive('\n') {
            let (is_heading, end) = (line.starts_with("fn "), at + line.len());
            start = start.or(is_heading.then_some(at));
            let closes = (is_heading || line.starts_with('}')) && line.ends_with("}\n");
            if let Some(start) = start.take_if(|_| closes) {
                all.push(Self {
                    number: all.len(),
                    name: file[start + 3..].split('(').next().unwrap_or(""),
                    topic,
                    preamble: &file[preamble..start],
                    text: &file[start..end - 1],
                    signature: OnceLock::new(),
                    function: OnceLock::new(),
                });
            }
            preamble = if start.is_none() && line == "\n" { end } else { preamble };
            at = end;
        }
    }

    /// `name(parameters) -> result`, as written.
    pub fn heading(&self) -> &'static str {
        &self.text[3..self.signature().body.span.start as usize - 1]
    }

    /// The function without its body, which choosing among overloads does not need.
    pub fn signature(&self) -> &ast::Function {
        self.signature.get_or_init(|| heading::read(self.text))
    }

    pub fn function(&self) -> &ast::Function {
        self.function.get_or_init(|| {
            let mut function = self.signature().clone();
            // Blanks in place of the signature keep the spans of the parameters and the body apart.
            let inside = function.body.span.start as usize + 1;
            function.body.statements =
                parse(&(" ".repeat(inside) + &self.text[inside..self.text.len() - 1]));
            function
        })
    }

    /// The lines of its manual entry; none if it shares the entry of an overload before it.
    pub fn manual(&self) -> impl Iterator<Item = &'static str> + use<> {
        let lines = self.preamble.lines().filter_map(|line| line.strip_prefix("##"));
        lines.map(|line| line.strip_prefix(' ').unwrap_or(line))
    }

    fn attribute(&self, name: &str) -> Option<&'static str> {
        let mut attributes = self.preamble.lines().rev().map_while(|line| line.strip_prefix("#: "));
        attributes.find_map(|line| line.strip_prefix(name)).map(str::trim_start)
    }

    /// Whether it changes its first argument in place.
    pub fn is_verb(&self) -> bool {
        let receiver =
            self.signature().parameters.first().and_then(|first| first.annotation.as_ref());
        receiver.is_some_and(|written| matches!(written.kind, ast::TypeNameKind::Place(_)))
    }

    /// Whether it gives its list item by item. It then has one `yield`, where the code that
    /// takes the items is put.
    pub fn is_generator(&self) -> bool {
        self.text.contains("yield(")
    }

    /// The name under which a verb gives a changed copy instead.
    pub fn participle(&self) -> Option<&'static str> {
        self.attribute("participle")
    }

    /// For an entry that only the manual has, how it is written.
    pub fn described(&self) -> Option<&'static str> {
        self.attribute("described")
    }

    /// Other names that lead to its manual entry.
    pub fn aliases(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.attribute("also").unwrap_or("").split_whitespace()
    }

    /// Whether it is a special case that the manual leaves out.
    pub fn is_hidden(&self) -> bool {
        self.name.starts_with('_') || self.attribute("hidden").is_some()
    }

    /// Whether the lowering implements it.
    pub fn is_primitive(&self) -> bool {
        self.attribute("primitive").is_some()
    }

    /// Whether it is a look-up that may find nothing.
    pub fn is_partial(&self) -> bool {
        self.attribute("partial").is_some()
    }

    /// Whether, as a verb on a missing dict key, it starts from an empty collection.
    pub fn starts_empty(&self) -> bool {
        self.attribute("starts empty").is_some()
    }

    /// Whether it uses random numbers.
    pub fn draws(&self) -> bool {
        self.attribute("draws").is_some()
    }

    pub fn lambda_may_draw(&self) -> bool {
        self.attribute("lambda may draw").is_some()
    }

    /// Whether a `for` loop may run between the calls of its lambda.
    pub fn is_lazy(&self) -> bool {
        self.attribute("lazy").is_some()
    }

    /// Whether it costs as much as copying what its lambda reads, so that a loop which changes
    /// those variables should copy them rather than store every item first.
    pub fn snapshots(&self) -> bool {
        self.attribute("snapshot").is_some()
    }

    /// Whether, given a range, it gives evenly spaced numbers again.
    pub fn keeps_progression(&self) -> bool {
        self.attribute("progression").is_some()
    }
}

fn parse(text: &str) -> Vec<ast::Statement> {
    match syntax::parse(SourceId::LIBRARY, text) {
        Ok(block) => block.statements,
        Err(errors) => unreachable!("a test parses the whole library, but {text} gave {errors:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_definition_reads_as_the_grammar_reads_it() {
        for definition in crate::library::definitions() {
            let [ast::Statement { kind: ast::StatementKind::Function(whole), .. }] =
                &parse(definition.text)[..]
            else {
                panic!("{} is not one function", definition.name);
            };
            assert_eq!(format!("{:?}", definition.function()), format!("{whole:?}"));
        }
    }
}
