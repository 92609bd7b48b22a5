//! Solutions on given tests: `judge`, and the same in `grade`.
#![cfg(target_os = "linux")]

mod common;

use common::{CommandOutput, TestDirectory, collect_field};
use serde_json::json;

const CORRECT_SCRIPT: &str = "exec karel solve";

/// Creates three tests, of which the second and third turn.
fn create_test_data() -> TestDirectory {
    let directory = TestDirectory::new();
    for (name, program, heading) in [("01", "m", "n"), ("02", "l", "w"), ("03", "ll", "s")] {
        directory.write(&format!("data/{name}.in"), format!("1 1 0 1\n.\n1 1 n\n{program}\n"));
        directory.write(&format!("data/{name}.ans"), format!("1 1 {heading}\n"));
    }
    directory
}

fn write_shell_solution(directory: &TestDirectory, name: &str, body: &str) {
    directory.write_executable(name, &format!("#!/bin/sh\n{body}\n"));
}

#[test]
fn each_solution_in_a_directory_has_a_row() {
    let directory = create_test_data();
    write_shell_solution(&directory, "class/a/correct", CORRECT_SCRIPT);
    write_shell_solution(&directory, "class/b/src/still", "echo 1 1 n");
    directory.write("class/b/README.md", "Mine\n");
    directory.write("class/c/main.rs", "mod part;\nfn main() { nowhere() }\n");
    directory.write("class/c/part.rs", "\n");
    write_shell_solution(&directory, "class/c/main", CORRECT_SCRIPT);
    directory.write("class/d/report.pdf", "%PDF\n");
    let judging =
        directory.run_karel("judge data class --json --html page.html -- false").assert_status(1).parse_json();
    directory.run_karel("judge data class/c").assert_status(1).assert_output_contains("nowhere");
    let solutions = &judging["solutions"];
    assert_eq!(
        collect_field(solutions, "name"),
        json!(["class/a/correct", "class/b/src/still", "class/c/main.rs", "class/d", "false"])
    );
    assert_eq!(
        collect_field(solutions, "verdict"),
        json!(["accepted", "wrong pose", "compile error", "not judged", "crash"])
    );
    assert_eq!(collect_field(solutions, "first_failure"), json!([null, "02", null, null, "01"]));
    assert_eq!(collect_field(&solutions[1]["tests"], "verdict"), json!(["accepted", "wrong pose", "wrong pose"]));
    assert!(solutions[2]["message"].as_str().unwrap().contains("nowhere"));
    let skipped = json!(["class/b/README.md", "class/c/main", "class/c/part.rs", "class/d/report.pdf"]);
    assert_eq!(collect_field(&judging["skipped_solutions"], "path"), skipped);
    assert!(directory.read("page.html").contains("class/b/src/still"));

    let count_passed = |arguments, status| {
        directory.run_karel(arguments).assert_status(status).parse_json()["solutions"][0]["passed"].take()
    };
    assert_eq!(count_passed("judge data class/a --json", 0), 3);
    assert_eq!(count_passed("judge data/02.in class/b --json", 1), 0);
    directory.run_karel("judge data class/d").assert_status(2).assert_output_contains("class/d");
    directory.run_karel("judge data class/a missing.cpp").assert_status(2).assert_output_contains("missing.cpp");
    let judging = directory.run_karel("judge data class/a --json -- no-such-program").assert_status(2).parse_json();
    assert_eq!(collect_field(&judging["solutions"], "verdict"), json!(["accepted", "not judged"]));
}

#[test]
fn wrong_answer_has_its_run_and_both_answers() {
    let directory = TestDirectory::with_files(&[("data/1.in", "1 1 0 2\n.\n1 1 n\nm\n1 1 n\nus()\n")]);
    for (name, body) in [
        ("a-wrong", "echo 1 1 N 1 1 n"),
        ("b-short", "echo 1 1 n"),
        ("c-long", "echo 1 1 n inf done"),
        ("d-crash", "echo 1 1 n; exit 3"),
        ("e-correct", CORRECT_SCRIPT),
    ] {
        write_shell_solution(&directory, &format!("class/{name}"), body);
    }
    let judging = directory.run_karel("judge data class --json").assert_status(1).parse_json();
    let solutions = judging["solutions"].as_array().unwrap();
    let mismatches: Vec<_> = solutions.iter().map(|solution| &solution["tests"][0]["mismatch"]).collect();
    let expected = json!([
        { "run": 2, "expected": "inf", "printed": "1 1 n" },
        { "run": 2, "expected": "inf", "printed": null },
        { "run": null, "expected": null, "printed": "done" },
        null,
        null,
    ]);
    assert_eq!(json!(mismatches), expected);
    let text = directory.run_karel("judge data class").assert_status(1).stdout;
    insta::assert_snapshot!(text.split("\n\n").find(|section| section.contains("done")).unwrap());
}

