//! Snapshots of what users and their scripts depend on: `--help`, and the keys of each JSON format.
//!
//! clap and serde derive these names from identifiers, so a rename in the code shows up here.
//! A key or an option may be added, but never renamed or removed.

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use common::{CommandOutput, KAREL, MINIMAL_INPUT, TestDirectory};
use insta::assert_snapshot;
use serde_json::Value;

/// Adds the path of each leaf of `value` to `paths`. All elements of an array share the path `prefix[]`.
fn collect_key_paths(value: &Value, prefix: &str, paths: &mut BTreeSet<String>) {
    match value {
        // The keys of `families` are data: the names of the families that were drawn.
        Value::Object(object) if prefix != ".families" => {
            object.iter().for_each(|(key, child)| collect_key_paths(child, &format!("{prefix}.{key}"), paths));
        }
        Value::Array(array) if !array.is_empty() => {
            array.iter().for_each(|element| collect_key_paths(element, &format!("{prefix}[]"), paths));
        }
        _ => _ = paths.insert(prefix.to_owned()),
    }
}

/// Returns the `format` and `version` of `document`, then its sorted key paths, one per line.
fn describe_format(document: &Value) -> String {
    let mut paths = BTreeSet::new();
    collect_key_paths(document, "", &mut paths);
    format!("format {}, version {}\n{}", document["format"], document["version"], Vec::from_iter(paths).join("\n"))
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// Creates `data/`, with a correct test, a wrong answer, an invalid input and a skipped file, and
/// `solutions/`, with a wrong solution, one that does not compile and a skipped file.
fn create_fixture() -> TestDirectory {
    TestDirectory::with_files(&[
        ("data/1.in", MINIMAL_INPUT),
        ("data/1.ans", "1 1 n\n"),
        ("data/2.in", "1 2 0 1\n..\n1 1 n\nl\n"),
        ("data/2.ans", "inf\n"),
        ("data/3.in", "1 1\n"),
        ("data/notes.md", "Not a test.\n"),
        ("solutions/broken.rs", "fn main() {"),
        ("solutions/wrong.rs", "fn main() { println!(\"1 1 n\") }"),
        ("solutions/notes.md", "Not a solution.\n"),
    ])
}

#[test]
fn help_of_every_command() {
    let directory = TestDirectory::new();
    let get_help = |command: &str| {
        let output =
            CommandOutput::capture(directory.create_karel_command(&format!("{command} --help")).env_remove("COLUMNS"));
        output.assert_status(0).stdout.replace("karel.exe", "karel")
    };
    let overview = get_help("");
    assert_snapshot!("help", overview);
    let rows = overview.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for command in rows.filter_map(|row| row.split_whitespace().next()).filter(|&command| command != "help") {
        let help = get_help(command);
        assert!(help.contains(&format!("\n  karel {command}")), "the help of `{command}` has no example");
        assert_snapshot!(format!("help_{command}"), help);
    }
}

#[test]
fn keys_of_fuzz_result_finding_and_shard() {
    let directory = TestDirectory::new();
    let result =
        directory.run_karel("fuzz --fault self-recursion --seed 1 --shard 1/1 --json").assert_status(1).parse_json();
    assert_snapshot!("keys_result_fuzz", describe_format(&result));

    let input_path = directory.join(result["findings"][0]["input"].as_str().unwrap());
    assert_snapshot!("keys_finding", describe_format(&read_json(&input_path.with_file_name("finding.json"))));

    let mut paths = fs::read_dir(directory.join("karel-findings")).unwrap().map(|entry| entry.unwrap().path());
    let shard_path = paths.find(|path| path.extension() == Some("json".as_ref())).unwrap();
    assert_snapshot!("keys_shard", describe_format(&read_json(&shard_path)));
}

#[test]
fn keys_of_exhaust_result() {
    let result =
        TestDirectory::new().run_karel("exhaust --commands 1 --board 1x1 --json").assert_status(0).parse_json();
    assert_snapshot!("keys_result_exhaust", describe_format(&result));
}

#[test]
fn keys_of_stress_result() {
    let directory = create_fixture();
    let arguments = "stress solutions --seed 1 --cases 3 --family tiny --max-rows 2 --ignore crash --json";
    let mut result = directory.run_karel(&format!("{arguments} -- '{KAREL}' solve")).assert_status(1).parse_json();
    // Which remarks a finding gets depends on the timing of its executions.
    result["findings"][0]["details"]["remarks"].take();
    assert_snapshot!("keys_result_stress", describe_format(&result));
}

#[test]
fn keys_of_judging() {
    let judging = create_fixture().run_karel("judge data solutions --json").assert_status(1).parse_json();
    assert_snapshot!("keys_judging", describe_format(&judging));
}

#[test]
fn keys_of_grade() {
    let grade = create_fixture().run_karel("grade data solutions --json").assert_status(1).parse_json();
    assert_snapshot!("keys_grade", describe_format(&grade));
}

#[test]
fn keys_of_validation() {
    let validation =
        create_fixture().run_karel("validate data missing.in --max-columns 1 --json").assert_status(2).parse_json();
    assert_snapshot!("keys_validation", describe_format(&validation));
}

#[test]
fn keys_of_manifest() {
    let directory = TestDirectory::new();
    directory
        .run_karel("package karel --format plain --seed 1 --max-rows 6 --max-columns 6 --max-procedures 5")
        .assert_status(0);
    assert_snapshot!("keys_manifest", describe_format(&read_json(&directory.join("karel/manifest.json"))));
}

#[test]
fn keys_of_error() {
    let error = TestDirectory::new().run_karel("merge missing --json").assert_status(2).parse_json();
    assert_snapshot!("keys_error", describe_format(&error));
}
