//! The stages from a program's text to its IR, in order.

#![deny(clippy::unwrap_used)]

pub mod check;
pub mod instrument;
pub mod library;
pub mod lower;
mod optimise;
mod plan;
pub mod settings;

use sim_ir::Executable;
use sim_source::diagnostic::Diagnostic;
use sim_source::{SourceId, Sources};
use sim_syntax::{self as syntax, Parsed, ast};

use crate::check::{Checked, Checker, tree};
use crate::lower::Storage;

/// What is known of a text, whatever errors it has. It cannot be lowered.
pub struct Analysis {
    pub tree: ast::Block,
    /// Has the declarations, the references and the scopes.
    pub checker: Checker,
    syntax_errors: Vec<Diagnostic>,
    checked: Result<Checked, Vec<Diagnostic>>,
}

/// A program without errors.
#[non_exhaustive]
pub struct ValidProgram {
    pub checker: Checker,
    pub checked: Checked,
}

/// Parses and checks any text, even one that is half typed.
pub fn analyse(sources: &Sources, id: SourceId) -> Analysis {
    Analysis::new(syntax::parse_with_recovery(id, text_of(sources, id)))
}

/// The same as [`analyse`] and [`Analysis::into_valid`], but stops early at syntax errors.
pub fn validate(sources: &Sources, id: SourceId) -> Result<ValidProgram, Vec<Diagnostic>> {
    let tree = syntax::parse(id, text_of(sources, id))?;
    Analysis::new(Parsed { tree, errors: Vec::new() }).into_valid()
}

fn text_of(sources: &Sources, id: SourceId) -> &str {
    sources.get(id).map_or("", |source| &source.text)
}

impl Analysis {
    fn new(Parsed { tree, errors }: Parsed) -> Self {
        let mut checker = Checker::default();
        let checked = checker.check(&tree);
        Self { tree, checker, syntax_errors: errors, checked }
    }

    /// The syntax errors and then the checker's errors; or if there are none, the warnings.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let of_checker = match &self.checked {
            Ok(checked) if self.syntax_errors.is_empty() => &checked.warnings[..],
            Ok(_) => &[],
            Err(errors) => errors,
        };
        self.syntax_errors.iter().chain(of_checker)
    }

    /// The program, or its errors. If some are syntax errors, it gives only those.
    pub fn into_valid(self) -> Result<ValidProgram, Vec<Diagnostic>> {
        if !self.syntax_errors.is_empty() {
            return Err(self.syntax_errors);
        }
        Ok(ValidProgram { checker: self.checker, checked: self.checked? })
    }
}

impl ValidProgram {
    pub fn to_ir(&self, options: lower::Options) -> Executable {
        compile(&self.checker.program, &self.checked, options, &mut Storage::default())
    }
}

/// Lowers and optimises code without errors. `tree` is that of the checker that passed it.
pub fn compile(
    tree: &tree::Program,
    checked: &Checked,
    options: lower::Options,
    storage: &mut Storage,
) -> Executable {
    let mut program = lower::lower(tree, &checked.main, options, storage)
        .unwrap_or_else(|too_large| too_large.into_program(storage.layouts.clone()));
    if cfg!(debug_assertions)
        && let Err(problem) = sim_ir::verify(&program)
    {
        panic!("the lowering has broken the IR: {problem}");
    }
    match options.is_unoptimised {
        true => optimise::prepare(&mut program),
        false => optimise::optimise(&mut program, options),
    }
    #[allow(unsafe_code)]
    // SAFETY: the checker has given every value its type; the lowering checks each index that the
    // library has not, and keeps an owner for what it borrows; and no pass changes what code does.
    unsafe {
        Executable::new(program)
    }
}
