//! Gives a flat run of operators its precedence, and refuses the mixtures that mislead.

use std::cell::RefCell;
use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};
use sim_source::Span;
use sim_source::diagnostic::Diagnostic;

use super::{Builder, Built, Pair, Parts};
use crate::ast::{BinaryOp, Comparison, Expr, ExprKind, UnaryOp};
use crate::{Rule, habits};

/// From loosest to tightest.
static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    let left = |rule| Op::infix(rule, Assoc::Left);
    PrattParser::new()
        .op(left(Rule::OR))
        .op(left(Rule::AND))
        .op(Op::prefix(Rule::NOT))
        .op(left(Rule::comparison) | left(Rule::membership))
        .op(Op::infix(Rule::fallback, Assoc::Right))
        .op(left(Rule::range) | Op::prefix(Rule::range_to) | Op::postfix(Rule::range_from))
        .op(left(Rule::bit_or))
        .op(left(Rule::bit_xor))
        .op(left(Rule::bit_and))
        .op(left(Rule::shift))
        .op(left(Rule::sum))
        .op(left(Rule::product))
        .op(Op::prefix(Rule::sign))
        .op(Op::infix(Rule::power, Assoc::Right))
});

pub(super) fn binary_operator(symbol: &str) -> Option<BinaryOp> {
    use BinaryOp::*;
    [
        Add, Subtract, Multiply, Divide, Remainder, Power, ShiftLeft, ShiftRight, BitAnd, BitOr,
        BitXor,
    ]
    .into_iter()
    .find(|operator| operator.symbol() == symbol)
}

fn is_prefix(part: &Pair) -> bool {
    matches!(part.as_rule(), Rule::NOT | Rule::sign | Rule::range_to)
}

fn is_operand(part: &Pair) -> bool {
    use Rule::*;
    matches!(part.as_rule(), term | whole_range | block | BREAK | CONTINUE | return_value)
}

impl Builder<'_, '_> {
    pub(super) fn operation(&mut self, mut parts: Parts, span: Span) -> Built<Expr> {
        if parts.rest().len() == 1 {
            return self.expr(parts.required());
        }
        if let Some(not) = misplaced_not(parts.rest()) {
            self.report(
                Diagnostic::error(
                    "syntax::precedence",
                    "`not` binds more loosely than the operator before it",
                )
                .label(self.span(not), "needs parentheses")
                .help("write `(not x)`"),
            );
            return Ok(Expr { kind: ExprKind::Discard, span });
        }
        let levels = self.levels(parts.rest())?;
        self.deeper(levels, span, |this| {
            let this = RefCell::new(this);
            PRECEDENCE
                .map_primary(|operand| this.borrow_mut().expr(operand))
                .map_prefix(|sign, operand| Ok(this.borrow_mut().prefix(&sign, operand?)))
                .map_infix(|left, sign, right| Ok(this.borrow_mut().infix(left?, &sign, right?)))
                .map_postfix(|start, sign| Ok(this.borrow_mut().range(Some(start?), &sign, None)))
                .parse(parts)
        })
    }

    /// How deep a run of operators can nest, if it is within the limit.
    fn levels(&mut self, parts: &[Pair]) -> Built<usize> {
        let infixes = parts.iter().filter(|part| !is_prefix(part) && !is_operand(part));
        let length = self.chain("operators", infixes)?;
        // Prefixes pile up until a binary operator other than `**` ends their operand.
        let mut tallest = 0;
        for run in parts.split(|p| !is_prefix(p) && !is_operand(p) && p.as_rule() != Rule::power) {
            tallest = tallest.max(self.chain("operators", run.iter().filter(|p| is_prefix(p)))?);
        }
        Ok(length + tallest)
    }

    fn prefix(&mut self, sign: &Pair, operand: Expr) -> Expr {
        let span = self.span(sign).to(operand.span);
        let operator = match sign.as_str() {
            "-" if self.awaiting_sign.pop_if(|literal| *literal == operand.span).is_some() => {
                return Expr { kind: ExprKind::Int(i64::MIN), span };
            }
            "-" => UnaryOp::Negate,
            "~" => UnaryOp::Invert,
            "not" => UnaryOp::Not,
            _ => return self.range(None, sign, Some(operand)),
        };
        Expr { kind: ExprKind::Unary(operator, Box::new(operand)), span }
    }

    fn infix(&mut self, left: Expr, sign: &Pair, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        let kind = match sign.as_rule() {
            Rule::OR => ExprKind::Or(Box::new(left), Box::new(right)),
            Rule::AND => ExprKind::And(Box::new(left), Box::new(right)),
            Rule::comparison | Rule::membership => self.comparison(left, sign, right),
            Rule::range => return self.range(Some(left), sign, Some(right)),
            Rule::fallback => self.fallback(left, sign, right),
            _ => ExprKind::Binary {
                operator: binary_operator(sign.as_str())
                    .expect("the grammar has no other operator"),
                operator_span: self.span(sign),
                left: Box::new(left),
                right: Box::new(right),
            },
        };
        Expr { kind, span }
    }

