//! `stress` on many solutions at once.
#![cfg(target_os = "linux")]

mod common;

use common::{CommandOutput, TestDirectory, collect_field, poll_until};
use serde_json::{Value, json};

fn find_verdict<'a>(summary: &'a Value, name: &str) -> Option<&'a str> {
    let findings = summary["findings"].as_array().unwrap();
    findings.iter().find(|finding| finding["subject"] == name)?["verdict"].as_str()
}

#[test]
fn each_solution_has_a_row_and_similar_failures_are_grouped() {
    let directory = TestDirectory::new();
    directory.write_submission("class/a", "solve");
    directory.write_submission("class/b", "solve | sed 's/inf/1 1 n/'");
    directory.write_submission("class/c", "solve | sed 's/inf/1 1 s/'");
    directory.write_submission("class/d", "exit 3");
    directory.write("class/e.rs", "fn main() { nowhere() }");
    let summary = directory.run_karel("stress class --seed 1 --cases 30 --json").assert_status(1).parse_json();
    let verdicts = ["a", "b", "c", "d"].map(|name| find_verdict(&summary, &format!("class/{name}")));
    assert_eq!(verdicts, [None, Some("missed inf"), Some("missed inf"), Some("crash")]);
    assert_eq!(collect_field(&summary["solutions"], "fails_like"), json!([[], ["class/c"], ["class/b"], [], []]));
    assert_eq!(summary["findings"][0]["details"]["input"], "1 1 0 1\n.\n1 1 n\nue()\n");
    assert!(summary["solutions"][4]["refusal"]["compile-error"].is_string());
}

#[test]
fn failing_input_of_one_solution_is_tried_on_the_others() {
    let directory = TestDirectory::new();
    // The second fails only on what the first one's failure shrinks to, which is none of the cases.
    directory.write_submission("class/first", "solve | sed 's/inf/1 1 n/'");
    directory.write_submission("class/second", "[ \"$(echo $input)\" = '1 1 0 1 . 1 1 n ue()' ] || solve");
    directory.run_karel("stress class/second --seed 1 --cases 30 --out alone").assert_status(0);
    let summary = directory.run_karel("stress class --seed 1 --cases 30 --json").assert_status(1).parse_json();
    assert_eq!(find_verdict(&summary, "class/second"), Some("malformed output"));
}

#[test]
fn slow_solution_blocks_no_other_and_interruption_keeps_the_rows() {
    let directory = TestDirectory::new();
    directory.write_submission("class/a-slow", "sleep 0.1; solve");
    directory.write_submission("class/b-wrong", "exit 3");
    let child = directory.create_karel_command("stress class --seed 1 --jobs 2 --cases 100000 --json").spawn().unwrap();
    let is_saved = || {
        let entries = std::fs::read_dir(directory.join("karel-findings")).into_iter().flatten().flatten();
        entries.into_iter().any(|entry| entry.file_name().to_string_lossy().starts_with("crash-"))
    };
    let was_saved = poll_until(is_saved);
    directory.run_shell(&format!("kill -INT {}", child.id())).assert_status(0);
    let output = CommandOutput::wait_for(child);
    assert!(was_saved, "the finding was not saved before the timeout");
    let summary = output.assert_status(1).parse_json();
    assert_eq!(summary["completion"], "interrupted");
    assert_eq!(["class/a-slow", "class/b-wrong"].map(|name| find_verdict(&summary, name)), [None, Some("crash")]);
    assert_ne!(summary["solutions"][0]["completion"], "finished");
}
