//! The commands about one input, end to end.

mod common;

use std::fs;
use std::path::Path;

use common::{CommandOutput, TestDirectory, list_inputs};
use karel_language::Case;
use karel_model::Measure;
use karel_oracle::MeasureExt;

const FUEL: u64 = 5_000_000;

/// Asserts that every engine, and a checked certificate, give the answers in each `.ans` file in `data_directory`.
fn assert_engines_match_answers(data_directory: &Path) {
    let directory = TestDirectory::new();
    for input in list_inputs(data_directory) {
        let expected = fs::read_to_string(input.with_extension("ans")).unwrap();
        directory.write("case.in", fs::read(&input).unwrap());
        directory.run_karel("validate case.in").assert_status(0);
        directory.write("case.cert", directory.run_karel("prove case.in").assert_status(0).stdout);
        for command in ["solve case.in", "solve --engine fixpoint case.in", "check case.in case.cert"] {
            assert_eq!(
                directory.run_karel(command).assert_status(0).stdout,
                expected,
                "{command} on {}",
                input.display()
            );
        }
        let case = karel_language::read(&fs::read(&input).unwrap()).unwrap();
        let stdout = directory.run_karel(&format!("solve --engine step --fuel {FUEL} case.in")).assert_status(0).stdout;
        assert_eq!(stdout.lines().count(), expected.lines().count());
        for ((actual, expected), run) in stdout.lines().zip(expected.lines()).zip(&case.runs) {
            let step_count = Measure::Steps.evaluate(&Case { runs: vec![run.clone()], ..case.clone() });
            let is_correct = match actual {
                // Only a run whose step count is near the fuel or above it may be undecided.
                "out of fuel" => step_count > (FUEL / 2).into(),
                _ => actual == expected,
            };
            assert!(is_correct, "the stepper gives {actual:?} for {expected:?} in {}", input.display());
        }
    }
}

#[test]
fn regression_cases_pass_on_every_engine() {
    assert_engines_match_answers(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
}

#[test]
#[ignore = "needs the contest's data in the directory KAREL_OFFICIAL_DATA"]
fn official_data_passes_on_every_engine() {
    assert_engines_match_answers(Path::new(
        &std::env::var_os("KAREL_OFFICIAL_DATA").expect("KAREL_OFFICIAL_DATA is set"),
    ));
}

#[test]
fn pasted_input_is_solved_from_stdin_but_is_not_valid() {
    let directory = TestDirectory::new();
    directory.write("pasted", "\u{feff}Sample Input 1\r\n1 3 1 1\r\n...\r\n\r\nR = lll\r\n1 1 N\r\nR u b (m)");
    let run_piped = |arguments| {
        CommandOutput::capture(
            directory.create_karel_command(arguments).stdin(fs::File::open(directory.join("pasted")).unwrap()),
        )
    };
    assert_eq!(run_piped("solve").assert_status(0).stdout, "1 3 e\n");
    let file = &run_piped("validate - --json").assert_status(1).parse_json()["files"][0];
    assert_eq!([&file["line"], &file["column"]], [1, 1]);
}

#[test]
fn malformed_input_is_rejected_without_answers() {
    let directory = TestDirectory::new();
    directory.write("bad.in", "1 1 0 2\n.\n1 1 n\nm\n1 1 n\nmX\n");
    let error = karel_language::read(directory.read("bad.in").as_bytes()).unwrap_err();
    for command in ["solve", "explain", "prove"] {
        let output = directory.run_karel(&format!("{command} bad.in")).assert_status(2).assert_output_contains(&error);
        assert_eq!(output.stdout, "");
    }
    let file = &directory.run_karel("validate bad.in --json").assert_status(1).parse_json()["files"][0];
    assert_eq!([&file["line"], &file["column"]], [6, 2]);
    directory.run_karel("validate bad.in missing.in").assert_status(2).assert_output_contains("missing.in");
}

#[test]
fn circular_certificate_is_rejected() {
    let directory = TestDirectory::new();
    directory.write("case.in", "1 1 1 1\n.\nA=A\n1 1 n\nA\n");
    directory.write("circular", "karel-certificate 1\nhalt A 1 1 n 1 1 n\nanswer 1 1 n\nend\n");
    assert_eq!(
        directory.run_karel("check case.in circular").assert_status(1).assert_output_contains("line 2").stdout,
        ""
    );
    directory.run_karel("check case.in missing").assert_status(2);
}

#[test]
fn html_option_replaces_only_a_page() {
    let directory = TestDirectory::new();
    let case = "1 1 0 1\n.\n1 1 n\nue(ll)\n";
    directory.write("case.in", case);
    for _ in 0..2 {
        directory.run_karel("explain case.in --html page.html").assert_status(0);
        assert!(directory.read("page.html").contains("ue(ll)"));
    }
    directory.run_karel("explain case.in --html case.in").assert_status(2).assert_output_contains("case.in");
    assert_eq!(directory.read("case.in"), case);
}

#[test]
fn gen_lists_families_and_is_reproducible_from_the_printed_seed() {
    let directory = TestDirectory::new();
    let list = directory.run_karel("gen --list").assert_status(0).stdout;
    let names: Vec<&str> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert!(names.contains(&"small") && names.contains(&"limits"));
    let (first, second) = (directory.run_karel("gen --family limits"), directory.run_karel("gen --family limits"));
    assert_ne!(first.stdout, second.stdout);
    assert_eq!(directory.run_karel(&format!("gen --family limits --{}", first.stderr.trim())).stdout, first.stdout);
    directory.run_karel("gen --family depth --size 166401").assert_status(2).assert_output_contains("166400");
}

#[test]
fn fuzzer_artifact_decodes_to_a_valid_input() {
    let directory = TestDirectory::new();
    directory.write("artifact", [7, 200, 33, 91, 4, 18, 250].repeat(20));
    directory.write("case.in", directory.run_karel("gen --artifact artifact").assert_status(0).stdout);
    assert_eq!(directory.run_karel("fuzz --input case.in --json").assert_status(0).parse_json()["cases"], 1);
}

#[test]
fn broken_pipe_is_not_an_error() {
    let directory = TestDirectory::new();
    directory.write("deep.in", directory.run_karel("gen --family depth --seed 1").stdout);
    for arguments in ["prove deep.in", "completions bash"] {
        let mut child = directory.create_karel_command(arguments).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(CommandOutput::wait_for(child).assert_status(0).stderr, "");
    }
}
