//! Reads a library function's signature. A program looks at dozens of these to choose among
//! overloads, and the full parser would spend a fifth of sim's start-up time on them.

use crate::source::{SourceId, Span};
use crate::syntax::ast::{
    Block, Expr, ExprKind, Function, Name, Parameter, TypeName, TypeNameKind,
};

/// The function that `text` starts with, but with an empty body that spans the rest of the text.
pub(super) fn read(text: &str) -> Function {
    let mut reader = Reader { text, at: "fn ".len() };
    let name = reader.name();
    reader.takes("(");
    let parameters = reader.list(")", Reader::parameter);
    let result = reader.takes(" -> ").then(|| reader.type_name());
    let body = Block {
        statements: Vec::new(),
        span: Span::new(SourceId::LIBRARY, reader.at + 1..text.len()),
    };
    Function { name, parameters, result, body }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl Reader<'_> {
    fn takes(&mut self, token: &str) -> bool {
        let is_next = self.text[self.at..].starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    fn since(&self, start: usize) -> Span {
        Span::new(SourceId::LIBRARY, start..self.at)
    }

    fn name(&mut self) -> Name {
        let start = self.at;
        self.at += self.text[start..]
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
            .count();
        assert!(self.at > start, "the library has a malformed signature: {}", self.text);
        Name { text: self.text[start..self.at].to_owned(), span: self.since(start) }
    }

    fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.takes(close) {
            items.push(item(self));
            self.takes(", ");
        }
        items
    }

    fn parameter(&mut self) -> Parameter {
        let name = self.name();
        let annotation = self.takes(": ").then(|| self.type_name());
        let default = self.takes(" = ").then(|| self.name()).map(|Name { text, span }| Expr {
            kind: if text == "_" { ExprKind::Discard } else { ExprKind::Name(text) },
            span,
        });
        Parameter { name, annotation, default }
    }

    fn type_name(&mut self) -> TypeName {
        let start = self.at;
        let kind = if self.takes("&") {
            TypeNameKind::Place(Box::new(self.type_name()))
        } else if self.takes("(") {
            TypeNameKind::Tuple(self.list(")", Self::type_name))
        } else if self.takes("fn(") {
            let parameters = self.list(")", Self::type_name);
            self.takes(" -> ");
            TypeNameKind::Lambda(parameters, Box::new(self.type_name()))
        } else {
            let name = self.name();
            TypeNameKind::Named(
                name,
                if self.takes("[") { self.list("]", Self::type_name) } else { Vec::new() },
            )
        };
        TypeName { kind, span: self.since(start) }
    }
}
