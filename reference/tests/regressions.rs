//! The regression cases that every engine must pass, and the example in the docs.

use std::fs;
use std::path::Path;

use karel_language::{Case, print_answers, read};
use karel_reference::{Fixpoint, Stepper, StepperResult, check};

const FUEL: u64 = 20_000_000;
/// The cases with a run that neither halts nor repeats within [`FUEL`].
const TOO_LONG_TO_STEP: [&str; 1] = ["steps-1e9"];

/// Each case with its name and its answers.
fn load_cases() -> Vec<(String, Case, Vec<String>)> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let load = |path: &Path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let answers = fs::read_to_string(path.with_extension("ans")).unwrap();
        (name, read(&fs::read(path).unwrap()).unwrap(), answers.lines().map(String::from).collect())
    };
    let cases: Vec<_> = paths.filter(|path| path.extension() == Some("in".as_ref())).map(|path| load(&path)).collect();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn fixpoint_gives_every_answer() {
    let mut fixpoint = Fixpoint::default();
    let mut everywhere = Vec::new();
    for (name, case, expected) in load_cases() {
        fixpoint.load(&case);
        assert_eq!(case.runs.len(), expected.len(), "{name}");
        for (index, run) in case.runs.iter().enumerate() {
            assert_eq!(fixpoint.answer(index, run.start).to_string(), expected[index], "{name}");
            fixpoint.answers_everywhere(index, &mut everywhere);
            let position = case.board.poses().position(|pose| pose == run.start).unwrap();
            assert_eq!(everywhere[position].to_string(), expected[index], "{name}");
        }
    }
}

#[test]
fn stepper_gives_every_answer_within_its_fuel() {
    let mut stepper = Stepper::default();
    for (name, case, expected) in load_cases() {
        stepper.load(&case);
        for (index, run) in case.runs.iter().enumerate() {
            match stepper.run(index, run.start, FUEL) {
                StepperResult::Halted { pose, .. } => assert_eq!(pose.to_string(), expected[index], "{name}"),
                StepperResult::Inf => assert_eq!("inf", expected[index], "{name}"),
                StepperResult::OutOfFuel => assert!(TOO_LONG_TO_STEP.contains(&&*name), "{name}"),
            }
        }
    }
}

#[test]
fn example_in_the_docs_is_accepted() {
    let page = include_str!("../../docs/certificates.md");
    let blocks: Vec<_> = page.split("```text\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let [input, certificate] = blocks[..] else { panic!("expected an input and its certificate") };
    let answers = check(&read(input.as_bytes()).unwrap(), certificate.as_bytes());
    assert_eq!(print_answers(&answers.unwrap()), "1 3 n\ninf\n");
}
