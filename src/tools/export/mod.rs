//! Writes a program as one C++14 file, from its optimised IR.
//!
//! `flatten` turns a function's instructions into statements, with the expressions of `operations`
//! and `natives`; `blocks` turns their jumps into loops and conditions; and `runtime` adds the
//! definitions that the result uses.

mod blocks;
mod declarations;
mod expression;
mod flatten;
mod function;
mod layout_checks;
mod literals;
mod names;
mod natives;
mod operations;
mod prepare;
mod runtime;
mod shapes;
mod types;

use sim_compiler::{ValidProgram, lower};
use sim_ir::Program;
use sim_ir::site::Problem;
use sim_source::diagnostic::Diagnostic;
use sim_source::{Source, Sources};

use self::declarations::Unit;
use self::runtime::Selection;

/// Judges take far less, and a C++ compiler would need minutes.
const MAX_INSTRUCTIONS: usize = 50_000;
/// What judges take as a source file.
const BYTE_LIMITS: [usize; 2] = [32_000, 64_000];

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub seed: u64,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Solution,
    /// Prints nothing, and exits with 42 for a valid input and 43 for any other. A strict one also
    /// wants the layout that `sim gen` writes.
    Validator { is_strict: bool },
}

/// The best form that keeps to the lowest limit that any form does.
pub fn to_cpp(
    program: &ValidProgram,
    sources: &Sources,
    options: Options,
) -> Result<String, Diagnostic> {
    let unknown = Source { name: String::new(), text: String::new() };
    let source = sources.get(program.checked.main.span.source).unwrap_or(&unknown);
    let written = |is_compact| {
        let lowering = lower::Options {
            keeps_names: true,
            keeps_cells_wide: true,
            is_compact,
            ..Default::default()
        };
        write(&program.to_ir(lowering), source, options)
    };
    let mut forms: Vec<String> = written(false).into_iter().flatten().collect();
    if forms.iter().all(|form| form.len() >= BYTE_LIMITS[0]) {
        forms.extend(written(true)?);
    }
    let fitting = |limit| forms.iter().position(|form| form.len() < limit);
    let chosen = BYTE_LIMITS.into_iter().find_map(fitting).unwrap_or(forms.len() - 1);
    Ok(forms.swap_remove(chosen))
}

/// The file with the runtime's comments, and without them.
fn write(ir: &Program, source: &Source, options: Options) -> Result<[String; 2], Diagnostic> {
    check_size(ir, source)?;
    let mut unit = Unit::new(ir, &source.text, options.role);
    let functions = (0..ir.functions.len()).map(|number| function::write(&mut unit, number));
    let functions = functions.collect::<Result<Vec<_>, _>>().map_err(|problem| {
        Diagnostic::error("export::failed", format!("cannot export {}: {problem}", source.name))
    })?;
    let generic_uses = std::mem::take(&mut unit.types.generic_uses);
    let code = unit.finish(&functions);
    let Selection { includes, definitions } = runtime::select(&code, &generic_uses, options);
    let heading = heading(source, options.role);
    let bare = runtime::without_comments(&definitions);
    Ok([definitions, bare].map(|runtime| {
        let body = with_tabs(&format!("// The runtime.\n\n{runtime}// The program.\n\n{code}"));
        let main = "int main() { return sim::run_program(); }";
        format!("{heading}\n{includes}\nnamespace sim {{\n\n{body}}}  // namespace sim\n\n{main}\n")
    }))
}

/// Judges count bytes, and a tab is half of two spaces.
fn with_tabs(code: &str) -> String {
    let line = |line: &str| {
        let text = line.trim_start_matches(' ');
        "\t".repeat((line.len() - text.len()) / 2) + text
    };
    code.split_inclusive('\n').map(line).collect()
}

fn check_size(ir: &Program, source: &Source) -> Result<(), Diagnostic> {
    // What is too large even to lower has become a program that only says so.
    let is_given_up = ir
        .sites
        .iter()
        .any(|site| matches!(site.problem, Problem::Message { code: "limit::code_size", .. }));
    let instructions = ir.functions.iter().flat_map(|function| &function.code);
    let size: usize = instructions.map(|inst| 1 + (inst.args.len() + inst.outs.len()) / 4).sum();
    if !is_given_up && size <= MAX_INSTRUCTIONS {
        return Ok(());
    }
    let message = format!(
        "{} is too large to export: with its built-ins inlined, it passes 50,000 operations",
        source.name
    );
    let help = "move repeated or deeply nested code into functions, and keep wide tuples in lists";
    Err(Diagnostic::error("export::too_large", message).help(help))
}

fn heading(source: &Source, role: Role) -> String {
    // The folders above it are nobody's business at a judge.
    let name = source.name.rsplit(['/', '\\']).next().unwrap_or("");
    let what = match role {
        Role::Solution => "",
        Role::Validator { .. } => "An input validator: it exits with 42 if the input is valid.\n",
    };
    literals::comment(&format!(
        "Generated from {name} by `sim export`, version {}. Standard C++14.\n{what}The source:\n\n{}",
        env!("CARGO_PKG_VERSION"),
        source.text.trim_end(),
    ))
}
