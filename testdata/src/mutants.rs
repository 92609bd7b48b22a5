//! Grading test data by the mutants of an accepted solution, and saving those that survive.

use std::path::{Path, PathBuf};

use karel_harness::{Error, atomic_fs};
use karel_interpreter::solve;
use karel_language::{Case, print_answers};
use karel_model::{Bounds, FindingRecord, MutationReport, SurvivingMutant, Verdict};
use karel_mutation::{AnalysisOptions, Mutant, MutantStatus, Program, analyze_mutants, apply_mutants};
use karel_oracle::{create_minimal_case, create_test};
use karel_runner::{Deadline, Monitor, RunnerError, Solution, Timeouts};

use crate::discovery::SUGGESTION_PREFIX;
use crate::suggestions::mark_output_directory;
use crate::test_set::Test;

/// Parses `solution` and measures its start-up time. Returns `None` if it has no source that can be mutated.
pub fn prepare_program<'a>(solution: &'a Solution, monitor: &dyn Monitor) -> Result<Option<Program<'a>>, RunnerError> {
    solution.calibrate(&create_test(&create_minimal_case()), monitor)?;
    let program = Program::parse(solution, Deadline::after(Timeouts::MUTATION_ANALYSIS, monitor));
    monitor.check_interruption()?;
    Ok(program)
}

/// Analyses the mutants of `program`, which passes all `tests`, and saves each survivor under `output_directory`.
pub fn grade_mutants(
    program: &Program,
    tests: &[Test],
    seed: u64,
    output_directory: &Path,
    monitor: &dyn Monitor,
) -> Result<MutationReport, Error> {
    let deadline = Deadline::after(Timeouts::MUTATION_ANALYSIS, monitor);
    let options = AnalysisOptions { seed, bounds: Bounds::default(), confirms_survivors: true, deadline };
    let mutants = analyze_mutants(program, &tests.iter().map(Test::to_model).collect::<Vec<_>>(), &options, monitor)?;
    let name = program.solution.name().to_owned();
    let mut report =
        MutationReport { name, killed_count: 0, unresolved_count: 0, unconfirmed_count: 0, survivors: Vec::new() };
    for (mutant, status) in &mutants {
        match status {
            MutantStatus::Killed => report.killed_count += 1,
            MutantStatus::Survived(case, verdict) => {
                report.survivors.push(save_survivor(program, mutant, case, *verdict, output_directory)?)
            }
            _ => report.unresolved_count += 1,
        }
        report.unconfirmed_count += usize::from(matches!(status, MutantStatus::Witnessed(_)));
    }
    Ok(report)
}

/// Saves the mutant's files, the `case` that it fails and the answers, in one directory.
fn save_survivor(
    program: &Program,
    mutant: &Mutant,
    case: &Case,
    verdict: Verdict,
    output_directory: &Path,
) -> Result<SurvivingMutant, Error> {
    let (tree, input_text) = (&program.trees[mutant.file], case.to_string());
    let paths: Vec<String> = program.source.relative_paths.iter().map(|path| path.display().to_string()).collect();
    let mut files: Vec<(&str, Vec<u8>)> =
        paths.iter().zip(&program.source.files).map(|(path, file)| (path.as_str(), file.bytes.clone())).collect();
    files[mutant.file].1 = apply_mutants(tree, [mutant]).into();
    files.push((FindingRecord::INPUT_FILE, input_text.clone().into()));
    files.push((FindingRecord::ANSWER_FILE, print_answers(&solve(case)).into()));

    let digest = atomic_fs::compute_digest(&files.iter().flat_map(|(_, bytes)| bytes).copied().collect::<Vec<u8>>());
    let directory: PathBuf =
        output_directory.join(format!("{SUGGESTION_PREFIX}mutant-{}-{}", mutant.line, &digest[..10]));
    mark_output_directory(output_directory)?;
    atomic_fs::create_directory(&directory, &files)?;
    Ok(SurvivingMutant {
        file: program.source.files[mutant.file].path.display().to_string(),
        line: mutant.line,
        original: tree.get_line_text(mutant.line).trim().to_owned(),
        edited: mutant.format_edited_line(tree),
        input_text,
        verdict,
        source_path: directory.join(&paths[0]),
        input_path: directory.join(FindingRecord::INPUT_FILE),
    })
}
