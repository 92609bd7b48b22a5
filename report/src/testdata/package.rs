//! Rendering the descriptions of a package's tests, and the result of `karel package`.

use std::time::Duration;

use karel_generator::FamilyKind;
use karel_language::grouped;
use karel_model::{
    AcceptedSolution, GroupSummary, JudgedSolution, PackageSummary, SolutionTime, SubmissionCategory, TestPurpose,
    TimeMargins,
};

use super::skipped::build_skipped_blocks;
use super::solutions::build_solution_blocks;
use crate::document::{Block, Cell, Document, Section, Tone};
use crate::format::{format_count, format_duration, format_time_limit};

/// The maximum number of faults that a test's description names.
const MAX_NAMED_FAULTS: usize = 3;

/// Formats the description of a packaged test.
pub fn format_test_purpose(purpose: &TestPurpose) -> String {
    match purpose {
        TestPurpose::Sample(description) => (*description).to_owned(),
        TestPurpose::Found(kind) => format!("found by searching for an input on which a solution gets `{kind}`"),
        TestPurpose::KillsMutants(count) => {
            format!("kills {} of an accepted solution", format_count(*count as u64, "mutant"))
        }
        TestPurpose::Selected { family, size, faults } => {
            let mut description = family.summary().to_owned();
            if family.kind() != FamilyKind::Random {
                description += &format!(" ({} {})", grouped(*size as u64), family.unit());
            }
            if !faults.is_empty() {
                description +=
                    &format!("; catches {}", faults[faults.len().saturating_sub(MAX_NAMED_FAULTS)..].join(", "));
            }
            description
        }
    }
}

/// Builds the document for a terminal.
pub fn build_package_document(package: &PackageSummary) -> Document {
    let result = vec![format!(
        "Wrote {}: {}, {}, {} of them inf. The limits are {} and {} MiB.",
        package.destination.display(),
        format_count(package.tests.len() as u64, "input"),
        format_count(package.statistics.run_count, "run"),
        grouped(package.statistics.inf_run_count),
        format_time_limit(package.limits.time),
        grouped(package.limits.memory_mib),
    )];
    let groups = Block::new_table(["Group", "Inputs", "Calls deep"], package.groups.iter().map(build_group_row));
    let categories = package.solutions.iter().zip(&package.categories);
    let categories = categories
        .map(|(solution, category)| Block::Paragraph(format_category(solution, category, package.limits.time)));
    let solutions = build_solution_blocks(&package.solutions, &package.tests).into_iter().chain(categories);
    let sections = vec![
        Section::from_blocks([groups].into_iter().chain(format_notes(package).into_iter().map(Block::Paragraph))),
        Section::from_blocks(package.accepted.iter().map(format_accepted).map(Block::Paragraph)),
        Section::from_blocks(solutions.chain(build_skipped_blocks(&package.skipped_solutions))),
        Section::from_blocks(build_score_blocks(package)),
        Section::from_blocks(format_margins(&package.margins, package.limits.time).into_iter().map(Block::Paragraph)),
    ];
    let tone = if package.fails_every_solution() { Tone::Good } else { Tone::Bad };
    Document { title: package.destination.display().to_string(), result, tone, sections }
}

fn build_score_blocks(package: &PackageSummary) -> Vec<Block> {
    let total: u32 = package.subtasks.iter().map(|subtask| subtask.points).sum();
    if total == 0 {
        return Vec::new();
    }
    let accepted = package.accepted.iter().map(|solution| (&solution.name, total));
    let others = package.solutions.iter().map(|solution| &solution.name).zip(package.scores.iter().copied());
    let build_row =
        |(name, score): (&String, u32)| [Cell::Text(name.clone()), Cell::Number(format!("{score} of {total}"))];
    let note = "This format has no scores, so a judge accepts only a solution that passes every subtask.";
    let table = Block::new_table(["Solution", "Score"], accepted.chain(others).map(build_row));
    [table].into_iter().chain((!package.is_format_scored).then(|| Block::Paragraph(note.to_owned()))).collect()
}

