//! Grading test data: its defects, the faults and solutions that it fails to detect, and the
//! maximum of each measure.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use karel_harness::{Error as HarnessError, SearchOptions, atomic_fs};
use karel_interpreter::profile;
use karel_language::Case;
use karel_model::{FaultResult, Grade, Measure, MeasureMaximum, OverallVerdict, Statistics, Survivor};
use karel_oracle::{EngineMismatch, FAULTS, Fault, MeasureExt, solve_with_fixpoint};
use karel_runner::{Batch, Monitor, map_in_parallel, run_with_jobs};
use rayon::prelude::*;

use crate::error::Error;
use crate::judging::{JudgeOptions, judge_batch};
use crate::mutants::{grade_mutants, prepare_program};
use crate::suggestions::{find_suggestions, mark_output_directory, save_suggestion};
use crate::survivor::stress_survivor;
use crate::test_set::{Test, TestSet, list_names};

/// The options of [`grade_tests`].
pub struct GradeOptions {
    /// How to execute the user's solutions.
    pub judging: JudgeOptions,
    /// Whether to stress the solutions that pass every test.
    pub stresses_survivors: bool,
    /// Whether to analyse the mutants of those solutions.
    pub analyzes_mutants: bool,
    /// The seed and the output directory of the search for suggested tests.
    pub search: SearchOptions,
}

impl GradeOptions {
    /// Reads the tests in `data_path`, after ensuring that this grade's suggestions cannot become part of them.
    pub fn read_tests(&self, data_path: &Path, monitor: &dyn Monitor) -> Result<TestSet, Error> {
        let output_directory = &self.search.output_directory;
        atomic_fs::check_writable(output_directory)?;
        let is_output_in_data = match (output_directory.canonicalize(), data_path.canonicalize()) {
            (Ok(output_directory), Ok(data_path)) => output_directory.starts_with(data_path),
            _ => false,
        };
        if is_output_in_data {
            mark_output_directory(output_directory)?;
        }
        let test_set = TestSet::read(data_path, self.search.jobs, monitor)?;
        if test_set.is_karel_output && is_output_in_data {
            return Err(Error::OutputDirectoryInData { data_path: data_path.to_owned() });
        }
        Ok(test_set)
    }
}

/// Grades `test_set` against the known faults and the `batch`. After an interruption, the
/// grade contains the results so far.
pub fn grade_tests(
    test_set: TestSet,
    batch: &Batch,
    options: &GradeOptions,
    monitor: &dyn Monitor,
) -> Result<Grade, Error> {
    let TestSet { mut tests, inventory, .. } = test_set;
    // A solution may fail on an input beyond the contest's limits, so such a test detects nothing.
    tests.retain(|test| test.case.is_valid());
    let skipped_solutions = batch.skipped.clone();
    let mut grade = Grade {
        inventory,
        tests: list_names(&tests),
        skipped_solutions,
        known_fault_count: FAULTS.len(),
        ..Grade::default()
    };
    for test in &tests {
        grade.statistics += Statistics::from_answers(&test.answers);
    }
    let result: Result<(), HarnessError> = run_with_jobs(options.search.jobs, || {
        grade.maxima = find_extremes(&tests, monitor)?;
        grade.faults = run_known_faults(&tests, monitor);
        grade.solutions = judge_batch(batch, &tests, options.judging, monitor)?;
        let mut used_cases = HashSet::new();
        let solutions = find_surviving_solutions(&mut grade, batch, options, &mut used_cases, monitor)?;
        add_surviving_faults(&mut grade, used_cases, &options.search, monitor);
        grade.survivors.extend(solutions);
        if options.analyzes_mutants {
            add_mutation_reports(&mut grade, batch, &tests, &options.search, monitor)?;
        }
        Ok(())
    });
    match result {
        Err(error) if !error.is_interruption() => Err(error.into()),
        _ => Ok(Grade { is_interrupted: monitor.is_interrupted(), ..grade }),
    }
}

