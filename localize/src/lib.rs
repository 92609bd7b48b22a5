//! Fault localization: ranking the lines of a solution by how likely they are to cause a failure.
//!
//! It has two steps. [`collect_observations`] builds one mutant schema of the solution and executes it:
//!
//! | Module | Observes |
//! |---|---|
//! | `spectrum` | What failing inputs reach that passing ones near them do not |
//! | `trials` | Which mutants make the failing inputs pass |
//! | `capacity` | Which wider types and larger arrays do |
//! | `reports` | The frames of a crash or of a sanitizer's report, and the compiler's warnings |
//!
//! [`rank_lines`] then executes nothing. It turns the observations into [`Feature`]s of each line, and those into a
//! probability, with the weights that `examples/fit_weights` fitted.

mod capacity;
mod collect;
mod evidence;
mod features;
mod nearest;
mod observations;
mod ranking;
mod reports;
mod spectrum;
mod trials;
mod weights;

use karel_model::{Finding, FindingKind, LocalizationObstacle, Note, SourceLocation, Suspect, Verdict};
use karel_runner::{Deadline, Monitor, Solution, Syntax, Timeouts};

pub use collect::collect_observations;
pub use features::{Feature, FeatureVector};
pub use observations::{Line, Observations};
pub use ranking::{Candidate, compute_probabilities, list_candidates, rank_lines};

const MAX_SUSPECTS: usize = 5;

/// Adds to `finding` the nearest input that `solution` passes and, for a source, the suspect lines or why there are none.
pub fn localize_fault(solution: &Solution, finding: &mut Finding, monitor: &dyn Monitor) {
    let FindingKind::Verdict(verdict) = finding.kind else { return };
    let timeout = match solution.source().and_then(|source| source.language().syntax) {
        Some(Syntax::Kotlin) => Timeouts::KOTLIN_LOCALIZATION,
        _ => Timeouts::LOCALIZATION * if solution.host.job_count().get() == 1 { 2 } else { 1 },
    };
    let deadline = Deadline::after(timeout, monitor);
    let (nearest, observations) = std::thread::scope(|scope| {
        let find_nearest = || nearest::find_nearest_passing(solution, &finding.input, verdict, monitor);
        let nearest = (verdict != Verdict::Nondeterministic).then(|| scope.spawn(find_nearest));
        let observations = solution.source().map(|_| collect_observations(solution, finding, deadline, monitor));
        (nearest.and_then(|thread| thread.join().expect("the search for a passing input does not panic")), observations)
    });
    finding.notes.extend(nearest.map(|passing| Note::NearestPassing(finding.input.clone(), passing)));
    let (Some(observations), Some(source)) = (observations, solution.source()) else { return };

    // The frame that triage took from standard error is untrue after `#line`, and a report's is not.
    for note in &mut finding.notes {
        if let (Note::Diagnostic { location: Some(location), .. }, Some(report)) = (note, observations.reports.first())
            && !report.kind.is_recursion_overflow()
        {
            let line = report.find_first_frame();
            *location = SourceLocation { file: source.files[line.file].path.display().to_string(), line: line.number };
        }
    }

    let mut ranked = rank_lines(&observations);
    ranked.truncate(MAX_SUSPECTS);
    finding.are_suspects_weak =
        ranked.first().is_some_and(|&(_, probability)| probability < weights::CONFIDENT_PROBABILITY);
    let create_suspect = |(Candidate { line, evidence, .. }, _)| {
        let file = &source.files[line.file];
        let text = file.decode_text().lines().nth(line.number as usize - 1).unwrap_or_default().to_owned();
        Suspect { file: file.path.display().to_string(), line: line.number, text, evidence }
    };
    finding.suspects = ranked.into_iter().map(create_suspect).collect();
    if finding.suspects.is_empty() {
        finding.notes.push(Note::NoSuspect(observations.obstacle.unwrap_or(LocalizationObstacle::NoEvidence)));
    }
}
