//! `stress` and `shrink` on outside solutions, end to end.
#![cfg(target_os = "linux")]

mod common;

use std::path::Path;
use std::time::Duration;

use common::{CommandOutput, MINIMAL_INPUT, TestDirectory, get_remark, has_remark};
use karel_model::ProgressEvent;
use karel_report::render_event;
use karel_testdata::package::{ACCEPTED_SOLUTION, create_bundled_solutions};
use serde_json::json;

fn run_stress(directory: &TestDirectory, options: &str, script: &str) -> CommandOutput {
    directory.write_script(script);
    directory.run_karel(&format!("stress --seed 1 {options} -- sh solution.sh"))
}

#[test]
fn line_endings_and_letter_case_are_not_failures() {
    let output =
        run_stress(&TestDirectory::new(), "--cases 60 --json", r"solve | tr a-z A-Z | sed 's/$/\r/'").assert_status(0);
    assert_eq!(output.parse_json()["full_pass"], false);
}

#[test]
fn each_verdict_is_found_and_shrunk() {
    let (inf_input, halting_input) = ("1 1 0 1\n.\n1 1 n\nue()\n", "1 1 0 1\n.\n1 1 n\nm\n");
    let create_inf_script = |action: &str| format!("if solve | grep -q inf; then {action}; fi; solve");
    let solutions = [
        ("solve | sed 's/inf/1 1 n/'".to_owned(), "missed inf", inf_input),
        ("solve | sed 's/.* w/inf/'".to_owned(), "false inf", ""),
        ("solve | sed 's/ n/ s/'".to_owned(), "wrong pose", ""),
        ("solve; echo done".to_owned(), "malformed output", halting_input),
        (create_inf_script("exit 1"), "crash", inf_input),
        (create_inf_script("yes"), "output limit", ""),
        (create_inf_script("while :; do :; done"), "time limit", ""),
    ];
    for (script, verdict, shrunk) in solutions {
        let directory = TestDirectory::new();
        let summary = run_stress(&directory, "--json --time-limit 0.5", &script).assert_status(1).parse_json();
        let finding = &summary["findings"][0];
        let input = directory.read(finding["input"].as_str().unwrap());
        assert_eq!(finding["verdict"], verdict);
        // Shrinking a limit failure has a timeout, so how far it gets depends on the machine.
        let is_shrunk = match verdict {
            "time limit" | "output limit" => input.len() < finding["details"]["original"].as_str().unwrap().len(),
            _ => input.len() <= 30 && (shrunk.is_empty() || input == shrunk),
        };
        assert!(is_shrunk, "{verdict}:\n{input}");
        directory
            .run_karel(finding["replay"].as_str().unwrap().strip_prefix("karel ").unwrap())
            .assert_status(1)
            .assert_output_contains(verdict);
    }
}

#[test]
fn flaky_solution_is_nondeterministic() {
    let alternating = "cd $TEST_DIRECTORY; if [ -e flip ]; then rm flip; solve; else touch flip; echo 9 9 n; fi";
    let finding = run_stress(&TestDirectory::new(), "--jobs 1 --json --no-sandbox", alternating).expect_finding();
    assert_eq!([&finding["verdict"], &finding["details"]["output"]], ["nondeterministic", "9 9 n\n"]);
}

#[test]
fn slow_start_is_not_a_timeout() {
    let script = "cd $TEST_DIRECTORY; echo >>runs; case $(wc -l <runs) in 1|5|6) sleep 0.8;; esac; solve";
    let output =
        run_stress(&TestDirectory::new(), "--jobs 1 --cases 10 --time-limit 3 --no-sandbox", script).assert_status(0);
    // The message shows that a timeout was suspected. It goes on with the measured time, which varies.
    let message = render_event(ProgressEvent::OnlySlow(Duration::from_secs(1)));
    output.assert_output_contains(&message[..message.find('1').unwrap()]);
}

