//! A search's summary for a terminal.

use std::collections::BTreeSet;
use std::time::Duration;

use karel_language::{grouped, printable};
use karel_model::{
    Completion, Guide, InfConfirmations, MutationStageResult, SearchKind, Shard, SolutionResult, Stage, Statistics,
    Summary,
};

use crate::format::{format_count, format_duration};
use crate::testdata::solutions::format_linked_stack;

const FAMILIES_PER_ROW: usize = 6;

/// The maximum number of line ranges before "and more".
const MAX_LISTED_RANGES: usize = 12;

/// With fewer mutated cases, the last gain says nothing about the trend.
const MIN_CASES_FOR_TREND: u64 = 1000;

type Row = (&'static str, String);

/// Concatenates the report of each finding.
pub fn render_finding_reports(summary: &Summary) -> String {
    summary.findings.iter().map(|finding| format!("{}\n", finding.report)).collect()
}

/// Renders what the search covered, and its conclusion.
pub fn render_summary(summary: &Summary) -> String {
    let mut rows = build_search_rows(summary);
    if let [solution] = &summary.solutions[..] {
        rows.extend(build_solution_rows(solution, summary.findings.is_empty()));
    }
    let rows = rows.into_iter().map(|(label, text)| format!("{label:<11}{}\n", printable(&text)));
    rows.chain([format_conclusion(summary), "\n".to_owned()]).collect()
}

fn is_engine_search(summary: &Summary) -> bool {
    summary.settings.subject.is_none()
}

fn build_search_rows(summary: &Summary) -> Vec<Row> {
    let Statistics {
        case_count, run_count, inf_run_count, undecided_run_count, relation_count, certificate_count, ..
    } = summary.statistics;
    let format_fraction =
        |count: u64| format!("{} ({:.1}%)", grouped(count), 100.0 * count as f64 / run_count.max(1) as f64);
    let mut rows = match (&summary.settings.scope, &summary.settings.input) {
        (Some(scope), _) => vec![("scope", scope.clone())],
        (None, Some(_)) => Vec::new(),
        (None, None) => vec![("seed", summary.seed.to_string())],
    };
    rows.extend(summary.settings.bounds.clone().map(|bounds| ("bounds", bounds)));
    rows.push(("cases", format!("{} in {:.1} s", grouped(case_count), summary.seconds)));
    if is_engine_search(summary) {
        let rate = grouped((run_count as f64 / summary.seconds.max(1e-6)) as u64);
        rows.push(("runs", format!("{} compared, {rate} a second", grouped(run_count))));
        rows.extend([
            ("  halt", format_fraction(run_count - inf_run_count)),
            ("  inf", format_fraction(inf_run_count)),
        ]);
        rows.extend(format_inf_confirmations(summary.statistics.inf_confirmations).map(|text| ("", text)));
        let (agreed, undecided) =
            (format_fraction(run_count - undecided_run_count), format_fraction(undecided_run_count));
        rows.push(("stepper", format!("agrees on {agreed}; undecided, out of fuel, on {undecided}")));
    } else {
        rows.push(("runs", format!("{} compared, {} of them inf", grouped(run_count), format_fraction(inf_run_count))));
    }
    if certificate_count > 0 {
        rows.push((
            "also",
            format!(
                "{} and {} checked",
                format_count(certificate_count, "certificate"),
                format_count(relation_count, "relation")
            ),
        ));
    }
    let families: Vec<_> = summary
        .families
        .iter()
        .filter(|_| summary.findings.is_empty())
        .map(|(name, &count)| format!("{name} {}", grouped(count)))
        .collect();
    let labels = ["families"].into_iter().chain(std::iter::repeat(""));
    rows.extend(labels.zip(families.chunks(FAMILIES_PER_ROW).map(|line| line.join(", "))));
    rows
}

/// Lists the engines that confirmed an `inf`, if any did.
fn format_inf_confirmations(confirmations: InfConfirmations) -> Option<String> {
    let InfConfirmations { interpreter, fixpoint, stepper, checker } = confirmations;
    let counts = [("interpreter", interpreter), ("fixpoint", fixpoint), ("stepper", stepper), ("checker", checker)];
    let entries: Vec<String> = counts
        .into_iter()
        .filter(|&(_, count)| count > 0)
        .map(|(engine, count)| format!("{engine} {}", grouped(count)))
        .collect();
    (!entries.is_empty()).then(|| format!("confirmed by {}", entries.join(", ")))
}

fn format_conclusion(summary: &Summary) -> String {
    let failure_noun = if is_engine_search(summary) { "divergence" } else { "failure" };
    let scope = match summary.command {
        SearchKind::Exhaust => "the whole scope",
        _ if summary.settings.input.is_some() => "this input",
        _ if summary.settings.family.is_some() => "a full pass over the chosen families",
        _ => "a full pass over the families",
    };
    let shard = if summary.shard == Shard::WHOLE { String::new() } else { format!("shard {} of ", summary.shard) };
    let ignoring = summary.settings.ignore.as_ref().map_or(String::new(), |verdicts| format!(", ignoring {verdicts}"));
    match (summary.findings.len(), summary.completion) {
        (0, Completion::Interrupted) => format!("Interrupted. No {failure_noun} so far."),
        (0, Completion::Finished) if summary.full_pass && summary.command == SearchKind::Stress => {
            format!("No {failure_noun} found in {shard}{scope}{ignoring}. Another seed, or --time, searches further.")
        }
        (0, _) if summary.full_pass => format!("No {failure_noun} found in {shard}{scope}{ignoring}."),
        (0, _) => format!("No {failure_noun} so far{ignoring}, but this was less than {shard}{scope}."),
        (findings, _) => format!("{}.", format_count(findings as u64, "finding")),
    }
}

/// How thoroughly the solution was tested. The details matter only if it `has_passed`.
fn build_solution_rows(solution: &SolutionResult, has_passed: bool) -> Vec<Row> {
    let mut rows = Vec::from_iter(solution.toolchain.clone().map(|toolchain| ("toolchain", toolchain)));
    if !solution.fixed.is_empty() {
        rows.push((
            "fixed",
            format!("{} no longer failing", format_count(solution.fixed.len() as u64, "earlier finding")),
        ));
    }
    if let Some(stage) = &solution.mutation_stage {
        rows.extend(build_mutation_rows(stage).into_iter().take(if has_passed { usize::MAX } else { 1 }));
    }
    rows.extend(solution.sanitized_cases.map(|cases| {
        ("sanitized", format!("{} under ASan, UBSan and the library's assertions", format_count(cases, "case")))
    }));
    for (is_lacking, label) in [(solution.lacks_coverage, "coverage"), (solution.lacks_sanitizers, "the sanitizers")] {
        rows.extend(is_lacking.then(|| ("left out", format!("{label}, which this toolchain could not build or run"))));
    }
    rows.extend(solution.skipped_stages.iter().map(|stage| match stage {
        Stage::Mutation => ("not run", "the guided stage".to_owned()),
        Stage::Sanitizers => ("not run", "the sanitizers".to_owned()),
    }));
    if solution.skipped_cases > 0 {
        let cases = format_count(solution.skipped_cases, "slow case");
        rows.push(("skipped", format!("{cases} without a verdict, since similar ones got an ignored verdict")));
    }
    if solution.lacks_fork_server {
        rows.push(("left out", "the fork server, which needs Linux: each case started a process".to_owned()));
    }
    rows.extend(solution.linked_stack_mib.map(|mib| ("stack", format_linked_stack(mib))));
    if has_passed && solution.slowest_seconds > 0.0 {
        let time = format_duration(Duration::from_secs_f64(solution.slowest_seconds));
        let case = solution.slowest_case.as_ref().map_or(String::new(), |command| format!(", on `{command}`"));
        rows.push(("slowest", format!("{time} of {} s{case}", solution.time_limit)));
        let (peak, limit) = (solution.peak_memory_mib, solution.memory_limit);
        rows.extend((peak > 0).then(|| ("memory", format!("{} of {} MiB", grouped(peak), grouped(limit)))));
    }
    rows
}

fn build_mutation_rows(stage: &MutationStageResult) -> Vec<Row> {
    let guide = if stage.guide == Guide::Features { "our interpreter's features" } else { "the solution's coverage" };
    let mut rows = vec![(
        "guided",
        format!("{} by {guide}, {} kept", format_count(stage.cases, "more case"), grouped(stage.corpus_size)),
    )];
    let trend = match stage.is_still_rising() {
        true => "still rising",
        false if stage.cases < MIN_CASES_FOR_TREND => "too few cases for a trend",
        false => "no longer rising",
    };
    let trend = format!("{trend}: the last gain was in case {}", grouped(stage.last_gain));
    match &stage.guide {
        Guide::Features => rows.push(("features", trend)),
        Guide::Coverage(uncovered) => {
            let reached = uncovered.executable_line_count - uncovered.lines.len();
            rows.push((
                "coverage",
                format!("{reached} of {}; {trend}", format_count(uncovered.executable_line_count as u64, "line")),
            ));
            for (label, lines) in
                [("not reached in this stage:", &uncovered.lines), ("a branch never taken on", &uncovered.branches)]
            {
                let noun = if lines.len() == 1 { "line" } else { "lines" };
                rows.extend((!lines.is_empty()).then(|| ("", format!("{label} {noun} {}", format_ranges(lines)))));
            }
        }
    }
    rows
}

/// "3, 7-9, 12".
fn format_ranges(lines: &BTreeSet<u32>) -> String {
    let lines = Vec::from_iter(lines.iter().copied());
    let format_range = |consecutive: &[u32]| match consecutive {
        [first, .., last] => format!("{first}-{last}"),
        _ => consecutive[0].to_string(),
    };
    let ranges: Vec<String> = lines.chunk_by(|line, next| line + 1 == *next).map(format_range).collect();
    let more = if ranges.len() > MAX_LISTED_RANGES { " and more (see --json)" } else { "" };
    ranges[..ranges.len().min(MAX_LISTED_RANGES)].join(", ") + more
}
