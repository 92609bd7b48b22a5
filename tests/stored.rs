//! Files that earlier releases wrote must open, and serialize back with every key and value intact.

use std::fs;
use std::path::{Path, PathBuf};

use karel_model::{FindingKind, FindingRecord, Recipe, Summary, json};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

fn get_stored_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name)
}

/// Asserts that `actual` has every key and value of `stored`. It may have more keys.
fn assert_preserved(stored: &Value, actual: &Value, json_path: &str) {
    match (stored, actual) {
        (Value::Object(stored), Value::Object(actual)) => {
            for (key, value) in stored {
                let actual = actual.get(key).unwrap_or_else(|| panic!("{json_path}.{key} is missing"));
                assert_preserved(value, actual, &format!("{json_path}.{key}"));
            }
        }
        (Value::Array(stored), Value::Array(actual)) if stored.len() == actual.len() => {
            for (index, (stored, actual)) in stored.iter().zip(actual).enumerate() {
                assert_preserved(stored, actual, &format!("{json_path}[{index}]"));
            }
        }
        _ => assert_eq!(stored, actual, "{json_path}"),
    }
}

/// Deserializes the stored file `name` as a `T`, and asserts that serializing it loses nothing.
fn assert_round_trip<T: Serialize + DeserializeOwned>(name: &str) {
    let text = fs::read_to_string(get_stored_path(name)).unwrap();
    let value: T = serde_json::from_str(&text).unwrap_or_else(|error| panic!("cannot parse {name}: {error}"));
    let actual = serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
    assert_preserved(&serde_json::from_str(&text).unwrap(), &actual, name);
}

#[test]
fn findings_round_trip() {
    assert_round_trip::<FindingRecord>("version-1/crash-3c9cb31138/finding.json");
    assert_round_trip::<FindingRecord>("release-0.2.0/results/false-inf-443be3796e/finding.json");
    assert_round_trip::<FindingRecord>("release-0.2.0/variants/finding.json");
    assert_round_trip::<Vec<FindingKind>>("release-0.2.0/variants/finding-kinds.json");
    assert_round_trip::<Vec<Recipe>>("release-0.2.0/variants/recipes.json");
}

#[test]
fn shard_results_round_trip() {
    assert_round_trip::<Summary>("release-0.2.0/results/shard-1-of-2-a9ba8ac3.json");
    assert_round_trip::<Summary>("release-0.2.0/results/shard-2-of-2-a9ba8ac3.json");
    assert_round_trip::<Summary>("release-0.2.0/interrupted/shard-1-of-2-unfinished.json");
    assert_round_trip::<Vec<Summary>>("release-0.2.0/variants/summaries.json");
}

#[test]
fn json_documents_round_trip() {
    assert_round_trip::<json::Error>("release-0.2.0/error.json");
    assert_round_trip::<json::Grade>("release-0.2.0/grade.json");
    assert_round_trip::<json::Judging>("release-0.2.0/judging.json");
    assert_round_trip::<json::Judging>("release-0.2.0/variants/judging.json");
    assert_round_trip::<json::Manifest>("release-0.2.0/manifest.json");
    assert_round_trip::<json::Validation>("release-0.2.0/validation.json");
}

/// The report is where users read the notes and the evidence, and this finding has every variant of both.
#[test]
#[cfg(target_os = "linux")]
fn finding_renders_every_variant() {
    let text = fs::read_to_string(get_stored_path("release-0.2.0/variants/finding.json")).unwrap();
    let record = karel_report::relocate_record(
        serde_json::from_str(&text).unwrap(),
        Path::new("moved"),
        karel_oracle::explain::explain_finding,
    );
    insta::assert_snapshot!(record.report);
}

#[test]
fn certificates_prove_the_stored_answers() {
    for name in ["version-1/crash-3c9cb31138", "release-0.2.0/results/false-inf-443be3796e"] {
        let directory = get_stored_path(name);
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_karel"));
        let output = command.args(["check", "input.in", "certificate.txt"]).current_dir(&directory).output().unwrap();
        assert!(output.status.success(), "{name}: {output:?}");
        assert_eq!(output.stdout, fs::read(directory.join("input.ans")).unwrap(), "{name}");
    }
}

#[test]
fn shard_results_merge_with_their_finding_directory() {
    let directory = get_stored_path("release-0.2.0/results");
    let summary = karel_harness::merge_shards(std::slice::from_ref(&directory)).unwrap();
    let inputs: Vec<_> = summary.findings.into_iter().map(|record| record.input).collect();
    assert_eq!(inputs, [directory.join("false-inf-443be3796e/input.in")]);
}
