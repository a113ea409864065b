//! Seeded programs that are well typed and that end, put together from `forms.txt`.

use std::sync::LazyLock;

use fastrand::Rng;

use super::types::{Choices, Type, family};

/// Values that the optimiser cannot see, and the input that gives them.
const OPENING: &str = "read zero: int, one: 1.., two: 0..=5, huge, tiny\n\
    read row: list(two), wheel: ring(TEETH), board: grid(two, two + one, 0..=9)\n";
pub(super) const INPUT: &str =
    "0 1 2 9223372036854775807 -9223372036854775808\n4 0\n1 2 3 5\n0 1 1 2 0 1";

struct Form {
    weight: usize,
    kind: &'static str,
    result: Type,
    text: &'static str,
}

static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let text = include_str!("forms.txt");
    let lines = text.lines().filter(|it| !it.starts_with('#'));
    let forms = lines.filter_map(|line| {
        let (weight, rest) = line.split_once(' ')?;
        let (result, text) = rest.split_once("  ").unwrap();
        let (kind, result) = result.split_once(':').unwrap_or(("", result));
        Some(Form { weight: weight.parse().unwrap(), kind, result: Type::parse(result), text })
    });
    forms.collect()
});

/// A program in two versions: text between `«` and `»` is only in the second.
pub(super) struct Sample(pub String);

impl Sample {
    pub fn new(seed: u64) -> Self {
        Self(Generator { rng: Rng::with_seed(seed), ..Generator::default() }.program())
    }

    pub fn plain(&self) -> String {
        self.0.split(['«', '»']).step_by(2).collect()
    }

    /// Every collection is rebuilt item by item wherever it is used as a value. So no list is left
    /// unbuilt, nothing is borrowed and nothing is shared.
    pub fn with_copies(&self) -> String {
        self.0.replace(['«', '»'], "")
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    is_changeable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<Type>,
    result: Type,
    is_pure: bool,
}

/// What the code being written can see and do.
#[derive(Clone, Default)]
struct Context {
    variables: Vec<Variable>,
    /// How much further expressions, and statements, may nest.
    depth: usize,
    block_depth: usize,
    is_pure: bool,
    is_in_loop: bool,
    is_in_function: bool,
    result: Option<Type>,
    /// The headers of the loops around: what they name must not be pushed to.
    headers: String,
    /// A comprehension is written before its headers, so nothing is pushed to inside one.
    is_in_comprehension: bool,
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    /// The types of the top-level variables and of their parts, which the forms prefer.
    favourites: Vec<Type>,
    /// Those that have a function to copy them; a struct's name is its index here too.
    declared: Vec<Type>,
    declarations: String,
    functions: Vec<Function>,
    names: usize,
}

impl Generator {
    fn program(mut self) -> String {
        let teeth = if self.rng.bool() { "4" } else { "two + two" };
        let mut text = OPENING.replace("TEETH", teeth);
        let mut context = Context::default();
        for depth in [0, 1, 1, 2, self.rng.usize(..4)] {
            let ty = Type::random(&mut self.rng, depth);
            self.favourites.extend(ty.components());
            text += &format!("let {}\n", self.declaration(ty, &mut context));
        }
        for _ in 0..self.rng.usize(..3) {
            text += &self.function(&context);
        }
        let names: Vec<_> = context.variables.iter().map(|it| it.name.clone()).collect();
        (context.depth, context.block_depth) =
            [(1, 2), (2, 1), (2, 2), (3, 1)][self.rng.usize(..4)];
        text += &self.statements(3, &mut context);
        format!("{text}\nprint({})\n{}", names.join(", "), self.declarations)
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}_", self.names)
    }

    fn favourite(&mut self) -> Type {
        self.rng.choice(&self.favourites).unwrap().clone()
    }

    fn declaration(&mut self, ty: Type, context: &mut Context) -> String {
        let name = self.name("v");
        let value = self.expression(&ty, context);
        context.variables.push(Variable { name: name.clone(), ty, is_changeable: true });
        format!("{name} = {value}")
    }

