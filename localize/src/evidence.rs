//! The evidence that is shown for each line. It explains a rank, and has no part in computing it.

use std::collections::BTreeMap;

use karel_model::{DiagnosticKind, Evidence};

use crate::features::{find_hot_spot, list_frame_declarations, list_producers};
use crate::observations::{Confirmation, Line, Observations, Screening, Trial};
use crate::spectrum::list_contrasts;
use crate::trials::is_disabling;

const MAX_EVIDENCE_PER_LINE: usize = 3;

/// With fewer passing executions, or a lower score, a contrast says nothing.
const MIN_PASSING_COUNT: u64 = 10;
const MIN_SCORE: f64 = 0.1;

/// More lines with added capacity than this are no hint.
const MAX_CAPACITY_LINES: usize = 8;

/// For each line that has any, its evidence by descending strength, and at most one piece of each kind.
pub fn list_evidence(observations: &Observations) -> BTreeMap<Line, Vec<Evidence>> {
    let mut by_line: BTreeMap<Line, Vec<Evidence>> = BTreeMap::new();
    let pieces =
        [list_fixes, list_reported, list_partial_fixes, list_indirect].into_iter().flat_map(|list| list(observations));
    for (line, evidence) in pieces {
        let known = by_line.entry(line).or_default();
        let is_fix = |it: &Evidence| {
            matches!(it, Evidence::Fix { .. } | Evidence::Insertion { .. } | Evidence::PartialFix { .. })
        };
        let is_redundant = |it: &Evidence| {
            std::mem::discriminant(it) == std::mem::discriminant(&evidence) || (is_fix(it) && is_fix(&evidence))
        };
        if known.len() < MAX_EVIDENCE_PER_LINE && !known.iter().any(is_redundant) {
            known.push(evidence);
        }
    }
    by_line
}

fn iter_screened(observations: &Observations) -> impl Iterator<Item = (&Trial, Screening)> {
    observations.trials.iter().filter_map(|trial| Some((trial, trial.screening?)))
}

/// Only an edit that passed every input is offered.
fn list_fixes(observations: &Observations) -> Vec<(Line, Evidence)> {
    let mut pieces = Vec::new();
    for fix in observations.capacity_fix.iter().filter(|fix| fix.lines.len() <= MAX_CAPACITY_LINES) {
        pieces.extend(fix.lines.iter().map(|(line, edited)| match (fix.lines.len(), fix.confirmation) {
            (1, Confirmation::Confirmed { failing, passing }) => {
                (*line, Evidence::Fix { edited: edited.clone(), failing, passing })
            }
            (1, _) => (*line, Evidence::PartialFix { edited: String::new(), fixed: 1, failing: 1 }),
            _ => (*line, Evidence::MultiLineFix),
        }));
    }
    let mut trials: Vec<_> = iter_screened(observations).collect();
    trials.sort_by_key(|(trial, _)| is_disabling(trial.operator));
    for (trial, screening) in trials {
        let Confirmation::Confirmed { failing, passing } = screening.confirmation else { continue };
        let edited = trial.edited.clone();
        pieces.push(match trial.operator.is_insertion() {
            true => (trial.line, Evidence::Insertion { inserted: edited, failing, passing }),
            false => (trial.line, Evidence::Fix { edited, failing, passing }),
        });
        pieces.extend(
            observations.find_mutated_constant(trial).map(|line| (line, Evidence::ConstantUsedAt(trial.line.number))),
        );
    }
    pieces
}

fn list_reported(observations: &Observations) -> Vec<(Line, Evidence)> {
    let mut pieces = Vec::new();
    for report in &observations.reports {
        let evidence = match report.kind {
            DiagnosticKind::UndefinedBehaviour => Evidence::Sanitizer(report.headline.clone()),
            kind if kind.is_recursion_overflow() => Evidence::Recursion,
            _ => Evidence::CrashSite,
        };
        pieces.push((report.find_first_frame(), evidence));
        pieces.extend(report.list_callers().map(|line| (line, Evidence::Caller)));
    }
    pieces.extend(
        find_hot_spot(observations)
            .map(|(line, count)| (line, if count.is_some() { Evidence::Loop(count) } else { Evidence::Recursion })),
    );
    pieces.extend(
        list_frame_declarations(observations)
            .into_iter()
            .map(|(line, variable)| (line, Evidence::Declares(variable.name.clone()))),
    );
    let warnings = observations.warnings.iter().filter(|warning| warning.is_serious);
    pieces.extend(warnings.map(|warning| (warning.line, Evidence::Warning(warning.message.clone()))));
    pieces
}

fn list_partial_fixes(observations: &Observations) -> Vec<(Line, Evidence)> {
    let mut trials: Vec<_> =
        iter_screened(observations).filter(|(_, screening)| screening.compute_score() >= MIN_SCORE).collect();
    trials.sort_by(|(_, first), (_, second)| second.compute_score().total_cmp(&first.compute_score()));
    let describe = |(trial, Screening { fixed: [fixed, failing], .. }): (&Trial, Screening)| {
        (trial.line, Evidence::PartialFix { edited: String::new(), fixed, failing })
    };
    trials.into_iter().map(describe).collect()
}

/// Contrasts, and then data dependencies.
fn list_indirect(observations: &Observations) -> Vec<(Line, Evidence)> {
    let mut contrasts = list_contrasts(observations);
    contrasts.retain(|contrast| contrast.score >= MIN_SCORE && contrast.passing[1] >= MIN_PASSING_COUNT);
    contrasts.sort_by(|first, second| second.score.total_cmp(&first.score));
    let contrasts = contrasts.into_iter().map(|it| {
        (
            observations.site_lines[it.site],
            Evidence::Spectrum { behaviour: it.behaviour, failing: it.failing, passing: it.passing },
        )
    });
    let producers = list_producers(observations).into_iter().map(|(line, variable, _)| {
        let name = variable.name.clone();
        (line, if variable.line == line.number { Evidence::Declares(name) } else { Evidence::Assigns(name) })
    });
    let constants = iter_screened(observations).filter(|(_, screening)| screening.compute_score() >= MIN_SCORE);
    let constants = constants.filter_map(|(trial, _)| {
        Some((observations.find_mutated_constant(trial)?, Evidence::Declares(trial.before.clone())))
    });
    contrasts.chain(producers).chain(constants).collect()
}
