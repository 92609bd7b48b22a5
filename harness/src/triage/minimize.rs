//! From a failing case to a small one: first the minimum failing size of its family, then the shrinker.

use std::ops::ControlFlow;
use std::time::Duration;

use karel_generator::{FamilyKind, shrink_case};
use karel_language::Case;
use karel_model::{Note, ProgressEvent, Recipe, Threshold, Verdict};
use karel_oracle::{RecipeExt, count_max_steps, find_subruns, is_tiny};
use karel_runner::{Deadline, Monitor};

use crate::error::Error;

/// Below this size a family's threshold says nothing that the shrunk input does not.
const MIN_THRESHOLD_SIZE: usize = 8;

/// What a subject does on a smaller case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProbeResult {
    SameFailure,
    Pass,
    /// It fails in another way, or was not followed to its end.
    Inconclusive,
}

impl ProbeResult {
    /// From whether a failure, if there is one, is the same.
    pub fn from_match(is_same_failure: Option<bool>) -> Self {
        is_same_failure.map_or(Self::Pass, |is_same| if is_same { Self::SameFailure } else { Self::Inconclusive })
    }
}

pub struct Minimized {
    pub case: Case,
    /// The family at a size that fails, where one size less passes.
    threshold: Option<Recipe>,
    /// Whether no single edit would simplify the case.
    is_minimal: bool,
}

/// `case` is taken to fail. The search for a threshold may overrun `timeout`; the shrinker may not. An
/// error from `probe` ends the work with what has been reached.
pub fn minimize_case(
    case: &Case,
    recipe: Option<Recipe>,
    mut probe: impl FnMut(&Case) -> Result<ProbeResult, Error>,
    timeout: Duration,
    monitor: &dyn Monitor,
) -> Minimized {
    let mut has_error = false;
    let mut probe_until = |case: &Case, deadline: Deadline| {
        if has_error || deadline.should_stop() {
            return ControlFlow::Break(());
        }
        match probe(case) {
            Ok(result) => ControlFlow::Continue(result),
            Err(error) => {
                has_error = true;
                if !error.is_interruption() {
                    monitor.notify(ProgressEvent::ShrinkingFailed(&error));
                }
                ControlFlow::Break(())
            }
        }
    };
    let deadline = Deadline::after(2 * timeout, monitor);
    let (start, threshold) = match recipe.filter(|recipe| recipe.family.kind() != FamilyKind::Random) {
        Some(recipe) => {
            let (smallest, is_threshold) = bisect_size(recipe, |case| probe_until(case, deadline));
            (smallest.generate_case(), (is_threshold && smallest.size >= MIN_THRESHOLD_SIZE).then_some(smallest))
        }
        None => (case.clone(), None),
    };
    let deadline = deadline.with_timeout(timeout.max(deadline.elapsed() + timeout / 2));
    let has_same_failure = |case: &Case| probe_until(case, deadline).map_continue(|it| it == ProbeResult::SameFailure);
    let shrunk = shrink_case(&start, find_subruns, has_same_failure);
    let is_minimal = shrunk.is_continue();
    let (ControlFlow::Continue(case) | ControlFlow::Break(case)) = shrunk;
    Minimized { case, threshold, is_minimal }
}

/// The minimum failing size that was found, and whether one size less was seen to pass.
fn bisect_size(recipe: Recipe, mut probe: impl FnMut(&Case) -> ControlFlow<(), ProbeResult>) -> (Recipe, bool) {
    let (mut lower, mut does_lower_pass, mut failing) = (0, false, recipe.size);
    while failing - lower > 1 {
        // Small sizes are quick to try, so the magnitude is found first.
        let size = if failing > 4 * (lower + 1) { ((lower + 1) * failing).isqrt() } else { lower.midpoint(failing) };
        match probe(&Recipe { size, ..recipe }.generate_case()) {
            ControlFlow::Break(()) => break,
            ControlFlow::Continue(ProbeResult::SameFailure) => failing = size,
            ControlFlow::Continue(other) => (lower, does_lower_pass) = (size, other == ProbeResult::Pass),
        }
    }
    (Recipe { size: failing, ..recipe }, does_lower_pass && failing - lower == 1)
}

impl Minimized {
    /// A case that is reported as it was found.
    pub fn from_original(case: Case) -> Self {
        Self { case, threshold: None, is_minimal: false }
    }

    /// Whether inputs that are only just smaller were tried.
    pub fn has_tested_boundary(&self) -> bool {
        self.is_minimal || self.threshold.is_some()
    }

    /// Where the failure starts, if the probes were conclusive for `verdict`, and whether shrinking stopped early.
    pub fn list_notes(&self, verdict: Option<Verdict>) -> Vec<Note> {
        let threshold = self.threshold.filter(|_| !is_tiny(&self.case)).zip(verdict).map(|(recipe, verdict)| {
            let steps =
                [recipe.size - 1, recipe.size].map(|size| count_max_steps(&Recipe { size, ..recipe }.generate_case()));
            Note::Threshold(Threshold { family: recipe.family, size: recipe.size, steps, verdict })
        });
        threshold.into_iter().chain((!self.is_minimal).then_some(Note::ShrinkingStopped)).collect()
    }
}