/// For each measure, finds the first of the `tests` with the maximum value.
fn find_extremes(tests: &[Test], monitor: &dyn Monitor) -> Result<Vec<MeasureMaximum>, HarnessError> {
    let profiles = map_in_parallel(tests, monitor, |test| {
        // The answer file may have been written by the interpreter, so their agreement is not enough.
        let is_confirmed = test.answers == solve_with_fixpoint(&test.case);
        if is_confirmed {
            Ok::<_, HarnessError>(profile(&test.case))
        } else {
            Err(EngineMismatch(test.case.to_string()).into())
        }
    })?;
    let find_extreme = |measure: Measure| {
        let values =
            tests.iter().zip(&profiles).map(|(test, profile)| (measure.evaluate_for_bound(&test.case, profile), test));
        let (reached, test) = values.rev().max_by_key(|&(value, _)| value)?;
        Some(MeasureMaximum { measure, value: reached, test: test.name.clone() })
    };
    Ok(Measure::iter_bounded().filter_map(find_extreme).collect())
}

/// Runs every known fault on the `tests`. After an interruption, returns only the complete rows.
pub fn run_known_faults(tests: &[Test], monitor: &dyn Monitor) -> Vec<FaultResult> {
    let started_count = AtomicUsize::new(0);
    let run_fault = |fault: &'static Fault| {
        monitor.report_progress(started_count.fetch_add(1, Relaxed) as f64 / FAULTS.len() as f64, fault.name);
        let get_verdict = |test: &Test| {
            Ok::<_, HarnessError>(fault.find_failure(&test.case, &test.answers).map(|failure| failure.verdict))
        };
        Some(FaultResult {
            name: fault.name,
            cause: fault.cause,
            verdicts: map_in_parallel(tests, monitor, get_verdict).ok()?,
        })
    };
    FAULTS.par_iter().filter_map(run_fault).collect()
}

/// Returns the solutions that pass every test. Each input found to fail one is added to `used_cases`.
fn find_surviving_solutions(
    grade: &mut Grade,
    batch: &Batch,
    options: &GradeOptions,
    used_cases: &mut HashSet<Case>,
    monitor: &dyn Monitor,
) -> Result<Vec<Survivor>, HarnessError> {
    let mut survivors = Vec::new();
    for (entry, row) in batch.entries.iter().zip(&grade.solutions) {
        let (Ok(solution), OverallVerdict::Accepted) = (&entry.solution, row.get_verdict()) else { continue };
        let mut survivor = Survivor { name: row.name.clone(), cause: None, was_searched: false, input: None };
        if options.stresses_survivors && !monitor.is_interrupted() {
            match stress_survivor(solution, &options.search, monitor) {
                Ok(None) => survivor.was_searched = true,
                Ok(Some(record)) => {
                    used_cases.extend(record.details.map(|finding| finding.input));
                    grade.save_error = grade.save_error.take().or(record.save_error);
                    survivor.input = Some(record.input);
                }
                Err(error) if error.is_interruption() => {}
                Err(error) => return Err(error),
            }
        }
        survivors.push(survivor);
    }
    Ok(survivors)
}

/// Analyses the mutants of each source that passes every test, unless it is known to be wrong.
fn add_mutation_reports(
    grade: &mut Grade,
    batch: &Batch,
    tests: &[Test],
    search: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<(), HarnessError> {
    let reports = grade.mutation.insert(Vec::new());
    for solution in batch.entries.iter().flat_map(|entry| &entry.solution) {
        let is_accepted = |survivor: &Survivor| {
            survivor.cause.is_none() && survivor.input.is_none() && survivor.name == solution.name()
        };
        if grade.survivors.iter().any(is_accepted)
            && let Some(program) = prepare_program(solution, monitor)?
        {
            reports.push(grade_mutants(&program, tests, search.seed, &search.output_directory, monitor)?);
        }
    }
    Ok(())
}

/// Adds the undetected faults to `grade`, each with a suggested test. A failure to save a test is
/// recorded in the grade, and is not an error.
fn add_surviving_faults(grade: &mut Grade, used_cases: HashSet<Case>, search: &SearchOptions, monitor: &dyn Monitor) {
    monitor.report_progress(1.0, "searching for tests to suggest");
    let faults: Vec<&Fault> =
        grade.faults.iter().filter(|row| row.survives()).filter_map(|row| Fault::from_name(row.name)).collect();
    for (fault, suggestion) in faults.iter().zip(find_suggestions(&faults, used_cases, search.seed, monitor)) {
        let saved_path = suggestion.map(|case| save_suggestion(fault, &case, &search.output_directory)).transpose();
        let input = saved_path.unwrap_or_else(|error| {
            grade.save_error = Some(error.to_string());
            None
        });
        let was_searched = !monitor.is_interrupted();
        grade.survivors.push(Survivor { name: fault.name.to_owned(), cause: Some(fault.cause), was_searched, input });
    }
}
