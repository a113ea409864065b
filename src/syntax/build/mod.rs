//! Turns what the grammar matched into the syntax tree, with the checks a grammar cannot make.

mod expressions;
mod literals;
mod operators;
mod statements;

use std::ops::Range;

use sim_source::diagnostic::{Diagnostic, MAX_ERRORS};
use sim_source::{SourceId, Span};

use super::Rule;
use super::ast::{Block, Name, Statement};
use super::limits::{self, MAX_CHAIN, MAX_DEPTH};
use super::prepare::Prepared;
use super::recover::{HOLE, Repairs};
use super::token::Token;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// A source limit was passed and reported. It is the only error that stops the building.
struct PastLimit;

type Built<T> = Result<T, PastLimit>;

struct Builder<'a, 'text> {
    source: SourceId,
    /// Those of the text that the grammar read.
    tokens: &'a [Token],
    /// If that text is a repaired one, how it relates to the original.
    repairs: Option<&'a mut Repairs<'text>>,
    errors: &'a mut Vec<Diagnostic>,
    /// The brackets, blocks and chain links around what is being built.
    depth: usize,
    /// Literals of 2^63, which are errors unless a `-` turns out to apply to them.
    awaiting_sign: Vec<Span>,
}

pub(super) fn program(
    prepared: &Prepared,
    pair: Pair,
    errors: &mut Vec<Diagnostic>,
) -> Option<Block> {
    let mut builder = Builder::new(prepared.source, &prepared.tokens, errors);
    let statements = builder.each(parts(pair), Builder::statement).ok()?;
    for span in std::mem::take(&mut builder.awaiting_sign) {
        builder.report(literals::too_big(span));
    }
    Some(Block { statements, span: Span::new(prepared.source, 0..prepared.text.len()) })
}

/// The statements of a repaired text, with spans in the original one.
pub(super) fn repaired_program(
    source: SourceId,
    tokens: &[Token],
    repairs: &mut Repairs,
    pair: Pair,
) -> Option<Vec<Statement>> {
    let mut errors = Vec::new();
    let mut builder =
        Builder { repairs: Some(repairs), ..Builder::new(source, tokens, &mut errors) };
    builder.each(parts(pair), Builder::statement).ok()
}

/// What a rule matched, without the keywords and punctuation that say nothing more.
fn parts(pair: Pair) -> Parts {
    use Rule::*;
    let meaningful = |part: &Pair| {
        let rule = part.as_rule();
        !(matches!(rule, OPEN_PAREN | OPEN_BRACKET | OPEN_BRACE | COMMA | COLON | DOT | END | EOI)
            || matches!(rule, CLOSE_PAREN | CLOSE_BRACKET | CLOSE_BRACE | EQUALS | ARROW)
            || matches!(rule, RESULT_ARROW | LET | FN | STRUCT | IF | ELSE | MATCH | FOR | IN)
            || matches!(rule, WHILE | LOOP | REPEAT | RETURN | READ | REQUIRE | ASSERT))
    };
    Parts(pair.into_inner().filter(meaningful).collect::<Vec<_>>().into_iter())
}

struct Parts<'a>(std::vec::IntoIter<Pair<'a>>);

impl<'a> Parts<'a> {
    fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires this part")
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        if self.rest().first()?.as_rule() == rule { self.next() } else { None }
    }

    fn rest(&self) -> &[Pair<'a>] {
        self.0.as_slice()
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        self.0.next()
    }
}

impl<'a> Builder<'a, '_> {
    fn new(source: SourceId, tokens: &'a [Token], errors: &'a mut Vec<Diagnostic>) -> Self {
        Self { source, tokens, repairs: None, errors, depth: 0, awaiting_sign: Vec::new() }
    }

    /// The indexes of the tokens that a rule matched.
    fn token_range(&self, pair: &Pair) -> Range<usize> {
        let index = |offset| self.tokens.partition_point(|token| token.bytes.end <= offset);
        index(pair.as_span().start())..index(pair.as_span().end())
    }

    /// Without trailing blanks, which pest includes when a rule ends in an absent optional part.
    fn span(&self, pair: &Pair) -> Span {
        if let Some(repairs) = &self.repairs {
            let pieces = &repairs.pieces[self.token_range(pair)];
            let start = pieces.first().map_or(0, |first| first.origin.start);
            return Span::new(self.source, start..pieces.last().map_or(0, |last| last.origin.end));
        }
        let start = pair.as_span().start();
        let mut end = pair.as_span().end();
        if pair.as_str().ends_with(' ') {
            let before = self.tokens.partition_point(|token| token.bytes.end <= end);
            end = self.tokens[..before].last().map_or(end, |last| last.bytes.end);
        }
        Span::new(self.source, start..end)
    }

    fn name(&self, pair: &Pair) -> Name {
        let text = if pair.as_str() == HOLE { "" } else { pair.as_str() };
        Name { text: text.to_owned(), span: self.span(pair) }
    }

    fn report(&mut self, error: Diagnostic) {
        // Twice the number shown, since the grammar's errors are mixed in and may lie further on.
        if self.errors.len() < 2 * MAX_ERRORS {
            self.errors.push(error);
        }
    }

    fn each<'p, T>(
        &mut self,
        pairs: impl IntoIterator<Item = Pair<'p>>,
        mut build: impl FnMut(&mut Self, Pair<'p>) -> Built<T>,
    ) -> Built<Vec<T>> {
        pairs.into_iter().map(|pair| build(self, pair)).collect()
    }

    fn maybe<'p, T>(
        &mut self,
        pair: Option<Pair<'p>>,
        build: impl FnOnce(&mut Self, Pair<'p>) -> Built<T>,
    ) -> Built<Option<T>> {
        pair.map(|pair| build(self, pair)).transpose()
    }

    /// Builds what lies `levels` further down. All of a chain lies as deep as the chain is long.
    fn deeper<T>(
        &mut self,
        levels: usize,
        span: Span,
        build: impl FnOnce(&mut Self) -> Built<T>,
    ) -> Built<T> {
        if self.depth + levels > MAX_DEPTH {
            self.errors.push(limits::too_deep(span));
            return Err(PastLimit);
        }
        self.depth += levels;
        let built = build(self);
        self.depth -= levels;
        built
    }

    /// The length of a chain, if it is within the limit.
    fn chain<'p>(
        &mut self,
        what: &str,
        links: impl IntoIterator<Item = &'p Pair<'p>>,
    ) -> Built<usize> {
        let mut links = links.into_iter();
        let length = links.by_ref().take(MAX_CHAIN).count();
        let Some(extra) = links.next() else { return Ok(length) };
        self.errors.push(limits::too_long(what, self.span(extra)));
        Err(PastLimit)
    }

    /// Refuses `(x,)`, in a value, a pattern or a type.
    fn refuse_lone_comma(&mut self, pair: &Pair) {
        let mut inner = pair.clone().into_inner();
        if inner.len() == 4 && inner.nth(2).is_some_and(|part| part.as_rule() == Rule::COMMA) {
            self.report(
                Diagnostic::error("syntax::tuple", "a tuple has two parts or more")
                    .label(self.span(pair), "only one part")
                    .help("remove the comma, or write a list of one item, as in `[1]`"),
            );
        }
    }
}
