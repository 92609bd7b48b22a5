//! A Rust function gets the search, shrinking and a saved finding.

use std::fs;
use std::time::Duration;

use karel_harness::{Error, FunctionSummary, SearchOptions, Task, search_solution, stress_function};
use karel_language::{print_answers, read};
use karel_model::{Limits, Test};
use karel_runner::{Executor, Host, Instrumentation, LaunchMode, Quiet, RunnerError, Sandbox, Solution};
use tempfile::TempDir;

fn solve_correctly(input: &str) -> String {
    print_answers(&karel_interpreter::solve(&read(input.as_bytes()).unwrap()))
}

fn stress_briefly(function: fn(&str) -> String) -> (FunctionSummary, TempDir) {
    let directory = tempfile::tempdir().unwrap();
    let options = SearchOptions { cases: Some(20), output_directory: directory.path().into(), ..SearchOptions::new(1) };
    (stress_function("mine", function, &options).unwrap(), directory)
}

fn create_solution(function: fn(&str) -> String, limits: Limits) -> Solution {
    Solution::from_function(
        "mine",
        function,
        Host::new(limits, Sandbox::Disabled, 2.try_into().unwrap(), &Quiet).into(),
    )
}

#[test]
fn a_correct_function_passes() {
    let (summary, _) = stress_briefly(solve_correctly);
    assert_eq!((summary.statistics.case_count, summary.findings.len()), (20, 0));
}

#[test]
fn a_panic_is_a_finding_that_is_shrunk_and_saved() {
    let (summary, _directory) =
        stress_briefly(|input| if input.contains('u') { panic!("no loops yet") } else { solve_correctly(input) });
    let [finding] = &summary.findings[..] else { panic!("{}", summary.overview()) };
    let saved = fs::read_to_string(&finding.input).unwrap();
    assert_eq!(finding.verdict, "crash");
    assert!(finding.report.contains("no loops yet"), "{}", finding.report);
    assert!(saved.contains('u') && saved.len() <= "1 1 0 1\n.\n1 1 n\nub()\n".len(), "{saved}");
}

#[test]
fn a_wrong_answer_is_a_finding() {
    assert_eq!(
        stress_briefly(|input| solve_correctly(input).replace("inf", "1 1 n")).0.findings[0].verdict,
        "missed inf"
    );
}

#[test]
fn a_function_may_recurse_deeply() {
    fn recurse(depth: u32) -> u8 {
        let frame = std::hint::black_box([1; 1000]);
        if depth == 0 { 0 } else { recurse(depth - 1) | std::hint::black_box(&frame)[0] }
    }
    let solution = create_solution(|_| recurse(50_000).to_string(), Limits::default());
    let mut executor = Executor::new(&solution, Instrumentation::Plain, &Quiet);
    let test = Test { input: Vec::new(), expected: Vec::new() };
    assert_eq!(executor.execute_within(&test, LaunchMode::NewProcess, Duration::MAX).unwrap().execution.stdout, "1");
}

#[test]
fn a_hang_ends_the_search_with_its_input() {
    let hang_on_loops = |input: &str| {
        while input.contains('u') {
            std::thread::park();
        }
        solve_correctly(input)
    };
    let solution = create_solution(hang_on_loops, Limits { time: Duration::from_secs(2), ..Limits::default() });
    let directory = TempDir::new().unwrap();
    let options = SearchOptions { output_directory: directory.path().into(), ..SearchOptions::new(1) };
    let result = search_solution(&solution, Task::Stress, &options, &Quiet);
    assert!(matches!(result, Err(Error::Runner(RunnerError::FunctionTimeout { input, .. })) if input.contains(&b'u')));
}
