//! "Fixed", "full pass" and a verdict on a submission are said only when they are true.
#![cfg(target_os = "linux")]

mod common;

use std::fs;

use common::{MINIMAL_INPUT, TestDirectory, collect_field, create_c_solution, has_remark, wait_until};
use serde_json::json;

#[test]
fn only_a_changed_solution_under_the_same_limits_is_fixed() {
    let directory = TestDirectory::new();
    let count_fixed = |options: &str| {
        let summary = directory
            .run_karel(&format!("stress solution --seed 1 --cases 3 --json {options}"))
            .assert_status(0)
            .parse_json();
        summary["solutions"][0]["fixed"].as_array().unwrap().len()
    };
    directory.write_submission("solution", "[ $(ulimit -s) != 1024 ] && solve");
    directory.run_karel("stress solution --seed 1 --cases 3 --stack-limit 1").assert_status(1);
    assert_eq!(count_fixed(""), 0);
    directory.write_submission("solution", "solve");
    assert_eq!([count_fixed(""), count_fixed("--stack-limit 1")], [0, 1]);
}

#[test]
fn finding_is_saved_before_its_input_is_shown() {
    let directory = TestDirectory::new();
    directory.write_script("echo inf");
    let mut child = directory.create_karel_command("stress --seed 1 --cases 3 -- sh solution.sh").spawn().unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    let mut entries = fs::read_dir(directory.join("karel-findings")).unwrap().flatten();
    assert!(entries.any(|entry| entry.path().join("finding.json").exists()));
}

#[test]
fn source_that_is_saved_during_a_search_does_not_change_it() {
    let directory = TestDirectory::new();
    directory.write_submission("solution", "solve");
    let child = directory.create_karel_command("stress solution --seed 1 --cases 60 --shard 1/1").spawn().unwrap();
    // The shard's marker is written after the snapshot is taken.
    wait_until(|| directory.join("karel-findings").exists());
    directory.write_submission("solution", "exit 1");
    common::CommandOutput::wait_for(child).assert_status(0);
}

#[test]
fn unreadable_finding_is_reported_and_kept() {
    let directory = TestDirectory::with_files(&[("karel-findings/crash-0/finding.json", "{")]);
    directory.write_submission("class/a", "solve");
    directory.write_submission("class/b", "solve");
    for solutions in ["class/a", "class"] {
        directory
            .run_karel(&format!("stress {solutions} --cases 2"))
            .assert_status(0)
            .assert_output_contains("crash-0");
    }
    assert_eq!(directory.read("karel-findings/crash-0/finding.json"), "{");
}

#[test]
fn command_that_cannot_start_has_no_finding() {
    let directory = TestDirectory::new();
    directory.run_karel("stress -- sh missing.sh").assert_status(2).assert_output_contains("missing.sh");
    assert!(!directory.join("karel-findings").exists());
}

#[test]
fn mistyped_path_does_not_block_a_merge() {
    let directory = TestDirectory::new();
    directory.write_submission("solution", "solve");
    directory.run_karel("stress solution --seed 1 --cases 2 --shard 1/1").assert_status(0);
    for mistyped in ["solutoin", "-- sh solutoin"] {
        directory.run_karel(&format!("stress --seed 1 --cases 2 --shard 1/1 {mistyped}")).assert_status(2);
        directory.run_karel("merge karel-findings").assert_status(0);
    }
}

#[test]
fn stage_without_time_is_named_and_is_no_full_pass() {
    let directory = TestDirectory::new();
    directory.write_submission("solution", "solve");
    let summary = directory.run_karel("stress solution --seed 1 --time 0.2 --json").assert_status(0).parse_json();
    let solution = &summary["solutions"][0];
    assert_eq!(
        json!([summary["full_pass"], solution["guided"], solution["skipped_stages"]]),
        json!([false, null, ["mutation"]])
    );
}

#[test]
#[ignore = "needs C and user namespaces"]
fn unusable_temporary_directory_is_no_verdict() {
    let directory =
        TestDirectory::with_files(&[("1.in", MINIMAL_INPUT), ("a.c", &create_c_solution("", "")), ("small/kept", "")]);
    for options in ["size=8k", "size=32k", "noexec"] {
        let script = format!("mount -t tmpfs -o {options} none small && TMPDIR=$PWD/small karel judge 1.in a.c --json");
        let judging = directory.run_shell(&format!("unshare -Urm sh -c '{script}'")).assert_status(2).parse_json();
        assert_eq!(collect_field(&judging["solutions"], "verdict"), json!(["not judged"]), "{options}");
        assert!(judging["solutions"][0]["message"].as_str().unwrap().contains("TMPDIR"), "{options}: {judging}");
    }
}

#[test]
#[ignore = "needs C"]
fn package_files_a_solution_as_its_judge_builds_it() {
    let start = "\n#ifndef ONLINE_JUDGE\nif (!freopen(\"local.in\", \"r\", stdin)) return 1;\n#endif\n";
    let directory = TestDirectory::with_files(&[("1.in", MINIMAL_INPUT), ("a.c", &create_c_solution(start, ""))]);
    directory.run_karel("judge 1.in a.c").assert_status(0);
    directory.run_karel("package karel a.c --seed 1 --max-rows 8 --max-columns 8 --max-length 40").assert_status(0);
    assert!(directory.join("karel/submissions/run_time_error/a.c").exists());
}

#[test]
#[ignore = "needs Python"]
fn coloured_traceback_is_parsed() {
    let directory = TestDirectory::with_files(&[("1.in", MINIMAL_INPUT)]);
    let traceback = r"Traceback (most recent call last):\n\033[1;35mMemoryError\033[0m\n";
    directory.write_script(&format!("printf '{traceback}' >&2; exit 1"));
    let finding = directory.run_karel("shrink 1.in --json -- sh solution.sh").expect_finding();
    assert_eq!(finding["verdict"], "memory limit");

    directory.write("a.py", "def recurse():\n    recurse()\nrecurse()\n");
    let finding = directory.run_shell("FORCE_COLOR=1 karel shrink 1.in a.py --json").expect_finding();
    assert!(has_remark(&finding, "recursion-limit-too-low"));
}
