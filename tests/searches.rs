//! `fuzz`, `exhaust` and `merge`, end to end.

mod common;

use std::fs;
use std::path::Path;

use common::{TestDirectory, collect_field, get_remark};
use karel_model::ProgressEvent;
use karel_report::render_event;
use serde_json::{Value, json};

/// Returns what a search covered and found, without the fields that may differ between executions.
fn extract_deterministic_fields(summary: &Value) -> Vec<Value> {
    let findings = summary["findings"].as_array().unwrap().iter().map(|finding| finding["case"].clone());
    ["cases", "runs", "inf_runs", "inf_runs_by_engine", "undecided_runs", "families", "full_pass"]
        .map(|key| summary[key].clone())
        .into_iter()
        .chain(findings)
        .collect()
}

#[test]
fn engines_agree_for_any_job_count() {
    let directory = TestDirectory::new();
    let run_search = |jobs| {
        directory
            .run_karel(&format!("fuzz --seed 5 --cases 400 --json --jobs {jobs}"))
            .assert_status(0)
            .assert_output_contains(render_event(ProgressEvent::Seed(5)))
            .parse_json()
    };
    let summary = run_search(1);
    assert_eq!(extract_deterministic_fields(&summary), extract_deterministic_fields(&run_search(3)));
    assert_eq!((&summary["cases"], &summary["certificates"]), (&400.into(), &400.into()));
    let count_inf_runs = |engine: &str| summary["inf_runs_by_engine"][engine].as_u64().unwrap();
    assert_eq!(summary["inf_runs"], count_inf_runs("interpreter"));
    assert_eq!(summary["inf_runs"], count_inf_runs("fixpoint"));
    assert!((1..count_inf_runs("stepper")).contains(&count_inf_runs("checker")));
    assert!(!directory.join("karel-findings").exists());
}

#[test]
fn default_fuzz_is_one_full_pass_with_no_time_limit() {
    let summary = TestDirectory::new().run_karel("fuzz --family tiny --json").assert_status(0).parse_json();
    assert_eq!((&summary["full_pass"], &summary["completion"]), (&true.into(), &"finished".into()));
    assert_eq!(summary["cases"], 2000);
    assert!(summary["settings"]["time"].is_null());
}

#[test]
fn stepper_decides_small_cases() {
    let directory = TestDirectory::new();
    let summary = directory.run_karel("exhaust --commands 3 --json").assert_status(0).parse_json();
    assert_eq!(summary["undecided_runs"], 0);
    assert_eq!(summary["inf_runs_by_engine"]["stepper"], summary["inf_runs"]);
    let summary = directory.run_karel("fuzz --family small --seed 1 --cases 2000 --json").assert_status(0).parse_json();
    assert!(summary["undecided_runs"].as_u64().unwrap() * 50 <= summary["runs"].as_u64().unwrap());
}

#[test]
fn finding_is_complete_replayable_and_never_overwritten() {
    let directory = TestDirectory::new();
    let run_search = |options: &str| {
        directory.run_karel(&format!("fuzz --fault self-recursion --json {options}")).assert_status(1).parse_json()
    };
    let summary = run_search("--seed 1 --jobs 1");
    assert_eq!(extract_deterministic_fields(&summary), extract_deterministic_fields(&run_search("--seed 1 --jobs 4")));
    let finding = &summary["findings"][0];
    let finding_directory = Path::new(finding["input"].as_str().unwrap()).parent().unwrap();
    assert_eq!(directory.read(finding_directory.join("input.in")), "1 1 1 1\n.\nA=A\n1 1 n\nA\n");
    assert_eq!(
        directory.read(finding_directory.join("engines.txt")),
        "interpreter\ninf\n\nfixpoint\ninf\n\nstepper\ninf\n"
    );
    assert_eq!(
        directory
            .run_karel(&format!("check {0}/input.in {0}/certificate.txt", finding_directory.display()))
            .assert_status(0)
            .stdout,
        "inf\n"
    );
    let get_command = |key: &str| finding[key].as_str().unwrap().strip_prefix("karel ").unwrap();
    let original = directory.run_karel(get_command("origin")).stdout;
    directory.run_karel(get_command("replay")).assert_status(1).assert_output_contains("crash");
    run_search("--seed 2");
    assert_eq!(directory.read(finding_directory.join("original.in")), original);
}

