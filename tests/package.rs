//! `package`, end to end.

mod common;

use std::fs;
use std::process::Command;

use common::{TestDirectory, list_inputs};
use karel_generator::{Choices, Family, FamilyKind, SeededChoices, Variant};
use karel_testdata::package::render_input_validator;
use serde_json::Value;

fn count_detections(row: &Value) -> usize {
    row["verdicts"].as_array().unwrap().iter().filter(|verdict| !verdict.is_null()).count()
}

#[test]
fn default_package_is_valid_balanced_and_detects_each_fault_twice() {
    let directory = TestDirectory::new();
    directory.run_karel("package karel --seed 1").assert_status(0);
    let grade = directory.run_karel("grade karel --json").assert_status(0).parse_json();
    assert!(grade["files"].as_u64().unwrap() <= 60);
    assert!((0.3..0.6).contains(&(grade["inf_runs"].as_f64().unwrap() / grade["runs"].as_f64().unwrap())));
    for row in grade["faults"].as_array().unwrap() {
        assert!(count_detections(row) >= 2, "{}", row["name"]);
    }
    for extreme in grade["extremes"].as_array().unwrap() {
        assert!(extreme["percent_of_ceiling"].as_f64().is_none_or(|percent| percent >= 95.0), "{extreme}");
    }
    directory.run_karel("package karel --seed 2").assert_status(2);
    assert!(directory.read("karel/manifest.json").contains("\"seed\": 1,"));
}

#[test]
fn bounded_package_is_reproducible_and_matches_its_manifest() {
    let directory = TestDirectory::new();
    for (destination, jobs) in [("one", 1), ("two", 3)] {
        directory
            .run_karel(&format!("package {destination} --format plain --seed 7 --max-depth 500 --jobs {jobs}"))
            .assert_status(0)
            .assert_output_contains("depth-1000");
    }
    assert_eq!(directory.read("one/manifest.json"), directory.read("two/manifest.json"));
    let manifest: Value = serde_json::from_str(&directory.read("one/manifest.json")).unwrap();
    let tests = manifest["tests"].as_array().unwrap();
    assert_eq!(tests.len(), list_inputs(&directory.join("one")).len());
    assert_eq!(tests.iter().filter_map(|test| test["call_depth"].as_u64()).max(), Some(500));
    for test in tests {
        let input = directory.read(format!("one/{}", test["input"].as_str().unwrap()));
        assert_eq!(input, directory.read(format!("two/{}", test["input"].as_str().unwrap())));
        if let Some(command) = test["input_command"].as_str() {
            assert_eq!(directory.run_karel(command.strip_prefix("karel ").unwrap()).stdout, input);
        }
    }
}

#[test]
fn reduced_package_detects_every_fault_and_states_its_limits() {
    let directory = TestDirectory::new();
    let options = "--seed 1 --format polygon --tests 14 --time-limit 2 --memory-limit 256";
    directory.run_karel(&format!("package few.zip {options}")).assert_status(0);
    assert_eq!(directory.run_karel("grade few.zip --json").assert_status(0).parse_json()["files"], 14);
    let mut zip = zip::ZipArchive::new(fs::File::open(directory.join("few.zip")).unwrap()).unwrap();
    let mut read_entry = |name: &str| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
    assert!(read_entry("manifest.json").contains(options) && read_entry("problem.xml").contains("<time-limit>2000<"));
}

#[cfg(target_os = "linux")]
#[test]
fn test_is_added_for_a_surviving_solution() {
    let directory = TestDirectory::new();
    // Selected tests have nine runs or more, or are large.
    directory.write_submission("rare", r"case $input in [1-3]\ [1-3]\ 0\ 5*) exit 1;; esac; solve");
    directory.run_karel("package data rare --format plain --seed 1 --max-depth 100 --tests 4").assert_status(0);
    let judging = directory.run_karel("judge data rare --json").assert_status(1).parse_json();
    assert_eq!(judging["solutions"][0]["verdict"], "crash");
    let found = list_inputs(&directory.join("data")).pop().unwrap();
    assert!(
        found.to_string_lossy().contains("7-found") && fs::read_to_string(found).unwrap()[3..].starts_with(" 0 5\n")
    );
}

#[test]
#[ignore = "needs Java"]
fn java_solution_is_stored_under_its_class_name_with_the_judge_verdict() {
    let directory = TestDirectory::new();
    let body = "public static void main(String[] arguments) { new Thread(() -> { throw new Error(); }).start(); }";
    directory.write("dies.java", format!("public class Main {{ {body} }}"));
    directory.run_karel("package karel dies.java --seed 1 --max-depth 100").assert_status(0);
    assert!(directory.read("karel/submissions/wrong_answer/dies/Main.java").contains(body));
}

#[test]
#[ignore = "needs C++"]
fn exported_validator_agrees_with_validate() {
    let directory = TestDirectory::new();
    directory.write("validator.cpp", render_input_validator(Default::default(), &[]));
    assert!(
        Command::new("c++")
            .args(["-O1", "validator.cpp", "-o", "validator"])
            .current_dir(directory.join(""))
            .status()
            .unwrap()
            .success()
    );
    let mut valid_count = 0;
    let families: Vec<_> = Family::ALL.iter().filter(|family| family.kind() != FamilyKind::Heavy).collect();
    for index in 0..4000 {
        let choices: &mut dyn Choices = &mut SeededChoices::new(1, index);
        let family = if choices.choose_one_in(2) { families[0] } else { choices.choose_item(&families) };
        let mut text = family.generate(choices, Variant::default()).to_string().into_bytes();
        for _ in 0..choices.choose_below(3) {
            let (position, byte) =
                (choices.choose_below(text.len()), choices.choose_item(b"\n\r\t 0129-+.#=()mliubnsewAZaN\0\xff"));
            match choices.choose_below(4) {
                0 => text[position] = byte,
                1 => text.insert(position + 1, byte),
                2 => text.truncate(position + 1),
                _ => drop(text.drain(position.max(1)..=position)),
            }
        }
        directory.write("case.in", &text);
        let input = fs::File::open(directory.join("case.in")).unwrap();
        let status = Command::new(directory.join("validator")).stdin(input).output().unwrap().status.code();
        let is_valid = karel_language::validate(&text).is_ok();
        assert_eq!(status, Some(if is_valid { 42 } else { 43 }), "{}", String::from_utf8_lossy(&text));
        valid_count += usize::from(is_valid);
    }
    assert!((1000..3000).contains(&valid_count));
}
