//! Counts a run's steps, and keeps the changes of those in a window.

use sim_ir::layout::LayoutId;
use sim_ir::trace::{Hook, Plan, Site, SiteKind};
use sim_source::Span;
use sim_vm::format::describe;
use sim_vm::output::Output;
use sim_vm::view::{Values, View};
use sim_vm::{Fault, Tracer};

use super::shadow::{Editor, Shadow};
use super::transcript::Transcript;

/// No step is kept after the one that takes the recording past this size.
const MAX_RECORDING_BYTES: usize = 16 << 20;
/// How many slots the shadows of all variables may take together.
const MAX_SHADOW_SLOTS: usize = 8 << 20;
/// A run that has taken this many steps may never end.
const LONG_RUN_STEPS: u64 = 1 << 26;

/// Which steps to keep. They count from 1.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub first: u64,
    pub count: u64,
}

pub struct Recorder {
    pub window: Window,
    /// How many steps the run has taken.
    pub total: u64,
    pub kept: u64,
    /// Whether no more steps will be kept.
    pub is_full: bool,
    /// Called once, if the run goes on for long after that.
    pub on_long_run: Option<Box<dyn FnOnce()>>,
    pub(super) plan: Plan,
    /// The steps that were kept, as JSON, with commas between.
    pub(super) steps: Vec<u8>,
    /// What they printed, by their index.
    pub(super) output: Vec<(u64, String)>,
    pub(super) variables: Vec<Tracked>,
    editor: Editor,
    transcript: Transcript,
    output_bytes: usize,
    is_behind: bool,
    /// The calls in progress.
    depth: usize,
    /// The site and the depth of the last step that was kept.
    latest: (Site, usize),
}

/// A variable has one shadow, whichever call it belongs to. The calls of a recursive function
/// mostly hold much the same, so going from one to another is a small change.
#[derive(Default)]
pub(super) struct Tracked {
    pub layout: Option<LayoutId>,
    shadow: Option<Shadow>,
    /// The depth of the call whose value the page has.
    depth: Option<usize>,
    /// It is not tried again, which would be slow.
    was_too_large: bool,
}

impl Recorder {
    /// The program's output must pass through the transcript.
    pub fn new(plan: Plan, window: Window, transcript: Transcript) -> Self {
        Self {
            window,
            total: 0,
            kept: 0,
            variables: plan.variables.iter().map(|_| Tracked::default()).collect(),
            plan,
            steps: Vec::new(),
            output: Vec::new(),
            editor: Editor::new(MAX_SHADOW_SLOTS),
            transcript,
            output_bytes: 0,
            is_full: false,
            on_long_run: None,
            is_behind: true,
            depth: 0,
            latest: Default::default(),
        }
    }

    /// Whether the step under way is kept.
    #[inline]
    fn is_recording(&self) -> bool {
        self.total + 1 >= self.window.first && !self.is_full
    }

    /// Whether the last step of the run is the last that was kept.
    pub fn has_kept_the_end(&self) -> bool {
        self.window.first - 1 + self.kept == self.total
    }

    /// The window of the run's last steps.
    pub fn closing_window(&self, has_failed: bool) -> Window {
        let is_too_large = self.is_full && self.kept < self.window.count;
        let count = if is_too_large { self.kept.div_ceil(2) } else { self.window.count };
        // An error is no step to begin at: it shows the variables of the step before.
        Window { first: self.total.saturating_sub(count.max(1 + u64::from(has_failed))) + 1, count }
    }

    /// Counts an error as the last step. It shows the variables as the step before left them.
    pub fn fail_at(&mut self, span: Option<Span>) {
        if self.has_kept_the_end() && (self.kept > 0 || self.total == 0) {
            let (site, depth) = self.latest;
            let span = span.unwrap_or(site.span);
            self.plan.sites.push(Site { kind: SiteKind::Error, span, ..site });
            self.editor.edits.clear();
            self.keep_step(self.plan.sites.len() - 1, depth);
        }
        self.total += 1;
    }

    fn owning_depth(&self, variable: usize) -> usize {
        if self.plan.variables[variable].function == 0 { 0 } else { self.depth }
    }

    fn is_current(&self, variable: usize) -> bool {
        self.variables[variable].depth == Some(self.owning_depth(variable))
    }

    fn assign(&mut self, variable: usize, values: &[View]) {
        let value = values[0];
        let depth = self.owning_depth(variable);
        let indexes = if self.is_current(variable) { &values[1..] } else { &[] };
        let tracked = &mut self.variables[variable];
        (tracked.layout, tracked.depth) = (Some(value.layout()), Some(depth));
        if tracked.was_too_large
            || self.editor.assign(variable, &mut tracked.shadow, value, indexes).is_err()
        {
            tracked.was_too_large = true;
            self.editor.describe(variable, &describe(value));
        }
    }

    fn keep_step(&mut self, site: usize, depth: usize) {
        let comma = if self.kept > 0 { "," } else { "" };
        self.steps.extend(format!("{comma}[{site},{depth}").bytes());
        self.steps.append(&mut self.editor.edits);
        self.steps.push(b']');
        let printed = self.transcript.take();
        if !printed.is_empty() {
            // In the page, each of these takes up to six bytes.
            let escaped = printed.matches(|ch| ch < ' ' || "<\"\\".contains(ch)).count();
            self.output_bytes += size_of::<(u64, String)>() + printed.len() + 5 * escaped;
            self.output.push((self.kept, printed));
        }
        self.latest = (self.plan.sites[site], depth);
        self.kept += 1;
        self.is_full = self.kept >= self.window.count
            || self.steps.len() + self.output_bytes > MAX_RECORDING_BYTES;
    }
}

impl Tracer for Recorder {
    fn hook(&mut self, hook: Hook, values: Values, output: &mut Output) -> Result<bool, Fault> {
        match hook {
            Hook::Enter => self.depth += 1,
            Hook::Leave => (self.depth, self.is_behind) = (self.depth - 1, true),
            Hook::Step(_) if !self.is_recording() => {
                self.total += 1;
                if self.is_full && self.total.is_multiple_of(LONG_RUN_STEPS) {
                    self.on_long_run.take().into_iter().for_each(|tell| tell());
                }
            }
            _ if !self.is_recording() => {}
            Hook::IsBehind => return Ok(std::mem::take(&mut self.is_behind)),
            Hook::Restore(variable) if self.is_current(variable) => {}
            Hook::Restore(variable) | Hook::Write(variable) => {
                self.assign(variable, &values.collect::<Vec<_>>());
            }
            Hook::Step(site) => {
                output.flush()?;
                self.keep_step(site, self.depth);
                self.total += 1;
            }
        }
        Ok(false)
    }
}