    /// One that calls itself counts its first parameter down.
    fn function(&mut self, outside: &Context) -> String {
        let name = self.name("f");
        let result = self.favourite();
        let is_pure = self.rng.u8(..4) == 0;
        let other_type = if self.rng.bool() { result.clone() } else { self.favourite() };
        let parameters = vec![Type::plain("int"), other_type];
        let count = self.name("n");
        let other = self.name("a");
        let mut context = Context { depth: 1, block_depth: 1, is_pure, ..outside.clone() };
        (context.is_in_loop, context.is_in_function) = (false, true);
        context.result = Some(result.clone());
        for (name, ty) in [&count, &other].into_iter().zip(parameters.clone()) {
            context.variables.push(Variable { name: name.clone(), ty, is_changeable: false });
        }
        let mut body = String::new();
        if !is_pure && self.rng.bool() {
            // A function that changes its own copy of an argument may take the argument over.
            body += &format!("let {other} = {other}\n");
            context.variables.last_mut().unwrap().is_changeable = true;
        }
        if !is_pure {
            body += &self.statements(2, &mut context);
        }
        if self.rng.u8(..3) == 0 {
            let argument = self.expression(&parameters[1], &context);
            let again = format!("{name}({count} - 1, {argument})");
            let then = if is_pure { "return" } else { "_ =" };
            body += &format!("\nif {count} in 1..3 {{ {then} {again} }}");
        }
        if !is_pure {
            body += &format!("\nprint({other})");
        }
        let gives_other = result == parameters[1] && self.rng.bool();
        let value = if gives_other { other.clone() } else { self.expression(&result, &context) };
        let other_type = self.written(&parameters[1]);
        let result_type = self.written(&result);
        let header = format!("fn {name}({count}: int, {other}: {other_type}) -> {result_type}");
        self.functions.push(Function { name, parameters, result, is_pure });
        format!("{header} {{\n{body}\n{value}\n}}\n")
    }

    /// Some have a function of their own, which the statements after it may call.
    fn block(&mut self, mut context: Context) -> String {
        if context.is_in_function || context.is_in_comprehension || self.rng.u8(..12) > 0 {
            return self.statements(2, &mut context);
        }
        let outer = self.functions.len();
        let ty = self.favourite();
        let mut text = format!("let {}\n", self.declaration(ty, &mut context));
        text += &self.function(&context);
        let result = self.functions[outer].result.clone();
        let call = self.hole("call", &result, context.clone()).unwrap();
        text += &format!("print({call})\n{}", self.statements(2, &mut context));
        self.functions.truncate(outer);
        text
    }

