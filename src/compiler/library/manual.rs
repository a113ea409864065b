//! The library's manual, made from the definitions: for `sim doc`, messages and `docs/library.md`.

use sim_source::diagnostic::{Diagnostic, suggest};
use sim_syntax::habits;

use super::classes::PUBLIC_CLASSES;
use super::shapes::ShapeWord;
use super::{Definition, Overload, definitions, overloads};

/// With its indent, a description fits a terminal of 80 columns.
const PROSE_COLUMNS: usize = 77;

/// One description, with the signatures that share it.
pub struct Entry {
    definitions: Vec<&'static Definition>,
}

/// A run of lines in an entry.
#[derive(Debug, PartialEq, Eq)]
pub enum Section {
    Prose(String),
    Picture(String),
    /// A whole program, with what it prints after each `#>`.
    Example(String),
}

impl Entry {
    /// The names that lead here; the first is its own.
    pub fn names(&self) -> Vec<&'static str> {
        let first = self.definitions[0];
        [first.name].into_iter().chain(first.participle()).chain(first.aliases()).collect()
    }

    /// The first has the description.
    pub fn definitions(&self) -> &[&'static Definition] {
        &self.definitions
    }

    /// Its first paragraph.
    pub fn summary(&self) -> Option<String> {
        match self.sections().into_iter().next() {
            Some(Section::Prose(prose)) => Some(prose),
            _ => None,
        }
    }

    pub fn signatures(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for is_participle in [false, true] {
            let wanted =
                self.definitions.iter().filter(|it| !is_participle || it.participle().is_some());
            lines.extend(
                wanted.map(|&definition| signature(Overload { definition, is_participle })),
            );
        }
        lines
    }

    pub fn sections(&self) -> Vec<Section> {
        let text = self.definitions[0].manual().collect::<Vec<_>>().join("\n");
        let mut sections: Vec<Section> = text
            .split("\n\n")
            .map(|block| {
                match block.strip_prefix("    ").map(|code| code.replace("\n    ", "\n")) {
                    None => Section::Prose(block.to_owned()),
                    Some(code) if code.contains("#>") => Section::Example(code),
                    Some(picture) => Section::Picture(picture),
                }
            })
            .collect();
        if let (true, Some(Section::Prose(prose))) =
            (self.definitions.iter().any(|it| it.is_partial()), sections.first_mut())
        {
            prose
                .push_str("\nPartial: where it finds nothing, it is an error unless `??` follows.");
        }
        sections
    }

    fn plain(&self) -> String {
        let mut text = self.signatures().join("\n") + "\n";
        for section in self.sections() {
            text += &match section {
                Section::Prose(prose) => {
                    let wrapped = textwrap::fill(&prose.replace('\n', " "), PROSE_COLUMNS);
                    format!("\n{}\n", indented(&wrapped, 2))
                }
                Section::Picture(block) | Section::Example(block) => {
                    format!("\n{}\n", indented(&block, 6))
                }
            };
        }
        text
    }

    pub fn markdown(&self) -> String {
        let mut text = format!("```text\n{}\n```\n", self.signatures().join("\n"));
        for section in self.sections() {
            text += &match section {
                Section::Prose(prose) => format!("\n{prose}\n"),
                Section::Picture(picture) => format!("\n```text\n{picture}\n```\n"),
                Section::Example(code) => format!("\n```sim\n{code}\n```\n"),
            };
        }
        text
    }
}

fn indented(text: &str, by: usize) -> String {
    text.lines().map(|line| format!("{:by$}{line}", "")).collect::<Vec<_>>().join("\n")
}

/// In the order of the library's files. An overload with no description joins its namesake's.
pub fn entries() -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for definition in definitions().iter().filter(|it| !it.is_hidden()) {
        match entries.iter_mut().rfind(|entry| entry.definitions[0].name == definition.name) {
            Some(entry) if definition.manual().next().is_none() => {
                entry.definitions.push(definition)
            }
            _ => entries.push(Entry { definitions: vec![definition] }),
        }
    }
    entries
}

/// Each parameter as its name, its type, and whether it can be left out.
fn parameters(definition: &Definition) -> Vec<(&'static str, &'static str, bool)> {
    let text = |span| definition.text_in_heading(span);
    let written = definition.signature().parameters.iter();
    written
        .map(|it| {
            (
                text(it.name.span),
                it.annotation.as_ref().map_or("", |ty| text(ty.span)),
                it.default.is_some(),
            )
        })
        .collect()
}

/// Each parameter as [`signature`] writes it.
pub fn typed_parameters(overload: Overload) -> Vec<String> {
    spelled_parameters(overload, true)
}

fn spelled_parameters(overload: Overload, with_types: bool) -> Vec<String> {
    parameters(overload.definition)
        .into_iter()
        .map(|(name, ty, is_optional)| {
            let text = if with_types {
                format!("{name}: {}", ty.trim_start_matches('&'))
            } else {
                name.to_owned()
            };
            match ty.starts_with("many") {
                true => "...".to_owned(),
                false if is_optional => format!("[{text}]"),
                false => text,
            }
        })
        .collect()
}

fn spelled(overload: Overload, with_types: bool) -> String {
    let mut all = spelled_parameters(overload, with_types);
    let receiver = overload.is_verb().then(|| all.remove(0));
    let receiver =
        receiver.map(|it| if with_types { format!("({it}).") } else { format!("{it}.") });
    format!("{}{}({})", receiver.unwrap_or_default(), overload.name(), all.join(", "))
}

