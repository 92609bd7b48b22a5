//! The user's accepted solutions: checking that they pass, and finding tests that kill their mutants.

use karel_language::Case;
use karel_model::{AcceptedSolution, JudgedSolution, TestGroup, TestPurpose};
use karel_mutation::{AnalysisOptions, MutantStatus, analyze_mutants};
use karel_runner::{Batch, Deadline, Monitor, Timeouts};

use super::entry::Entry;
use super::options::PackageOptions;
use super::suite::judge_entries;
use crate::error::Error;
use crate::mutants::prepare_program;

/// Judges the `accepted` solutions on `entries`. It is an error if one fails.
pub fn check_accepted(
    entries: &[Entry],
    accepted: &Batch,
    options: &PackageOptions,
    monitor: &dyn Monitor,
) -> Result<Vec<JudgedSolution>, Error> {
    let rows = judge_entries(entries, accepted, options, monitor)?;
    for row in &rows {
        if let Some((index, _)) = row.iter_failures().next() {
            let (entry, verdict) = (&entries[index], row.get_verdict());
            let input = entry
                .recipe
                .map_or_else(|| format!("this input:\n{}", entry.case), |recipe| format!("`{}`", recipe.to_command()));
            return Err(Error::AcceptedSolutionFails { name: row.name.clone(), verdict: verdict.to_string(), input });
        }
    }
    Ok(rows)
}

/// Checks the `accepted` solutions on `entries`. If `options` say so, appends tests that kill their mutants.
pub fn add_accepted(
    entries: &mut Vec<Entry>,
    accepted: &Batch,
    options: &PackageOptions,
    monitor: &dyn Monitor,
) -> Result<Vec<AcceptedSolution>, Error> {
    let rows = check_accepted(entries, accepted, options, monitor)?;
    let mut summaries = Vec::new();
    for (solution, row) in accepted.entries.iter().flat_map(|entry| &entry.solution).zip(rows) {
        let mut summary = AcceptedSolution {
            max_time: row.get_max_time().unwrap_or_default(),
            name: row.name,
            is_included: options.format.includes_solutions() && solution.source().is_some(),
            mutants: None,
        };
        if options.kills_mutants {
            let program =
                prepare_program(solution, monitor)?.ok_or_else(|| Error::NotMutable { name: summary.name.clone() })?;
            let deadline = Deadline::after(Timeouts::MUTATION_ANALYSIS, monitor);
            let analysis =
                AnalysisOptions { seed: options.seed, bounds: options.bounds, confirms_survivors: false, deadline };
            let tests: Vec<_> = entries.iter().map(|entry| entry.to_test().to_model()).collect();
            let statuses: Vec<_> =
                analyze_mutants(&program, &tests, &analysis, monitor)?.into_iter().map(|(_, status)| status).collect();
            let witnesses = group_witnesses(&statuses);
            summary.mutants = Some(karel_model::MutantCounts {
                total: statuses.len(),
                killed: statuses.iter().filter(|&status| *status != MutantStatus::Unresolved).count(),
                added_test_count: witnesses.len(),
            });
            for (case, mutant_count) in witnesses {
                if entries.iter().all(|entry| entry.case != *case) {
                    entries.push(Entry::new(
                        TestGroup::Found,
                        TestPurpose::KillsMutants(mutant_count),
                        None,
                        case.clone(),
                    )?);
                }
            }
        }
        summaries.push(summary);
    }
    Ok(summaries)
}

/// The distinct witnesses among `statuses`, each with the number of its mutants.
fn group_witnesses(statuses: &[MutantStatus]) -> Vec<(&Case, usize)> {
    let mut witnesses: Vec<(&Case, usize)> = Vec::new();
    for status in statuses {
        let MutantStatus::Witnessed(case) = status else { continue };
        match witnesses.iter_mut().find(|(known, _)| *known == case) {
            Some((_, count)) => *count += 1,
            None => witnesses.push((case, 1)),
        }
    }
    witnesses
}