#[test]
fn size_threshold_is_bisected() {
    let finding =
        TestDirectory::new().run_karel("fuzz --fault rounds-100 --family loop --seed 1 --json").expect_finding();
    let threshold = get_remark(&finding, "threshold");
    assert_eq!((&threshold["size"], &threshold["verdict"]), (&json!(101), &json!("false-inf")));
}

#[test]
fn exhaust_covers_each_pose_of_each_system_once() {
    let directory = TestDirectory::new();
    // 12 + 324 systems without a procedure, and 13 × 13 with one; boards `.`, and `..`, `.#` and `#.` both ways up.
    let summary = directory.run_karel("exhaust --commands 2 --board 1x2 --json").assert_status(0).parse_json();
    assert_eq!((&summary["cases"], &summary["runs"]), (&(505 * 7).into(), &(505 * 36).into()));
    // A fault gets the same runs.
    let summary =
        directory.run_karel("exhaust --commands 2 --board 1x2 --fault steps-1e3 --json").assert_status(0).parse_json();
    assert_eq!(summary["runs"], 505 * 36);
    assert_eq!(directory.run_karel("exhaust --fault until-period-2 --json").expect_finding()["verdict"], "time limit");
    directory.run_karel("exhaust --commands 40").assert_status(2);
}

#[test]
fn merged_shards_equal_the_unsharded_search() {
    for search in
        ["fuzz --seed 3 --cases 100", "exhaust --commands 2 --board 1x2", "exhaust --commands 2 --fault steps-1e3"]
    {
        let directory = TestDirectory::new();
        // A repeated shard counts once.
        for shard in [1, 2, 2, 3] {
            directory.run_karel(&format!("{search} --shard {shard}/3 --out part{shard}")).assert_status(0);
        }
        let unsharded = directory.run_karel(&format!("{search} --json")).parse_json();
        assert_eq!(
            extract_deterministic_fields(
                &directory.run_karel("merge part3 part1 part2 --json").assert_status(0).parse_json()
            ),
            extract_deterministic_fields(&unsharded)
        );
    }
}

#[test]
fn merge_rejects_missing_repeated_and_mismatched_shards() {
    let directory = TestDirectory::new();
    for (seed, shard, output_directory) in [(1, "1/3", "a"), (1, "1/3", "again"), (2, "2/3", "other"), (1, "0/3", "c")]
    {
        directory
            .run_karel(&format!("fuzz --seed {seed} --cases 9 --shard {shard} --out {output_directory}"))
            .assert_status(0);
    }
    directory.run_karel("merge a c").assert_status(2).assert_output_contains("2/3");
    directory.run_karel("merge a again").assert_status(2).assert_output_contains("1/3");
    directory.run_karel("merge a other c").assert_status(2).assert_output_contains("`seed`");
    directory.write("cut/shard-2-of-3.json", "{\"format\": \"karel-res");
    directory.run_karel("merge a cut c").assert_status(2).assert_output_contains("shard-2-of-3.json");
    directory.run_karel("fuzz --shard 1/2").assert_status(2).assert_output_contains("--seed");
}

#[test]
fn merge_rejects_the_earlier_result_of_a_shard_that_no_longer_builds() {
    let directory = TestDirectory::new();
    for (source, status) in [("fn main() {}", 1), ("fn main() {", 2)] {
        directory.write("solution.rs", source);
        directory.run_karel("stress solution.rs --seed 1 --cases 1 --shard 1/1").assert_status(status);
        directory.run_karel("merge karel-findings").assert_status(status);
    }
}

#[test]
fn previously_saved_finding_is_reported_as_such() {
    let directory = TestDirectory::new();
    let run_search = || directory.run_karel("fuzz --fault until-period-2 --seed 1").assert_status(1);
    let is_reported = || run_search().stderr.contains(&render_event(ProgressEvent::AlreadySaved));
    assert_eq!([is_reported(), is_reported()], [false, true]);
}