/// The two times that `limit` has to separate, and the limits that do.
fn format_margins(margins: &TimeMargins, limit: Duration) -> Vec<String> {
    let format_time = |label: &str, SolutionTime { name, time, is_lower_bound }: &SolutionTime| {
        format!("{label}: {name}, {}{}.", if *is_lower_bound { "over " } else { "" }, format_duration(*time))
    };
    let mut lines =
        Vec::from_iter(margins.slowest_accepted.as_ref().map(|it| format_time("Slowest accepted solution", it)));
    lines.extend(margins.fastest_slow.as_ref().map(|it| format_time("Fastest solution that must time out", it)));
    let (min, max) = (margins.get_min_limit(), margins.get_max_limit());
    let factors = format!("With safety factors of {} and {}", margins.accepted_factor, margins.timeout_factor);
    let is_max_open = margins.fastest_slow.as_ref().is_some_and(|solution| solution.is_lower_bound);
    let range = match (min, max) {
        (None, None) => return lines,
        (Some(min), Some(max)) if min > max && is_max_open => {
            lines.push(format!(
                "{factors}, the limit is too low. Try again with a --time-limit of at least {}.",
                format_duration(min)
            ));
            return lines;
        }
        (Some(min), Some(max)) if min > max => {
            lines.push(format!("{factors}, NO TIME LIMIT separates them."));
            return lines;
        }
        (Some(min), Some(max)) => format!("from {} to {} separates them", format_duration(min), format_duration(max)),
        (Some(min), None) => format!("of at least {} is safe", format_duration(min)),
        (None, Some(max)) => format!("of at most {} is safe", format_duration(max)),
    };
    // Multiplying the limit by a factor and dividing again can lose a nanosecond.
    let is_safe = min.is_none_or(|min| min <= limit) && max.is_none_or(|max| limit <= max + Duration::from_micros(1));
    let conclusion = if is_safe { "is in that range" } else { "is OUTSIDE that range" };
    lines.push(format!("{factors}, a time limit {range}. The limit of {} {conclusion}.", format_time_limit(limit)));
    lines
}

fn build_group_row(summary: &GroupSummary) -> [Cell; 3] {
    [
        Cell::Text(summary.group.to_string()),
        Cell::Number(summary.test_count.to_string()),
        Cell::Number(grouped(summary.max_call_depth.into())),
    ]
}

fn format_notes(package: &PackageSummary) -> Vec<String> {
    let mut notes = Vec::new();
    for (test_count, phrase) in [(0, "no test"), (1, "only one test")] {
        let faults = package.catch_counts.iter().filter(|&&(_, count)| count == test_count);
        let names: Vec<_> = faults.map(|&(name, _)| name).collect();
        notes.extend((!names.is_empty()).then(|| format!("Known faults that fail {phrase}: {}.", names.join(", "))));
    }
    if notes.is_empty() {
        notes.push(format!("Each of the {} known faults fails at least two tests.", package.catch_counts.len()));
    }
    if package.has_tight_limits {
        notes.push("The accepted solution may not fit these limits; `karel judge` will tell.".to_owned());
    }
    if package.has_invalid_short_name {
        let rule =
            "Judge tools take the problem's short name from the package's, and want only a to z and digits in it.";
        notes.push(rule.to_owned());
    }
    notes
}

fn format_accepted(AcceptedSolution { name, is_included, mutants, .. }: &AcceptedSolution) -> String {
    let filing = if *is_included { "; added to the submissions as accepted" } else { "" };
    let mutants = mutants.as_ref().map_or(String::new(), |counts| {
        format!(
            " With {}, {} of its {} are killed. No input is known to kill the others.",
            format_count(counts.added_test_count as u64, "added test"),
            grouped(counts.killed as u64),
            format_count(counts.total as u64, "mutant"),
        )
    });
    format!("{name}: passes every test{filing}.{mutants}")
}

fn format_category(solution: &JudgedSolution, category: &SubmissionCategory, time_limit: Duration) -> String {
    let format_margin = |time| format!("{} of {}", format_duration(time), format_time_limit(time_limit));
    let failure = format!("{}: fails with `{}`", solution.name, solution.get_verdict());
    match category {
        SubmissionCategory::Included(expected) => format!("{failure}; added to the submissions as {expected}"),
        SubmissionCategory::AmbiguousVerdict => {
            format!("{failure}; not added to the submissions, as no one verdict is sure on every judge")
        }
        SubmissionCategory::Unsupported => failure,
        SubmissionCategory::PassesAllTests => format!(
            "{}: NOT BROKEN by any test, and a search found no input that it fails. Its slowest test takes {}.",
            solution.name,
            format_margin(solution.get_max_time().unwrap_or_default())
        ),
        SubmissionCategory::FailsOnlyInSearch { kind, directory, passing_time } => format!(
            "{}: NOT BROKEN by any test. A search found `{kind}`{}, but when judged it passed that input in {}.",
            solution.name,
            directory.as_ref().map_or(String::new(), |directory| format!(", saved in {}", directory.display())),
            format_margin(*passing_time)
        ),
    }
}
