//! Reading tests, and recording the defects of each.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;

use karel_harness::Error as HarnessError;
use karel_interpreter::solve_soon;
use karel_language::{Answer, Case, decode, read, validate};
use karel_model::{AnswerMismatch, Bounds, Defect, Inventory, TestProblem, compare_output};
use karel_oracle::{BoundsExt, EngineMismatch, solve_with_fixpoint};
use karel_runner::{Monitor, map_in_parallel, run_with_jobs};

use crate::discovery::{FilePair, ListedFile, Listing, TestFiles};
use crate::error::Error;

/// An input that solutions can be given, with its computed answers, which may differ from its answer file.
#[derive(Clone)]
pub struct Test {
    pub name: String,
    pub case: Case,
    pub answers: Vec<Answer>,
}

impl Test {
    /// The form that an executor takes.
    pub fn to_model(&self) -> karel_model::Test {
        karel_model::Test::new(&self.case, self.answers.clone())
    }
}

/// The tests in a package, directory or zip file, and their defects.
pub struct TestSet {
    pub(crate) tests: Vec<Test>,
    pub(crate) inventory: Inventory,
    pub(crate) is_karel_output: bool,
}

pub fn list_names(tests: &[Test]) -> Vec<String> {
    tests.iter().map(|test| test.name.clone()).collect()
}

impl TestSet {
    /// Reads the tests in `data_path` on `jobs` threads. It is an error only if there is no input at all.
    pub fn read(data_path: &Path, jobs: NonZeroUsize, monitor: &dyn Monitor) -> Result<Self, Error> {
        let TestFiles { listing, pairs, answers_without_input, skipped, is_karel_output } =
            TestFiles::discover(data_path)?;
        monitor.report_progress(0.0, "checking the files");
        let read_pair = |pair: &FilePair| {
            let mut defects = Vec::new();
            Ok::<_, HarnessError>((read_test(&listing, pair, &mut defects)?, defects))
        };
        let (mut tests, mut problems) = (Vec::new(), Vec::new());
        for (pair, (test, defects)) in
            pairs.iter().zip(run_with_jobs(jobs, || map_in_parallel(&pairs, monitor, read_pair))?)
        {
            tests.extend(test);
            problems.extend(defects.into_iter().map(|defect| TestProblem { test: pair.name.clone(), defect }));
        }
        problems.extend(
            answers_without_input.into_iter().map(|file| TestProblem { test: file.path, defect: Defect::NoInput }),
        );
        problems.extend(find_duplicates(&tests));
        let inventory =
            Inventory { path: data_path.display().to_string(), input_count: pairs.len(), problems, skipped };
        Ok(Self { tests, inventory, is_karel_output })
    }

    /// Returns the maximum of every measure over the inputs.
    pub fn to_bounds(&self) -> Result<Bounds, Error> {
        if self.tests.len() < self.inventory.input_count {
            return Err(Error::InvalidInputs { data_path: self.inventory.path.clone() });
        }
        Ok(Bounds::from_cases(self.tests.iter().map(|test| &test.case)))
    }
}

fn find_duplicates(tests: &[Test]) -> Vec<TestProblem> {
    let mut first_index_by_case: HashMap<&Case, usize> = HashMap::new();
    let mut problems = Vec::new();
    for (index, test) in tests.iter().enumerate() {
        let first_index = *first_index_by_case.entry(&test.case).or_insert(index);
        if first_index != index {
            problems.push(TestProblem {
                test: test.name.clone(),
                defect: Defect::Duplicate(tests[first_index].name.clone()),
            });
        }
    }
    problems
}

fn read_file(listing: &Listing, file: &ListedFile) -> Result<Vec<u8>, Defect> {
    listing.read(file).map_err(|error| Defect::Unreadable { file: file.path.clone(), error: error.to_string() })
}

fn read_test(listing: &Listing, pair: &FilePair, defects: &mut Vec<Defect>) -> Result<Option<Test>, HarnessError> {
    let (case, answers) = match read_input(listing, &pair.input, defects) {
        Ok(solved) => solved,
        Err(defect) => {
            defects.push(defect);
            return Ok(None);
        }
    };
    let defect = match pair.answer.as_ref().map(|file| read_file(listing, file)) {
        None => Some(Defect::NoAnswer),
        Some(Err(defect)) => Some(defect),
        Some(Ok(bytes)) => check_answer_file(&decode(&bytes), &answers),
    };
    // If the answer file does not confirm the interpreter, a second engine has to.
    if defect.is_some() && case.is_valid() && answers != solve_with_fixpoint(&case) {
        return Err(EngineMismatch(case.to_string()).into());
    }
    defects.extend(defect);
    Ok(Some(Test { name: pair.name.clone(), case, answers }))
}

/// Returns the case and its answers, or the defect that makes `input` unusable. Other defects go to `defects`.
fn read_input(listing: &Listing, input: &ListedFile, defects: &mut Vec<Defect>) -> Result<(Case, Vec<Answer>), Defect> {
    let bytes = read_file(listing, input)?;
    let case = match validate(&bytes) {
        Ok(case) => case,
        Err(error) => {
            let case = read(&bytes).map_err(Defect::Malformed)?;
            defects.push(if case.is_valid() { Defect::NonCanonical(error) } else { Defect::BeyondLimits(error) });
            case
        }
    };
    let answers = solve_soon(&case).map_err(|_| Defect::TooLarge)?;
    Ok((case, answers))
}

fn check_answer_file(text: &str, answers: &[Answer]) -> Option<Defect> {
    let (mut runs, mut surplus_count) = (Vec::new(), 0);
    for (run, found) in compare_output(text, answers) {
        match answers.get(run) {
            Some(&expected) => runs.push(AnswerMismatch { run, actual: found, expected }),
            None => surplus_count += 1,
        }
    }
    (!runs.is_empty() || surplus_count > 0).then_some(Defect::WrongAnswer(runs, surplus_count))
}