#[test]
#[cfg(unix)]
fn rust_compiles_in_a_temporary_directory_with_a_comma() {
    let directory = TestDirectory::new();
    directory.write("a,b/kept", "");
    directory.write("solution.rs", "fn main() {}");
    let finding = directory
        .run_shell("TMPDIR=$TEST_DIRECTORY/a,b karel stress solution.rs --seed 1 --cases 1 --json")
        .expect_finding();
    assert_eq!(finding["verdict"], "malformed output");
}

#[test]
fn merge_lists_a_finding_once_at_its_current_path() {
    let directory = TestDirectory::new();
    for shard in 1..=2 {
        directory
            .run_karel(&format!("fuzz --fault move-off-board --seed 1 --shard {shard}/2 --out out{shard}"))
            .assert_status(1);
        fs::rename(directory.join(format!("out{shard}")), directory.join(format!("moved{shard}"))).unwrap();
    }
    let merged = directory.run_karel("merge moved1 moved2 --json").assert_status(1).parse_json();
    assert_eq!(merged["findings"].as_array().unwrap().len(), 1);
    assert_eq!(directory.read(merged["findings"][0]["input"].as_str().unwrap()), "1 1 0 1\n.\n1 1 n\nm\n");
}

/// What a release has written must open in every later one. Add to these files; never change them.
#[test]
fn stored_results_still_open() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1");
    let directory = TestDirectory::new();
    let merged = directory.run_karel(&format!("merge --json '{}'", stored.display())).assert_status(1).parse_json();
    let input = Path::new(merged["findings"][0]["input"].as_str().unwrap());
    let certificate = input.with_file_name("certificate.txt");
    assert_eq!(
        directory
            .run_karel(&format!("check '{}' '{}'", input.display(), certificate.display()))
            .assert_status(0)
            .stdout,
        "inf\n"
    );
}

#[test]
fn max_findings_continues_until_that_many_are_distinct() {
    let run_fuzz = |option: &str| {
        let arguments = format!("fuzz --fault move-off-board --seed 1 --cases 100 --family tiny --json {option}");
        let summary = TestDirectory::new().run_karel(&arguments).assert_status(1).parse_json();
        json!([summary["completion"], collect_field(&summary["findings"], "verdict")])
    };
    assert_eq!(run_fuzz(""), json!(["found", ["wrong pose"]]));
    assert_eq!(run_fuzz("--max-findings 2"), json!(["found", ["wrong pose", "missed inf"]]));
    // Every later failure shrinks to one of those two.
    assert_eq!(run_fuzz("--max-findings 3"), json!(["finished", ["wrong pose", "missed inf"]]));
}

#[test]
fn skip_family_excludes_a_family() {
    let directory = TestDirectory::new();
    let list_families = |options: &str| {
        let output = directory.run_karel(&format!("fuzz --seed 1 --cases 60 --json {options}")).assert_status(0);
        output.parse_json()["families"].as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(list_families("--family tiny,small --skip-family tiny"), ["small"]);
    let has_tiny = |options| list_families(options).contains(&"tiny".to_owned());
    assert_eq!(["", "--family tiny,small", "--skip-family tiny"].map(has_tiny), [true, true, false]);
    let output = directory.run_karel("fuzz --family tiny --skip-family tiny");
    output.assert_status(2).assert_output_contains("--skip-family");
}

#[test]
#[cfg(target_os = "linux")]
fn exhaust_checks_a_solution() {
    let directory = TestDirectory::new();
    directory.write_submission("correct", "solve");
    directory.write_submission("wrong", "solve | sed 's/inf/1 1 n/'");
    let run_exhaust = |name: &str| directory.run_karel(&format!("exhaust {name} --commands 1 --board 1x1 --json"));
    let summary = run_exhaust("correct").assert_status(0).parse_json();
    assert_eq!((&summary["full_pass"], &summary["cases"]), (&json!(true), &json!(6)));
    let finding = run_exhaust("wrong").expect_finding();
    assert_eq!([&finding["subject"], &finding["verdict"]], ["wrong", "missed inf"]);
}
