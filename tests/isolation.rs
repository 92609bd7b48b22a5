//! What a user sees of the sandbox, the snapshot and the scheduler. `runner/tests/sandbox.rs` tests each rule.
#![cfg(target_os = "linux")]

mod common;

use common::{MINIMAL_INPUT, TestDirectory, collect_field, create_c_solution, get_remark};
use karel_runner::Sandbox;
use serde_json::json;

fn create_test_data() -> TestDirectory {
    TestDirectory::with_files(&[("data/1.in", MINIMAL_INPUT), ("data/1.ans", "1 1 n\n")])
}

#[test]
fn submission_cannot_read_the_answers_or_change_another_submission() {
    let directory = create_test_data();
    let (answer_path, victim_path) = (directory.join("data/1.ans"), directory.join("class/victim"));
    directory.write_submission("class/copies", &format!("cat '{}'", answer_path.display()));
    directory.write_submission("class/overwrites", &format!("echo >'{}'; solve", victim_path.display()));
    directory.write_submission("class/removes", "solve; mkdir -m 0 locked; rm -rf \"$PWD\"; :");
    directory.write_submission("class/victim", "solve");
    let victim = directory.read(&victim_path);
    let judging = directory.run_karel("judge data class --json").assert_status(1).parse_json();
    assert_eq!(collect_field(&judging["solutions"], "verdict"), json!(["crash", "accepted", "accepted", "accepted"]));
    assert!(judging["solutions"][0]["tests"][0]["message"].as_str().unwrap().contains("data/1.ans"));
    assert_eq!(directory.read(&victim_path), victim);

    directory.run_karel("judge data class/copies class/overwrites --no-sandbox").assert_status(0);
    assert_ne!(directory.read(&victim_path), victim);
}

#[test]
fn files_in_the_current_directory_are_not_changed_and_do_not_change_a_verdict() {
    let directory = create_test_data();
    let files = [
        ("logs/debug.txt", "log\n"),
        ("output.txt", &"x".repeat(5 << 20)),
        ("input.txt", "stray\n"),
        ("state.txt", ""),
    ];
    files.iter().for_each(|(path, contents)| directory.write(path, contents));
    let writes = "echo >logs/debug.txt; echo >output.txt; echo >>state.txt; [ $(wc -l <state.txt) = 1 ] && solve";
    directory.write_submission("executable", &format!("[ -e input.txt ] && exit 1; {writes}"));
    directory.write_script(&format!("grep -q stray input.txt || exit 1; {writes}"));
    directory.run_karel("judge data executable -- sh solution.sh").assert_status(0);
    assert!(files.iter().all(|(path, contents)| directory.read(path) == *contents));
}

#[test]
fn finding_names_the_denied_path() {
    let directory = create_test_data();
    let path = directory.join("data/1.ans").canonicalize().unwrap();
    directory.write_submission("reads", &format!("cat '{}'", path.display()));
    let finding = directory.run_karel("shrink data/1.in reads --json").expect_finding();
    assert_eq!(get_remark(&finding, "denied-paths"), &json!([path]));
}

#[test]
fn scratch_file_at_a_fixed_path_is_private() {
    let directory = TestDirectory::new();
    let scratch_path = tempfile::NamedTempFile::new_in("/tmp").unwrap().path().display().to_string();
    directory.write_submission("copies", &format!("solve >{scratch_path}; sleep 0.00$(($$ % 9)); cat {scratch_path}"));
    let output = directory.run_karel("stress copies --seed 1 --cases 40 --jobs 2 --json");
    match Sandbox::detect() {
        Sandbox::Enabled { has_namespaces: true, .. } => drop(output.assert_status(0)),
        _ => assert_eq!(get_remark(&output.expect_finding(), "denied-paths"), &json!([scratch_path])),
    }
}

#[test]
#[ignore = "needs C"]
fn mutants_do_not_change_the_users_files() {
    let directory = TestDirectory::with_files(&[("expected.txt", "mine\n")]);
    let debug_code = format!("if (getenv(\"LOCAL\")) freopen({:?}, \"w\", stdout);", directory.join("expected.txt"));
    directory.write("a.c", create_c_solution(&debug_code, "if (pose >= 160) pose ^= 1;"));
    let finding = directory.run_karel("stress a.c --seed 1 --json").expect_finding();
    assert!(!finding["suspects"].as_array().unwrap().is_empty());
    assert_eq!(directory.read("expected.txt"), "mine\n");
}

#[test]
fn jobs_bound_the_processes_of_a_whole_batch() {
    let directory = TestDirectory::new();
    for name in ["a", "b", "c", "d"] {
        directory.write_submission(
            &format!("class/{name}"),
            "cd $TEST_DIRECTORY; mkdir lock || touch overlapped; solve; rmdir lock; :",
        );
    }
    for (job_count, expected) in [(1, false), (4, true)] {
        directory
            .run_karel(&format!("stress class --seed 1 --cases 20 --jobs {job_count} --memory-limit 64 --no-sandbox"))
            .assert_status(0);
        assert_eq!(directory.join("overlapped").exists(), expected);
    }
}

#[test]
fn jobs_are_reduced_to_what_the_memory_holds() {
    let directory = TestDirectory::new();
    directory.write_script("cd $TEST_DIRECTORY; mkdir lock || exit 1; solve; rmdir lock");
    directory
        .run_karel("stress --seed 1 --cases 20 --jobs 4 --memory-limit 16000000 --no-sandbox -- sh solution.sh")
        .assert_status(0);
}
