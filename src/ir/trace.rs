//! What is known of a traced program before it runs: where its steps are, and what they can see.

use sim_source::Span;

/// What a traced program tells the recorder. The numbers are indexes into the [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hook {
    Enter,
    Leave,
    /// Asks whether every variable in scope is wanted: at the first step that is kept, and after
    /// a call, which may have used the same variables.
    IsBehind,
    /// Passes a variable in answer to that.
    Restore(usize),
    /// Passes a variable that may have been written, and then any indexes known to lead to the
    /// part that was.
    Write(usize),
    /// Ends a step at a site.
    Step(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub sites: Vec<Site>,
    pub variables: Vec<Watched>,
    /// The first stands for the top level.
    pub functions: Vec<String>,
    /// For each loop, the loop around it.
    pub loops: Vec<Option<usize>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub kind: SiteKind,
    pub span: Span,
    pub function: usize,
    /// The variable that came into scope last.
    pub scope: Option<usize>,
    pub innermost_loop: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SiteKind {
    #[default]
    Statement,
    True,
    False,
    Round,
    Call,
    Return,
    Show,
    Error,
}

#[derive(Clone, Debug)]
pub struct Watched {
    pub name: String,
    pub function: usize,
    /// The variable that came into scope before it.
    pub outer: Option<usize>,
}