    fn statements(&mut self, most: usize, context: &mut Context) -> String {
        let count = self.rng.usize(most.div_ceil(2)..=most);
        let lines = (0..count).map(|_| self.form("", &Type::plain("do"), context));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn expression(&mut self, ty: &Type, context: &Context) -> String {
        let text = if context.depth == 0 || self.rng.u8(..4) == 0 {
            let path = (self.rng.u8(..5) > 0).then(|| self.path(ty, false, context)).flatten();
            match path {
                Some((path, false)) => path,
                Some((path, true)) => format!("({path} ?? {})", self.literal(ty)),
                None => self.literal(ty),
            }
        } else {
            self.form("", ty, &mut Context { depth: context.depth - 1, ..context.clone() })
        };
        self.copied(ty, &text)
    }

    fn literal(&mut self, ty: &Type) -> String {
        let text = self.form("new", ty, &mut Context::default());
        if text.starts_with('-') { format!("({text})") } else { text }
    }

    fn copied(&mut self, ty: &Type, text: &str) -> String {
        if ty.parts.is_empty() && ty.head != "str" {
            return text.to_owned();
        }
        format!("«copy{}(»{text}«)»", self.declare(ty))
    }

    fn declare(&mut self, ty: &Type) -> usize {
        if let Some(number) = self.declared.iter().position(|it| it == ty) {
            return number;
        }
        let number = self.declared.len();
        self.declared.push(ty.clone());
        let name = self.written(ty);
        let mut part = |index: usize, text: &str| self.copied(&ty.parts[index], text);
        let copy = match ty.head {
            "str" => "\"{x}\"".to_owned(),
            "grid" => format!("x.map(it => {})", part(0, "it")),
            "dict" => format!("dict([({}, {}) for k, v in x.items])", part(0, "k"), part(1, "v")),
            "tuple" => format!("({}, {})", part(0, "x.0"), part(1, "x.1")),
            "struct" => format!("{name}({}, {})", part(0, "x.a"), part(1, "x.b")),
            head => format!("{head}([{} for it in x.values])", part(0, "it")),
        };
        if ty.head == "struct" {
            let (a, b) = (self.written(&ty.parts[0]), self.written(&ty.parts[1]));
            self.declarations += &format!("struct {name} {{ a: {a}, b: {b} }}\n");
        }
        let copy = copy.replace(['«', '»'], "");
        self.declarations += &format!("«fn copy{number}(x: {name}) -> {name} {{ {copy} }}»\n");
        number
    }

    fn written(&mut self, ty: &Type) -> String {
        let parts = ty.parts.iter().map(|part| self.written(part)).collect::<Vec<_>>().join(", ");
        match ty.head {
            "struct" => format!("S{}", self.declare(ty)),
            "tuple" => format!("({parts})"),
            head if parts.is_empty() => head.to_owned(),
            head => format!("{head}[{parts}]"),
        }
    }

    /// A chain from a variable to a value of a type, and whether it has a look-up.
    fn path(&mut self, ty: &Type, is_changed: bool, context: &Context) -> Option<(String, bool)> {
        let holds = |whole: &Type| leads_to(whole, ty);
        let variables = context.variables.iter();
        let roots: Vec<_> =
            variables.filter(|it| holds(&it.ty) && (it.is_changeable || !is_changed)).collect();
        // The later of two, so that the names of loops and lambdas are used.
        let root = roots[self.rng.choice(0..roots.len())?.max(self.rng.usize(..roots.len()))];
        let mut text = root.name.clone();
        let mut at = &root.ty;
        let mut may_miss = false;
        let mut inner = Context { depth: context.depth.saturating_sub(1), ..context.clone() };
        let is_simple = context.depth == 0;
        while at != ty {
            let last = at.parts.len() - 1;
            let is_pair = family("pair").contains(&at.head);
            let part = if is_pair && holds(&at.parts[0]) { 0 } else { last };
            text += &match at.head {
                "tuple" => format!(".{part}"),
                "struct" => [".a", ".b"][part].to_owned(),
                "die" if self.rng.bool() => ".top".to_owned(),
                "list" | "ring" if self.rng.u8(..5) == 0 => ".last".to_owned(),
                "dict" if is_simple => format!("[{}]", self.literal(&at.parts[0])),
                // Without variables to look into, an index cannot go on for ever.
                _ if is_simple => format!("[{}]", self.form("index", at, &mut Context::default())),
                _ => format!("[{}]", self.form("index", at, &mut inner)),
            };
            may_miss |= !is_pair && at.head != "die";
            at = &at.parts[part];
        }
        Some((text, may_miss))
    }

    fn form(&mut self, kind: &str, ty: &Type, context: &mut Context) -> String {
        let fitting: Vec<_> = FORMS
            .iter()
            .filter(|form| form.kind == kind && (form.result.head == "do") == (ty.head == "do"))
            .filter_map(|form| Some((form, form.result.fitted(ty, Choices::new())?)))
            .flat_map(|(form, choices)| std::iter::repeat_n((form.text, choices), form.weight))
            .collect();
        loop {
            let (text, choices) = self.rng.choice(&fitting).unwrap().clone();
            if let Some(filled) = self.fill(text, choices, context) {
                return filled;
            }
        }
    }

    /// Nothing if a hole cannot be filled here.
    fn fill(
        &mut self,
        form: &'static str,
        mut choices: Choices,
        context: &mut Context,
    ) -> Option<String> {
        let suffix = self.name("");
        let mut text = String::new();
        let mut guards = Vec::new();
        let mut last_path = String::new();
        if context.is_pure && (form.contains("random") || form.contains("shuffled")) {
            return None;
        }
        let is_nested = context.is_in_function || context.is_in_comprehension || context.is_pure;
        if is_nested && form.contains("fn $") {
            return None;
        }
        for (i, piece) in form.split('`').enumerate() {
            if i % 2 == 0 {
                text += &with_names(piece, &suffix);
                continue;
            }
            if let Some(words) = piece.strip_prefix("one ") {
                let word = self.rng.choice(words.split(' ').collect::<Vec<_>>())?;
                text += with_names(word, &suffix).replace('·', " ").trim();
                continue;
            }
            if piece == "pass T" {
                let ty = self.chosen("T", &mut choices);
                let takes_it = |it: &&Function| it.result == ty && it.parameters[1] == ty;
                let name = &self.functions.iter().find(takes_it)?.name;
                text += &format!("{name}(two, {last_path})");
                continue;
            }
            if piece == "same" {
                text += &last_path;
                continue;
            }
            let mut parts = piece.split('|');
            let hole = parts.next()?;
            let (kind, pattern) = match hole {
                "block" | "body" | "jump" | "key" => (hole, "int"),
                _ => hole.split_once(' ').unwrap_or(("", hole)),
            };
            let mut inner = context.clone();
            for (name, pattern) in parts.filter_map(|it| it.split_once(':')) {
                let name = format!("{name}{suffix}");
                let ty = self.chosen(pattern, &mut choices);
                inner.variables.push(Variable { name, ty, is_changeable: false });
            }
            if form.starts_with("for") {
                inner.headers += &text;
            }
            let ty = self.chosen(pattern, &mut choices);
            text += &match kind {
                "let" => self.declaration(ty, context),
                "path" | "place" => {
                    if form.contains("`same`") || form.contains("`pass") {
                        // It may be repeated in a lambda or a comprehension.
                        (inner.is_in_loop, inner.result, inner.depth) = (false, None, 0);
                    }
                    let (path, may_miss) = self.path(&ty, kind == "place", &inner)?;
                    let grows = form.contains("push") || form.contains("insert");
                    let root = path.split_inclusive('_').next()?;
                    let is_walked = inner.is_in_comprehension || inner.headers.contains(root);
                    if kind == "place" && inner.is_pure || grows && is_walked {
                        return None;
                    }
                    guards.extend(may_miss.then(|| format!("found({path})")));
                    last_path.clone_from(&path);
                    path
                }
                _ => self.hole(kind, &ty, inner)?,
            };
        }
        // Most programs should get far, so most statements check their places first.
        let is_statement = ["`place", "for", "print"].iter().any(|it| form.starts_with(it));
        if !guards.is_empty() && is_statement && self.rng.u8(..10) > 0 {
            text = format!("if {} {{\n{text}\n}}", guards.join(" and "));
        }
        Some(text)
    }

    fn hole(&mut self, kind: &str, ty: &Type, mut context: Context) -> Option<String> {
        match kind {
            "" => Some(self.expression(ty, &context)),
            "new" => Some(self.literal(ty)),
            "type" => Some(self.written(ty)),
            "key" => Some(context.variables.last()?.name.clone()),
            "selection" | "edge" | "guard" | "lookup" => Some(self.form(kind, ty, &mut context)),
            "pure" | "item" => {
                context.is_pure |= kind == "pure";
                context.is_in_comprehension |= kind == "item";
                (context.is_in_loop, context.result) = (false, None);
                Some(self.expression(ty, &context))
            }
            "block" | "body" if context.is_pure => None,
            "block" | "body" => {
                context.block_depth = context.block_depth.checked_sub(1)?;
                context.is_in_loop |= kind == "body";
                Some(self.block(context))
            }
            "jump" if context.is_in_loop && self.rng.u8(..4) > 0 => {
                Some(if self.rng.bool() { "break" } else { "continue" }.to_owned())
            }
            "jump" => {
                let result = context.result.take()?;
                Some(format!("return {}", self.expression(&result, &context)))
            }
            "call" => {
                let mut functions = self.functions.clone();
                functions.retain(|it| it.result == *ty && (it.is_pure || !context.is_pure));
                let function = self.rng.choice(&functions)?;
                let arguments = function.parameters.iter().map(|ty| self.expression(ty, &context));
                Some(format!("{}({})", function.name, arguments.collect::<Vec<_>>().join(", ")))
            }
            _ => panic!("no hole is called {kind}"),
        }
    }

    /// The type that a pattern stands for: if it is still open, one that the program has.
    fn chosen(&mut self, pattern: &'static str, choices: &mut Choices) -> Type {
        self.completed(&Type::parse(pattern), choices)
    }

    fn completed(&mut self, pattern: &Type, choices: &mut Choices) -> Type {
        let fitting: Vec<_> =
            self.favourites.iter().filter_map(|ty| pattern.fitted(ty, choices.clone())).collect();
        if let Some(fitted) = self.rng.choice(&fitting) {
            choices.clone_from(fitted);
        }
        if pattern.is_letter() {
            return choices[pattern.head].clone();
        }
        let head = match self.rng.choice(family(pattern.head)) {
            Some(head) => choices.entry(pattern.head).or_insert(Type::plain(head)).head,
            None => pattern.head,
        };
        Type { head, parts: pattern.parts.iter().map(|it| self.completed(it, choices)).collect() }
    }
}

/// Whether fields and indexes lead from one type to the other.
fn leads_to(whole: &Type, ty: &Type) -> bool {
    whole == ty
        || match whole.head {
            "set" | "heap" => false,
            "dict" => leads_to(&whole.parts[1], ty),
            _ => whole.parts.iter().any(|part| leads_to(part, ty)),
        }
}

/// A form's own text, with its line ends and its fresh names.
fn with_names(text: &str, suffix: &str) -> String {
    let mut parts = text.split('$');
    let start = parts.next().unwrap_or_default().to_owned();
    parts
        .fold(start, |all, part| format!("{all}{}{suffix}{}", &part[..1], &part[1..]))
        .replace(";;", "\n")
}