    fn range(&mut self, start: Option<Expr>, sign: &Pair, end: Option<Expr>) -> Expr {
        let sign_span = self.span(sign);
        if let Some(Expr { kind: ExprKind::Range { .. }, .. }) = start {
            self.report(
                Diagnostic::error("syntax::precedence", "a range has only two ends")
                    .label(sign_span, "a second `..`")
                    .help("for every k-th number, write `(a..b).step(k)`"),
            );
        }
        let [first, last] =
            [&start, &end].map(|end| end.as_ref().map_or(sign_span, |end| end.span));
        let inclusive = sign.as_str() == "..=";
        let kind =
            ExprKind::Range { start: start.map(Box::new), end: end.map(Box::new), inclusive };
        Expr { kind, span: first.to(last) }
    }

    fn fallback(&mut self, left: Expr, sign: &Pair, right: Expr) -> ExprKind {
        let help = match (bare_operator(&left), bare_operator(&right)) {
            (Some(op), _) => {
                Some((op, format!("write `a {op} (xs[i] ?? b)`, since `??` covers only a look-up")))
            }
            (_, Some(op)) => {
                Some((op, format!("write `(xs[i] ?? a) {op} b` or `xs[i] ?? (a {op} b)`")))
            }
            _ => None,
        };
        if let Some((operator, help)) = help {
            let message = format!("`??` next to `{operator}` needs parentheses");
            self.report(
                Diagnostic::error("syntax::precedence", message)
                    .label(self.span(sign), "could be read in two ways")
                    .help(help),
            );
        }
        ExprKind::Fallback(Box::new(left), Box::new(right))
    }

    fn comparison(&mut self, left: Expr, sign: &Pair, right: Expr) -> ExprKind {
        match (left.kind, comparison(sign.as_str())) {
            (ExprKind::Compare(first, mut links), Some(next)) if continues(links[0].0, next) => {
                links.push((next, right));
                ExprKind::Compare(first, links)
            }
            (kind @ (ExprKind::Compare(..) | ExprKind::In { .. }), _) => {
                self.report(mixed_chain(&kind, self.span(sign)));
                ExprKind::Discard
            }
            // What is left of a chain that was refused stays as it is.
            (ExprKind::Discard, _) if left.span.bytes().len() > 1 => ExprKind::Discard,
            (kind, link) => {
                let left = Box::new(Expr { kind, span: left.span });
                match link {
                    Some(link) => ExprKind::Compare(left, vec![(link, right)]),
                    None => ExprKind::In {
                        item: left,
                        collection: Box::new(right),
                        negated: sign.as_str().starts_with("not"),
                    },
                }
            }
        }
    }
}

/// A `not` that follows an operator tighter than itself, as in `a == not b`.
fn misplaced_not<'a, 'p>(parts: &'a [Pair<'p>]) -> Option<&'a Pair<'p>> {
    let allows_not = |part: &Pair| matches!(part.as_rule(), Rule::OR | Rule::AND | Rule::NOT);
    let misplaced = |two: &&[Pair]| two[1].as_rule() == Rule::NOT && !allows_not(&two[0]);
    parts.windows(2).find(misplaced).map(|two| &two[1])
}

/// The binary operator, tighter than `??`, that stands in `expr` outside any brackets.
fn bare_operator(expr: &Expr) -> Option<&'static str> {
    match &expr.kind {
        ExprKind::Binary { operator, .. } => Some(operator.symbol()),
        ExprKind::Range { .. } => Some(".."),
        ExprKind::Unary(_, operand) => bare_operator(operand),
        _ => None,
    }
}

fn comparison(symbol: &str) -> Option<Comparison> {
    Some(match symbol {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::LessOrEqual,
        ">" => Comparison::Greater,
        ">=" => Comparison::GreaterOrEqual,
        _ => return None,
    })
}

fn continues(first: Comparison, next: Comparison) -> bool {
    use Comparison::*;
    matches!(
        (first, next),
        (Equal, Equal)
            | (Less | LessOrEqual, Less | LessOrEqual)
            | (Greater | GreaterOrEqual, Greater | GreaterOrEqual)
    )
}

fn mixed_chain(chain: &ExprKind, sign: Span) -> Diagnostic {
    // `vector<int> v` reads as such a chain.
    if let ExprKind::Compare(first, links) = chain
        && let (ExprKind::Name(name), Comparison::Less) = (&first.kind, links[0].0)
        && let Some(help) = habits::for_type(name)
    {
        return Diagnostic::error(
            "syntax::habit",
            "a variable is declared with `let`, not with its type",
        )
        .label(first.span, "here")
        .help(help);
    }
    Diagnostic::error("syntax::comparison", "a chain of comparisons goes one way, or is all `==`")
        .label(sign, "cannot continue the chain")
        .help("join the comparisons with `and`, or put one in parentheses")
}
