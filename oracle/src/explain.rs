//! Runs the engines to explain a case or a finding. The results are plain `karel_model` types, for a report to render.

mod analysis;
mod call_trace;
mod chain;
mod frames;
mod playback;
mod timeline;
mod trace;

use karel_interpreter::{Analysis, Link, TooLarge, solve_soon};
use karel_language::{Answer, Case, Site};
use karel_model::{CaseExplanation, CycleSites, ExplainError, Finding, FindingExplanation, RunExplanation, panics};

use crate::solve_with_fixpoint;
use analysis::analyze_runs;
pub use call_trace::trace_calls;
pub use playback::{build_playback, check_playable};

/// The maximum number of programs in a [`CycleSites`].
const MAX_CYCLE_PROGRAMS: usize = 3;

/// The maximum number of links of a cycle that are searched for sites.
const MAX_SEARCHED_LINKS: usize = 2000;

/// Explains as many runs of `case` as the work budget allows. Fails if even the answers exceed it.
pub fn explain_case(case: &Case) -> Result<CaseExplanation, TooLarge> {
    let answers = solve_soon(case)?;
    Ok(CaseExplanation { answers, runs: explain_runs(case, &Vec::from_iter(0..case.runs.len())) })
}

/// Explains one run of `case`.
///
/// # Panics
///
/// If `run_index` is out of range.
pub fn explain_run(case: &Case, run_index: usize) -> Result<RunExplanation, ExplainError> {
    explain_runs(case, &[run_index]).pop().ok_or(ExplainError::TooLarge(run_index))
}

/// Computes the expected answers of `finding`, and explains its failing run. It never panics,
/// although the finding may be a panic of these very engines.
pub fn explain_finding(finding: &Finding) -> FindingExplanation {
    let expected = compute_expected_answers(finding);
    let failing_run = finding.select_run_to_explain(&expected).map(|run_index| {
        panics::catch(|| explain_run(&finding.input, run_index))
            .unwrap_or_else(|message| Err(ExplainError::Panic(message)))
    });
    FindingExplanation { expected, failing_run }
}

/// The expected answers for the input of `finding`, or none if the engine panics.
pub fn compute_expected_answers(finding: &Finding) -> Vec<Answer> {
    panics::catch(|| solve_with_fixpoint(&finding.input)).unwrap_or_default()
}

fn explain_runs(case: &Case, run_indices: &[usize]) -> Vec<RunExplanation> {
    let runs = analyze_runs(case, run_indices, |analysis, run| {
        let cycle = run.lasso.as_ref().map_or(&[][..], |lasso| &lasso.cycle);
        Some((run.index, run.to_outcome(), find_cycle_sites(analysis, cycle)))
    });
    runs.into_iter()
        .map(|((run_index, outcome, cycle_sites), path)| RunExplanation { run_index, outcome, path, cycle_sites })
        .collect()
}

/// `cycle` must belong to the current run of `analysis`.
fn find_cycle_sites(analysis: &mut Analysis, cycle: &[Link]) -> CycleSites {
    let mut sites = CycleSites { programs: Vec::new(), is_complete: cycle.len() <= MAX_SEARCHED_LINKS };
    for link in cycle.iter().take(MAX_SEARCHED_LINKS) {
        let events = analysis.replay(link.fragment, link.start);
        let Site { owner, offset } = events.last().expect("a link enters the next").site;
        if let Some((_, offsets)) = sites.programs.iter_mut().find(|(known, _)| *known == owner) {
            offsets.insert(offset);
        } else if sites.programs.len() < MAX_CYCLE_PROGRAMS {
            sites.programs.push((owner, [offset].into()));
        } else {
            sites.is_complete = false;
            break;
        }
    }
    sites
}
