//! The replay stage: the inputs of the findings that earlier searches saved.

use karel_language::Case;
use karel_model::{FindingKind, FindingRecord, ProgressEvent, Verdict};
use karel_oracle::{BoundsExt, create_test};
use karel_runner::{ExecutionResult, Executor, Instrumentation, RetryPolicy, Sample};

use super::{StageContext, StagePlan, sanitize};
use crate::atomic_fs::compute_digest;
use crate::error::Error;
use crate::finding_store::load_findings;
use crate::targets::{Candidate, Outcome, Target, Trial};

/// What a saved input shows now.
#[allow(clippy::large_enum_variant, reason = "each value is matched at once")]
enum Replay {
    Fails(ExecutionResult),
    /// New processes pass it, with the build that failed.
    Passes,
    /// It was not seen to fail, which for this finding proves nothing.
    Inconclusive,
}

/// Executes the saved inputs, the solution's own first, and reports what has become of its own findings.
pub fn replay_findings(context: &mut StageContext) -> Result<(), Error> {
    let (options, monitor, name) = (context.campaign.options, context.campaign.monitor, context.target.solution.name());
    let is_selected = |(record, case): &(FindingRecord, Case)| {
        let recipe = record.details.as_ref().and_then(|finding| finding.recipe);
        let is_of_selected_family =
            recipe.map_or(options.families.is_majority(), |recipe| options.families.contains(recipe.family));
        is_of_selected_family && options.bounds.contains_case(case)
    };
    let mut findings = load_findings(&options.output_directory, monitor);
    findings.retain(is_selected);
    findings.sort_by_cached_key(|(record, case)| (record.subject != name, case.to_string().len()));
    for (record, case) in findings {
        let is_own = record.subject == name;
        if !is_own && context.campaign.is_over() {
            break;
        }
        match replay_finding(context, &record, &case, is_own)? {
            Replay::Fails(failure) => {
                let is_confirmed = if context.campaign.is_over() {
                    // Confirming a hang would take the whole time limit.
                    let mut executor = Executor::new(context.target.solution, failure.instrumentation, monitor);
                    !failure.is_cut_off
                        && Sample::collect(&mut executor, &create_test(&case), RetryPolicy::REPLAY)?.failure.is_some()
                } else {
                    let finding_count = context.campaign.summary.findings.len();
                    let candidate = Candidate { index: record.case, case, recipe: None, failure };
                    context.campaign.process_candidate(context.target, candidate, record.details.as_ref())?;
                    context.campaign.summary.findings.len() > finding_count
                };
                if is_own && is_confirmed {
                    monitor.notify(ProgressEvent::StillFails(record.directory()));
                }
            }
            Replay::Passes if is_fixed(context, &record) => {
                monitor.notify(ProgressEvent::Fixed { directory: record.directory(), verdict: &record.verdict });
                context.result.fixed.push(record.directory().to_owned());
            }
            Replay::Passes => {
                monitor.notify(ProgressEvent::PassesNow { directory: record.directory(), verdict: &record.verdict })
            }
            Replay::Inconclusive => {}
        }
    }
    Ok(())
}

fn replay_finding(context: &StageContext, record: &FindingRecord, case: &Case, is_own: bool) -> Result<Replay, Error> {
    let (target, monitor, test) = (context.target, context.campaign.monitor, create_test(case));
    let trial = Trial { case, recipe: None, position: 0, is_cancelled: &|| monitor.is_interrupted() };
    match target.check_test(&mut target.create_worker(), &test, trial)? {
        Outcome::Failed(failure) => return Ok(Replay::Fails(failure)),
        Outcome::Passed if is_own => {}
        _ => return Ok(Replay::Inconclusive),
    }
    let has_verdict = |verdict| record.verdict == FindingKind::Verdict(verdict).to_string();
    let instrumentation = match has_verdict(Verdict::UndefinedBehaviour) {
        true if StagePlan::new(target.options).sanitizes && sanitize::is_available(target)? => {
            Instrumentation::Sanitizers
        }
        true => return Ok(Replay::Inconclusive),
        false => Instrumentation::Plain,
    };
    let sample =
        Sample::collect(&mut Executor::new(target.solution, instrumentation, monitor), &test, RetryPolicy::CONFIRM)?;
    Ok(match sample.failure {
        Some(failure) if target.is_reportable(&failure) => Replay::Fails(failure),
        None if !has_verdict(Verdict::Nondeterministic) => Replay::Passes,
        _ => Replay::Inconclusive,
    })
}

/// A finding that passes is fixed only if the solution has changed, and the limits have not.
fn is_fixed(context: &StageContext, record: &FindingRecord) -> bool {
    let solution = context.target.solution;
    record.details.as_ref().and_then(|finding| finding.conditions.as_ref()).is_some_and(|conditions| {
        conditions.limits == solution.host.limits
            && conditions.source_digest != compute_digest(&solution.submission.concatenate_files())
    })
}
