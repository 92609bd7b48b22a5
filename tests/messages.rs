//! Snapshots of the text that people read. Other end-to-end tests assert on exit statuses and JSON.
#![cfg(target_os = "linux")]

mod common;

use common::{MINIMAL_INPUT, TestDirectory};
use insta::assert_snapshot;

/// Runs each of the `command_lines`, and returns a transcript with the exit statuses.
fn record_transcript(directory: &TestDirectory, command_lines: &[&str]) -> String {
    let record = |arguments: &&str| {
        let output = directory.run_karel(arguments);
        format!("$ karel {arguments}\n{}{}[status {}]\n\n", output.stderr, output.stdout, output.status)
    };
    command_lines.iter().map(record).collect()
}

#[test]
fn messages_about_one_input() {
    let directory = TestDirectory::with_files(&[
        ("loop.in", "2 1 0 1\n.\n.\n1 1 n\nue(ll)\n"),
        ("undefined.in", "1 1 0 1\n.\n1 1 n\nmX\n"),
        ("bom.in", &format!("\u{feff}{MINIMAL_INPUT}")),
    ]);
    let command_lines = [
        "explain loop.in",
        "explain loop.in --html loop.in",
        "solve undefined.in",
        "solve loop.in --engine step --fuel 100",
        "solve loop.in --engine step --fuel 2",
        "validate loop.in bom.in missing.in --max-rows 1",
        "gen --family depth --size 166401",
    ];
    assert_snapshot!(record_transcript(&directory, &command_lines));
}

#[test]
fn errors_about_test_data() {
    let directory = TestDirectory::with_files(&[("data/1.in", MINIMAL_INPUT), ("notes/todo.md", "")]);
    let command_lines = [
        "grade notes",
        "grade missing",
        "judge data missing.cpp",
        "judge data notes",
        "package data",
        "package new --subtask 30:size=3",
    ];
    assert_snapshot!(record_transcript(&directory, &command_lines));
}

#[test]
fn errors_of_merge() {
    let directory = TestDirectory::new();
    for (seed, shard, name) in [(1, "1/2", "first"), (1, "1/2", "repeated"), (2, "2/2", "other-seed")] {
        let arguments = format!("fuzz --seed {seed} --cases 2 --family tiny --shard {shard} --out {name}");
        directory.run_karel(&arguments).assert_status(0);
        // The name of a shard's file has a digest that depends on the version of karel.
        directory.run_shell(&format!("mv {name}/shard-*.json {name}/shard-result.json")).assert_status(0);
    }
    let command_lines = ["merge first", "merge first repeated", "merge first other-seed"];
    assert_snapshot!(record_transcript(&directory, &command_lines));
}

#[test]
fn report_of_a_finding() {
    let output = TestDirectory::new().run_karel("fuzz --fault rounds-100 --family loop --seed 1 --json");
    assert_snapshot!(output.expect_finding()["report"].as_str().unwrap());
}

/// The tables contain times, so only their cells that identify the results are compared.
#[test]
fn tables_name_each_solution_and_its_verdict() {
    let directory = TestDirectory::with_files(&[("data/1.in", MINIMAL_INPUT)]);
    directory.write_submission("batch/correct", "solve");
    directory.write_submission("batch/exits", "exit 3");
    for arguments in ["judge data batch", "stress batch --seed 1 --cases 3 --family tiny"] {
        let table = directory.run_karel(arguments).assert_status(1).stdout;
        let has_crash = |name| table.lines().find(|row| row.trim().starts_with(name)).map(|row| row.contains("crash"));
        assert_eq!(["batch/correct", "batch/exits"].map(has_crash), [Some(false), Some(true)], "{table}");
    }
}

#[test]
fn trace_of_calls_and_loops() {
    let input = "1 3 2 3\n...\nA=mll\nB=ub(m)B\n1 1 e\nub(m)AA\n1 1 e\nB\n1 1 e\nun(A)\n";
    let directory = TestDirectory::with_files(&[("case.in", input)]);
    insta::assert_snapshot!(directory.run_karel("explain case.in --trace").assert_status(0).stdout);
}