#[test]
fn shrink_accepts_a_user_input() {
    let directory = TestDirectory::new();
    directory.write("mine.in", "2 3 1 2\r\n..#\r\n...\r\nK = mlK\r\n2 2 s\r\nll\r\n1 2 w\r\nmKm");
    let finding =
        directory.run_karel(r#"shrink mine.in --json -- sh -c 'karel solve | grep -v inf; :'"#).expect_finding();
    assert!(finding["details"]["input"].as_str().unwrap().contains("\nA=A\n"), "{finding}");
    assert_eq!(
        directory.run_karel(r#"shrink mine.in --json -- sh -c 'karel solve'"#).assert_status(0).parse_json()["cases"],
        1
    );
}

#[test]
fn single_hang_is_a_finding() {
    let script = "cd $TEST_DIRECTORY; if input_contains i && mkdir hung; then exec sleep 500; fi; solve";
    let finding = run_stress(&TestDirectory::new(), "--jobs 1 --cases 200 --time-limit 2 --json --no-sandbox", script)
        .expect_finding();
    assert_eq!(finding["verdict"], "nondeterministic");
    // Which of the two remarks reports the hang varies between executions.
    let tag = if has_remark(&finding, "unsteady") { "unsteady" } else { "not-repeated" };
    assert_eq!(get_remark(&finding, tag)["verdict"], "time-limit");
    assert_eq!(get_remark(&finding, "ended")["end"], "asleep");
}

#[test]
fn each_job_has_a_private_working_directory() {
    let directory = TestDirectory::new();
    let script = "[ -e answers ] && exit 1; solve >answers; cat answers";
    run_stress(&directory, "--jobs 4 --cases 60", script).assert_status(0);
    assert!(!directory.join("answers").exists());
}

#[test]
fn shrinking_preserves_the_failure_and_its_stderr() {
    let directory = TestDirectory::new();
    directory.write("given.in", "2 2 0 1\n..\n..\n1 1 n\nllib(m)(l)\n");
    directory
        .write_script("input_contains i || { solve; exit; }; input_contains '1 1 0' && exit 4; seq 3000 >&2; exit 3");
    let finding = directory.run_karel("shrink given.in --json -- sh solution.sh").expect_finding();
    assert_eq!(get_remark(&finding, "ended")["end"], json!({ "exit": 3 }));
    assert!(!has_remark(&finding, "larger-stack"));
    let input = Path::new(finding["input"].as_str().unwrap());
    assert_eq!(directory.read(input), "1 2 0 1\n..\n1 1 n\nib()()\n");
    assert!(directory.read(input.with_file_name("stderr.txt")).lines().map(|line| line.parse()).eq((1..=3000).map(Ok)));
}

#[test]
fn shrink_reports_a_failure_that_depends_on_encoding() {
    let directory = TestDirectory::new();
    directory.write_script(r#"input_contains "$(printf '[\r\357]')" && exit 1; solve"#);
    for saved in [MINIMAL_INPUT.replace('\n', "\r\n"), format!("\u{feff}{MINIMAL_INPUT}")] {
        directory.write("saved.in", saved);
        directory.run_karel("shrink saved.in -- sh solution.sh").assert_status(2).assert_output_contains("`crash`");
    }
}

#[test]
fn writing_answers_to_a_file_is_diagnosed() {
    let finding = run_stress(&TestDirectory::new(), "--cases 5 --json", "solve >karel.out").expect_finding();
    assert_eq!(get_remark(&finding, "wrote-files"), &json!(["karel.out"]));
}

#[test]
fn unsaved_finding_is_printed_in_full() {
    let script = "touch $TEST_DIRECTORY/karel-findings; echo inf";
    let output = run_stress(&TestDirectory::new(), "--cases 5 --no-sandbox", script).assert_status(1);
    // A saved finding shows its input only indented.
    output.assert_output_contains(MINIMAL_INPUT);
}

#[test]
#[ignore = "needs C++"]
fn accepted_solution_passes_and_bundled_wrong_solutions_fail() {
    let directory = TestDirectory::new();
    for (submission, status) in create_bundled_solutions().into_iter().zip([0, 1, 1, 1]) {
        directory.write(&submission.file_name, submission.source);
        let summary = directory
            .run_karel(&format!("stress --json --seed 1 --time-limit 3 {}", submission.file_name))
            .assert_status(status)
            .parse_json();
        assert_eq!(summary["full_pass"], status == 0);
    }
    directory.write("wrong.cpp", ACCEPTED_SOLUTION.replace("pose = memo[slot];", "return kEndless;"));
    let finding = directory.run_karel("stress wrong.cpp --seed 1 --json").expect_finding();
    assert!(finding["details"]["input"].as_str().unwrap().ends_with("\nA=m\n1 1 n\nAA\n"), "{finding}");
    directory.write("broken.cpp", "int main() { nowhere(); }");
    directory.run_karel("stress broken.cpp").assert_status(2).assert_output_contains("nowhere");
}

#[test]
#[ignore = "needs C"]
fn crash_reports_whether_a_larger_stack_fixes_it() {
    let directory = TestDirectory::new();
    directory.write("case.in", "1 1 0 1\n.\n1 1 n\nm\n");
    let create_source = |body: &str| format!("#include <stdio.h>\nint main() {{ {body} puts(\"1 1 n\"); }}");
    directory.write("deep.c", create_source("volatile char big[20 << 20]; for (int i = sizeof big; i--;) big[i] = 1;"));
    directory.write("null.c", create_source("*(volatile int *)0 = 1;"));
    let [deep, null] = ["deep.c", "null.c"]
        .map(|name| directory.run_karel(&format!("shrink case.in {name} --stack-limit 8 --json")).expect_finding());
    for finding in [&deep, &null] {
        assert_eq!(get_remark(finding, "ended")["end"], json!({ "signal": 11 }));
    }
    assert_eq!(get_remark(&deep, "larger-stack"), &json!({ "mib": 1024, "mends": true }));
    assert!(!has_remark(&null, "larger-stack"));
}

#[test]
fn max_findings_counts_inputs_that_differ_only_in_names_once() {
    let script = "input_contains '[T-Z]=' && exit 1; solve";
    let summary = run_stress(&TestDirectory::new(), "--family names --cases 8 --max-findings 3 --json", script)
        .assert_status(1)
        .parse_json();
    assert_eq!(summary["findings"].as_array().unwrap().len(), 1);
}