pub fn signature(overload: Overload) -> String {
    let definition = overload.definition;
    if let Some(described) = definition.described() {
        return described.to_owned();
    }
    let result = match &definition.signature().result {
        Some(result) => Some(definition.text_in_heading(result.span)),
        None => overload.is_participle.then(|| parameters(definition)[0].1.trim_start_matches('&')),
    };
    spelled(overload, true) + &result.map(|ty| format!(" -> {ty}")).unwrap_or_default()
}

/// The ways to call a built-in, without types.
pub(crate) fn usages(name: &str) -> Vec<String> {
    let mut usages: Vec<String> = overloads(name)
        .iter()
        .filter(|it| !it.definition.is_hidden())
        .map(|&it| spelled(it, false))
        .collect();
    usages.dedup();
    usages
}

/// Every name that has an entry.
pub fn names() -> Vec<&'static str> {
    entries().iter().flat_map(Entry::names).collect()
}

/// The words that the shapes of `read` are written with.
pub fn shape_words() -> Vec<&'static str> {
    ShapeWord::names().into()
}

/// The ways to write a shape, as code.
pub fn shape_forms(word: &str) -> impl Iterator<Item = &'static str> + use<> {
    ShapeWord::named(word).map_or("", ShapeWord::forms).split('`').skip(1).step_by(2)
}

/// The entries of a built-in.
pub fn page(name: &str) -> Option<String> {
    let entries: Vec<Entry> =
        entries().into_iter().filter(|entry| entry.names().contains(&name)).collect();
    let mut text = entries.iter().map(Entry::plain).reduce(|a, b| a + "\n" + &b)?;
    let classes = classes_in(&entries);
    if !classes.is_empty() {
        text = text + "\n" + &classes.join("\n") + "\n";
    }
    Some(text)
}

/// A sentence on each class of types, such as `items`, that these entries' signatures have.
pub fn classes_in(entries: &[Entry]) -> Vec<String> {
    let signatures: String = entries.iter().flat_map(Entry::signatures).collect();
    let is_used = |class: &str| {
        ["[", ",", ")", "]"].iter().any(|after| signatures.contains(&format!(": {class}{after}")))
    };
    let used = PUBLIC_CLASSES.iter().filter(|class| is_used(class.1));
    used.map(|(_, name, meaning)| format!("`{name}` is {meaning}.")).collect()
}

/// The error for a name that has no page.
pub fn no_page(name: &str) -> Diagnostic {
    let similar = || suggest(name, names()).map(|similar| format!("did you mean `{similar}`?"));
    let help = habits::for_function(name).map(str::to_owned).or_else(similar);
    Diagnostic::error("usage::doc", format!("there is no built-in `{name}`"))
        .help(help.unwrap_or_else(|| "`sim doc` lists them all".to_owned()))
}

/// The entries, by topic.
fn topics() -> Vec<(&'static str, Vec<Entry>)> {
    let mut topics: Vec<(&str, Vec<Entry>)> = Vec::new();
    for entry in entries() {
        match topics.last_mut() {
            Some((topic, entries)) if *topic == entry.definitions[0].topic() => entries.push(entry),
            _ => topics.push((entry.definitions[0].topic(), vec![entry])),
        }
    }
    topics
}

/// What `sim doc` shows.
pub fn index() -> String {
    let mut text = String::new();
    for (topic, entries) in topics() {
        text += &format!("{topic}\n ");
        let mut width = 1;
        for name in entries.iter().flat_map(Entry::names) {
            if width + name.len() >= 79 {
                text += "\n ";
                width = 1;
            }
            text += &format!(" {name}");
            width += name.len() + 1;
        }
        text += "\n\n";
    }
    text + "`sim doc NAME` describes one, or a keyword such as `read` or `match`.\n"
}

/// The text of `docs/library.md`.
#[cfg(test)]
fn markdown() -> String {
    let mut text = include_str!("introduction.md").to_owned();
    for (_, name, meaning) in PUBLIC_CLASSES {
        text += &format!("| `{name}` | {meaning} |\n");
    }
    let anchor = |topic: &str| topic.to_lowercase().replace(',', "").replace(' ', "-");
    text += "\n";
    for (topic, _) in topics() {
        text += &format!("- [{topic}](#{})\n", anchor(topic));
    }
    for (topic, entries) in topics() {
        text += &format!("\n## {topic}\n");
        for entry in entries {
            text += &format!("\n### {}\n\n{}", entry.names().join(", "), entry.markdown());
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_has_a_description_and_an_example() {
        for name in crate::library::function_names() {
            assert!(page(name).is_some(), "{name}");
        }
        for entry in entries() {
            let sections = entry.sections();
            assert!(
                matches!(sections[..], [Section::Prose(_), .., Section::Example(_)]),
                "{:?}",
                entry.names()
            );
        }
    }

    /// The script tests run the page's examples.
    #[test]
    fn the_library_page_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/library.md");
        if std::env::var_os("SIM_UPDATE").is_some() {
            std::fs::write(path, markdown()).unwrap();
        }
        let is_current = std::fs::read_to_string(path).unwrap() == markdown();
        assert!(is_current, "docs/library.md is stale: run `SIM_UPDATE=1 cargo test library_page`");
    }
}
