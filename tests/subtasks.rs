//! Packages with subtasks, with tight bounds, and with the setter's own solutions.
#![cfg(target_os = "linux")]

mod common;

use std::fs;

use common::{TestDirectory, list_inputs};

/// Small enough that a package takes a moment.
const TINY_BOUNDS: &str = "--seed 1 --max-rows 4 --max-columns 4 --max-length 20";

#[test]
fn each_subtask_has_tests_within_its_bounds_and_a_score() {
    let directory = TestDirectory::new();
    directory.write_submission("correct", "solve");
    directory.write_submission("no-procedures", "input_contains = && exit 1; solve");
    let options = "--subtask 30:procedures=0,rows=2 --subtask 70 --accepted correct --tests 6";
    let output = directory.run_karel(&format!("package karel no-procedures {TINY_BOUNDS} {options}"));
    assert!(output.stdout.contains("30 of 100") && output.stdout.contains("100 of 100"), "{}", output.stdout);

    let validate = |group: &str| {
        directory.run_karel(&format!("validate karel/data/secret/{group} --max-procedures 0 --max-rows 2"))
    };
    validate("subtask-01").assert_status(0);
    validate("subtask-02").assert_status(1);
    assert_eq!(list_inputs(&directory.join("karel/data/secret/subtask-02")).len(), 6);
    let settings = directory.read("karel/data/secret/subtask-01/testdata.yaml");
    assert!(settings.contains("accept_score: 30\n") && settings.contains("--group 1\n"), "{settings}");
    assert!(directory.read("karel/problem_statement/problem.en.tex").contains("1 & 30 & $r \\le 2$. $d = 0$."));

    let judging = directory.run_karel("judge karel correct --json").assert_status(0).parse_json();
    assert_eq!(judging["problems"].as_array().unwrap().len(), 0);
    assert!(!judging["skipped"].to_string().contains(".desc"));
}

#[test]
fn samples_fit_any_bounds() {
    for bounds in
        ["--max-rows 3 --max-columns 3 --max-procedures 0", "--max-rows 1 --max-columns 1 --max-runs 1 --max-length 1"]
    {
        let directory = TestDirectory::new();
        directory.run_karel(&format!("package karel --seed 1 {bounds}")).assert_status(0);
        directory.run_karel(&format!("validate karel {bounds}")).assert_status(0);
        assert!(!list_inputs(&directory.join("karel/data/sample")).is_empty());
        assert!(!directory.read("karel/problem_statement/problem.en.tex").contains("first sample"));
    }
}

#[test]
fn margins_say_whether_a_limit_separates_the_solutions() {
    let directory = TestDirectory::new();
    directory.write_submission("fast", "solve");
    directory.write_submission("slow", "sleep 0.3; solve");
    directory.write_submission("hangs", "input_contains '3 4 0 4' && sleep 60; solve");
    let run_package = |destination: &str, accepted: &str| {
        let options =
            format!("--time-limit 1 --accepted {accepted} --tests 3 --max-rows 3 --max-columns 5 --max-length 20");
        directory.run_karel(&format!("package {destination} hangs --seed 1 {options}")).assert_status(0).stdout
    };
    assert!(run_package("one", "fast").contains("The limit of 1 s is in that range."));
    assert!(run_package("two", "slow").contains("the limit is too low"));
}

#[test]
fn default_limits_are_within_those_of_each_judge() {
    let directory = TestDirectory::new();
    for (format, path, expected) in [
        ("hydro", "testdata/config.yaml", "memory: 512m\n"),
        ("dmoj", "init.yml", "1048576 KB"),
        ("polygon", "problem.xml", "<memory-limit>1073741824<"),
    ] {
        directory.run_karel(&format!("package {format} --format {format} {TINY_BOUNDS}")).assert_status(0);
        assert!(directory.read(format!("{format}/{path}")).contains(expected), "{format}");
    }
    assert!(fs::read_dir(directory.join("hydro/testdata")).unwrap().count() <= 100);
}

#[test]
fn a_test_claims_a_timeout_only_if_a_fast_solution_would_have_one() {
    let directory = TestDirectory::new();
    for (time_limit, expected) in [("0.1", true), ("2", false)] {
        let bounds = "--max-rows 20 --max-columns 20 --max-procedures 10";
        directory
            .run_karel(&format!("package {time_limit} --format plain --seed 1 {bounds} --time-limit {time_limit}"))
            .assert_status(0);
        assert_eq!(directory.read(format!("{time_limit}/manifest.json")).contains("no-loop-memo"), expected);
    }
}
