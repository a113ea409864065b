//! The crate's build script. It parses the library, which would otherwise take a third of the time
//! of every short run, and packs it into one file.
#[path = "library/entry.rs"]
mod entry;

use std::error::Error;
use std::path::Path;

use sim_source::SourceId;
use sim_syntax as syntax;
use sim_syntax::ast::{Statement, StatementKind};

use self::entry::Entry;

/// In the order of the manual.
const FILES: [&str; 15] = [
    include_str!("library/lists.sim"),
    include_str!("library/collections.sim"),
    include_str!("library/tables.sim"),
    include_str!("library/positions.sim"),
    include_str!("library/dice.sim"),
    include_str!("library/grids.sim"),
    include_str!("library/lines.sim"),
    include_str!("library/flood.sim"),
    include_str!("library/search.sim"),
    include_str!("library/combinatorics.sim"),
    include_str!("library/numbers.sim"),
    include_str!("library/text.sim"),
    include_str!("library/program.sim"),
    include_str!("library/operators.sim"),
    include_str!("library/primitives.sim"),
];

fn main() -> Result<(), Box<dyn Error>> {
    // Any change to what it includes builds it again, and so runs it again.
    println!("cargo::rerun-if-changed=build.rs");
    let mut packed = Vec::new();
    for file in FILES {
        let topic = file.lines().next().and_then(|line| line.strip_prefix("#! ")).unwrap_or("");
        for (comment, text) in functions(file) {
            packed.extend(pack(topic, comment, text)?);
        }
    }
    Ok(std::fs::write(
        Path::new(&std::env::var_os("OUT_DIR").ok_or("no OUT_DIR")?).join("library"),
        packed,
    )?)
}

/// The comment and the text of each function. It starts in column 0, and ends on that line or
/// with a `}` in column 0.
fn functions(file: &str) -> Vec<(&str, &str)> {
    let (mut all, mut at, mut comment, mut start) = (Vec::new(), 0, 0, None);
    for line in file.split_inclusive('\n') {
        let (is_heading, end) = (line.starts_with("fn "), at + line.len());
        start = start.or(is_heading.then_some(at));
        let closes = (is_heading || line.starts_with('}')) && line.ends_with("}\n");
        if let Some(start) = start.take_if(|_| closes) {
            all.push((&file[comment..start], &file[start..end - 1]));
        }
        comment = if start.is_none() && line == "\n" { end } else { comment };
        at = end;
    }
    all
}

fn pack(topic: &str, comment: &str, text: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let block =
        syntax::parse(SourceId::LIBRARY, text).map_err(|errors| format!("{text}: {errors:?}"))?;
    let [Statement { kind: StatementKind::Function(function), .. }] = &block.statements[..] else {
        return Err(format!("{text} is not one function").into());
    };
    let mut signature = function.clone();
    signature.body.statements.clear();
    let attributes = comment.split_inclusive('\n').rev().take_while(|line| line.starts_with("#: "));
    let (manual, attributes) =
        comment.split_at(comment.len() - attributes.map(str::len).sum::<usize>());
    let entry = Entry {
        name: &function.name.text,
        topic,
        manual,
        attributes,
        heading: text["fn ".len()..function.body.span.start as usize].trim_end(),
        is_generator: text.contains("yield("),
        signature: &postcard::to_stdvec(&signature)?,
        function: &postcard::to_stdvec(function)?,
    };
    Ok(postcard::to_stdvec(&entry)?)
}