#[test]
fn csv_cells_are_not_formulas() {
    let directory = create_test_data();
    write_shell_solution(&directory, "=1+1,\"x\"", "echo 1 1 n");
    let table = directory.run_karel("judge data '=1+1,\"x\"' --csv").assert_status(1).stdout;
    assert!(table.lines().nth(1).unwrap().starts_with(r#""'=1+1,""x""","wrong pose",1,3,0,"'02","#), "{table}");
}

#[test]
fn wrong_answer_file_does_not_fail_a_correct_solution() {
    let directory = create_test_data();
    directory.write("data/02.ans", "inf\n");
    write_shell_solution(&directory, "correct", CORRECT_SCRIPT);
    let judging = directory.run_karel("judge data correct --json").assert_status(0).parse_json();
    assert_eq!([&judging["problems"][0]["test"], &judging["problems"][0]["kind"]], ["02", "wrong answer"]);
}

#[test]
fn flaky_failure_counts_unless_near_the_limit() {
    let directory = create_test_data();
    let write_flaky_solution = |name: &str, first: &str, later: &str| {
        write_shell_solution(
            &directory,
            name,
            &format!("if mkdir \"$TEST_DIRECTORY/{name}.ran\"; then {first}; else {later}; fi\n{CORRECT_SCRIPT}"),
        );
    };
    write_flaky_solution("crashes", "exit 1", ":");
    write_flaky_solution("hangs", "sleep 60", ":");
    write_flaky_solution("slow", "sleep 60", "sleep 0.8");
    let judging = directory
        .run_karel("judge data/01.in crashes hangs slow --json --time-limit 1 --no-sandbox")
        .assert_status(1)
        .parse_json();
    assert_eq!(
        collect_field(&judging["solutions"], "verdict"),
        json!(["nondeterministic", "nondeterministic", "accepted"])
    );
    let unrepeated: Vec<_> = (0..3).map(|row| &judging["solutions"][row]["tests"][0]["unrepeated"]).collect();
    assert_eq!(unrepeated, ["crash", "time limit", "time limit"]);
}

#[test]
fn repeated_timeouts_skip_remaining_tests_unless_all_tests_is_given() {
    let directory = create_test_data();
    directory.write("data/04.in", "1 1 0 1\n.\n1 1 n\nlll\n");
    directory.write_submission("sleeps", "input_contains lll || sleep 60; solve");
    // Both start before either is awaited, since each takes several time limits.
    let children = ["", "--all-tests"].map(|option| {
        directory
            .create_karel_command(&format!("judge data sleeps --jobs 2 --time-limit 10 --json {option}"))
            .spawn()
            .unwrap()
    });
    let [default, all_tests] =
        children.map(|child| CommandOutput::wait_for(child).assert_status(1).parse_json()["solutions"][0].take());
    assert!(default["not_run"].as_array().unwrap().contains(&json!("04")), "{default}");
    assert_eq!((&default["passed"], &all_tests["passed"], &all_tests["not_run"]), (&json!(0), &json!(1), &json!([])));
}

#[test]
fn interruption_keeps_completed_results() {
    let directory = create_test_data();
    write_shell_solution(&directory, "1-still", "echo 1 1 n");
    write_shell_solution(&directory, "2-interrupts", "kill -INT $PPID\nsleep 60");
    let run_interrupted = |command: &str| {
        let result = directory
            .run_karel(&format!("{command} data 1-still 2-interrupts --jobs 1 --json --no-sandbox"))
            .assert_status(1)
            .parse_json();
        assert_eq!(collect_field(&result["solutions"], "verdict"), json!(["wrong pose", "not judged"]));
        assert_eq!(result["interrupted"], true);
        result
    };
    run_interrupted("judge");
    assert_eq!(run_interrupted("grade")["faults"].as_array().unwrap().len(), karel_oracle::FAULTS.len());
}

#[test]
fn grade_stresses_a_survivor_only_with_the_option() {
    let directory = create_test_data();
    write_shell_solution(
        &directory,
        "narrow",
        "input=$(cat)\ncase $input in '1 1 0 1'*) echo \"$input\" | karel solve;; esac",
    );
    let get_suggested_input = |options: &str| {
        let grade = directory.run_karel(&format!("grade data narrow --json {options}")).assert_status(1).parse_json();
        let survivor = grade["survivors"].as_array().unwrap().last().unwrap();
        assert_eq!(survivor["name"], "narrow");
        survivor["input"].as_str().map(str::to_owned)
    };
    assert_eq!(get_suggested_input(""), None);
    directory.run_karel(&format!("judge {} narrow", get_suggested_input("--stress").unwrap())).assert_status(1);
}

#[test]
fn reported_memory_is_the_solutions_own() {
    let directory = create_test_data();
    let source = r#"fn main() {
        let memory = std::hint::black_box(vec![1u8; 40 << 20]);
        std::thread::sleep(std::time::Duration::from_millis(300));
        println!("{} 1 n", memory[0]);
    }"#;
    directory.write("large.rs", source);
    let judging = directory.run_karel("judge data/01.in large.rs --json").assert_status(0).parse_json();
    let reported = judging["solutions"][0]["tests"][0]["memory_mib"].as_f64().unwrap();
    assert!((40.0..44.0).contains(&reported), "{reported} MiB");
}
