//! Parses the library, which would otherwise take a third of the time of every short run, resolves
//! its attributes and primitives, and packs it into one file.

#[path = "library/entry.rs"]
mod entry;
#[path = "library/files.rs"]
mod files;
#[path = "library/primitive.rs"]
mod primitive;

use std::error::Error;
use std::path::Path;

use sim_source::{SourceId, Sources};
use sim_syntax::ast::{Function, StatementKind, TypeNameKind};

use self::entry::{Attributes, Bulk, Entry, InPlace, Texts};
use self::files::FILES;
use self::primitive::{PRIMITIVES, Primitive};

fn main() -> Result<(), Box<dyn Error>> {
    // Any change to what it includes builds it again, and so runs it again.
    println!("cargo::rerun-if-changed=build.rs");
    let text: String = FILES.iter().map(|file| file.1).collect();
    let block = sim_syntax::parse(SourceId::LIBRARY, &text).map_err(|_| syntax_errors(&text))?;
    let mut packed = postcard::to_stdvec(&block.statements.len())?;
    let mut primitives = Vec::new();
    for statement in &block.statements {
        let StatementKind::Function(function) = &statement.kind else {
            return Err(format!("not a function: {}", &text[statement.span.bytes()]).into());
        };
        let before = &text[..statement.span.start as usize];
        let comment = before.rsplit("\n\n").next().filter(|it| it.starts_with('#')).unwrap_or("");
        let name = &function.name.text;
        let attributes = attributes(name, comment).map_err(|error| format!("`{name}`: {error}"))?;
        let is_verb = is_verb(function);
        if attributes.primitive.is_some_and(|it| matches!(it, Primitive::Verb(_)) != is_verb) {
            return Err(format!("`{name}` is a verb in only one of its two places").into());
        }
        primitives.extend(attributes.primitive);

        let mut signature = function.clone();
        signature.body.statements.clear();
        let heading = function.name.span.start as usize..function.body.span.start as usize;
        let texts = Texts {
            topic: before.lines().rev().find_map(|line| line.strip_prefix("#! ")).unwrap_or(""),
            comment,
            heading: text[heading].trim_end(),
        };
        packed.extend(postcard::to_stdvec(&Entry {
            name,
            texts: &postcard::to_stdvec(&texts)?,
            attributes,
            is_verb,
            is_generator: calls_yield(&text[function.body.span.bytes()]),
            signature: &postcard::to_stdvec(&signature)?,
            function: &postcard::to_stdvec(function)?,
        })?);
    }
    if let Some((name, _)) = PRIMITIVES.iter().find(|it| !primitives.contains(&it.1)) {
        return Err(format!("the library does not declare the primitive `{name}`").into());
    }
    let folder = std::env::var_os("OUT_DIR").ok_or("no OUT_DIR")?;
    Ok(std::fs::write(Path::new(&folder).join("library"), packed)?)
}

/// Diagnostics never show the library, so this parses it again as a program.
fn syntax_errors(text: &str) -> &'static str {
    let mut sources = Sources::default();
    let id = sources.add("library", text);
    for error in sim_syntax::parse(id, text).err().unwrap_or_default() {
        eprint!("{}", error.render(&sources, false));
    }
    "the library does not parse"
}

fn is_verb(function: &Function) -> bool {
    let receiver = function.parameters.first().and_then(|first| first.annotation.as_ref());
    receiver.is_some_and(|written| matches!(written.kind, TypeNameKind::Place(_)))
}

/// By its tokens, so that a comment or a str does not count.
fn calls_yield(body: &str) -> bool {
    sim_syntax::tokens(body).iter().any(|token| &body[token.bytes.clone()] == "yield")
}

fn attributes<'a>(name: &str, comment: &'a str) -> Result<Attributes<'a>, String> {
    let mut all = Attributes::default();
    for line in comment.lines().filter_map(|line| line.strip_prefix("#:")).map(str::trim) {
        match (line, line.split_once(' ')) {
            (_, Some(("participle", participle))) => all.participle = Some(participle),
            (_, Some(("described", forms))) => all.described = Some(forms),
            (_, Some(("also", names))) => all.aliases = Some(names),
            ("primitive", _) => {
                let found = PRIMITIVES.iter().find(|it| it.0 == name);
                all.primitive = Some(found.ok_or("there is no such primitive")?.1);
            }
            ("hidden", _) => all.is_hidden = true,
            ("partial", _) => all.is_partial = true,
            ("starts empty", _) => all.starts_empty = true,
            ("random", _) => all.is_random = true,
            ("lambda may be random", _) => all.lambda_may_be_random = true,
            ("lazy", _) => all.is_lazy = true,
            ("endless", _) => all.is_endless = true,
            ("stops early", _) => all.stops_early = true,
            ("fallback", _) => all.is_fallback = true,
            ("snapshot", _) => all.snapshots = true,
            ("progression", _) => all.keeps_progression = true,
            ("same length", _) => all.keeps_length = true,
            ("bulk sum", _) => all.bulk = Some(Bulk::Sum),
            ("bulk min", _) => all.bulk = Some(Bulk::Min),
            ("bulk max", _) => all.bulk = Some(Bulk::Max),
            ("bulk count", _) => all.bulk = Some(Bulk::Count),
            ("keys", _) => all.lists_keys = true,
            ("in place", _) => all.in_place = Some(InPlace::Always),
            ("in place if square", _) => all.in_place = Some(InPlace::IfSquare),
            _ => return Err(format!("there is no attribute `{line}`")),
        }
    }
    Ok(all)
}
