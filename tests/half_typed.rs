//! Every prefix of a program can be analysed, as an editor does while it is typed.

mod support;

use sim_compiler::analyse;
use sim_source::Sources;
use support::{files_under, in_parallel};

/// `SIM_PREFIX_PROGRAMS` asks for more programs.
fn programs() -> Vec<String> {
    let count = std::env::var("SIM_PREFIX_PROGRAMS").map_or(5, |it| it.parse().expect("a count"));
    let paths = files_under("programs", "sim");
    let chosen = paths.iter().step_by((paths.len() / count).max(1)).take(count);
    chosen.map(|path| std::fs::read_to_string(path).expect("a readable file")).collect()
}

#[test]
fn every_prefix_of_a_program_is_analysed() {
    in_parallel(&programs(), |program| {
        let mut known_names = 0;
        for (end, next) in program.char_indices() {
            let text = &program[..end];
            let mut sources = Sources::default();
            let id = sources.add("test.sim", text);
            let analysis = stacker::grow(16 << 20, || analyse(&sources, id));
            let checker = &analysis.checker;
            let labels = analysis.diagnostics().flat_map(|it| &it.labels).map(|it| it.span);
            for span in labels.chain(checker.references().iter().map(|it| it.span)) {
                assert!(text.get(span.bytes()).is_some(), "{text}");
            }
            for id in checker.variables_at(end as u32) {
                assert!(text.contains(&checker.program.variables[id].name), "{text}");
            }
            // A further line never loses what was known of the lines before.
            if next == '\n' {
                let definitions = checker.references().iter().filter(|it| it.is_definition);
                let count = definitions.count();
                assert!(count >= known_names, "{text}");
                known_names = count;
            }
        }
        assert!(known_names > 0, "{program}");
    });
}
