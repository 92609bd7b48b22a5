//! A fault is injected into each engine in turn, behind the real comparison and the real search.

use karel_generator::Family;
use karel_model::EngineName::{Checker, Fixpoint, Interpreter, Measuring, Stepper};
use karel_model::FindingRecord;
use karel_oracle::engines::{create_all, create_with_substitution};
use karel_oracle::{CheckSet, DifferentialTester, Engine};

use karel_runner::Quiet;

use super::*;
use crate::options::Families;

type EngineFactory = fn() -> Vec<Box<dyn Engine>>;

/// The first finding's verdict, saved input and report.
fn find_divergence(create_engines: EngineFactory, depth: CheckDepth) -> Option<(String, String, String)> {
    let output_directory = tempfile::tempdir().unwrap();
    let options = SearchOptions { output_directory: output_directory.path().to_owned(), ..SearchOptions::new(1) };
    let source =
        Schedule::new(&SearchOptions { families: Families::only([Family::Small]), ..SearchOptions::new(1) }).unwrap();
    let mut campaign = Campaign::start(SearchKind::Fuzz, options.to_settings(None), &options, &Quiet).unwrap();
    campaign.scan_numbered_cases(&EnginesTarget { depth, create_engines }, &source, Some(300)).unwrap();
    let directory = campaign.finish().unwrap().findings.first()?.directory().to_owned();
    let read_saved = |name| std::fs::read_to_string(directory.join(name)).unwrap();

    let input = karel_language::read(read_saved(FindingRecord::INPUT_FILE).as_bytes()).unwrap();
    assert!(DifferentialTester::new(create_engines).check_case(&input, CheckSet::Everything).is_err(), "it replays");
    let record: serde_json::Value = serde_json::from_str(&read_saved("finding.json")).unwrap();
    Some((record["verdict"].as_str().unwrap().to_owned(), input.to_string(), read_saved("report.txt")))
}

#[test]
fn a_fault_in_any_engine_becomes_a_saved_shrunk_finding() {
    let injected: [(EngineFactory, &str, &str); 5] = [
        (|| create_with_substitution(&[Interpreter], "ll", "l"), "fixpoint divergence", "interpreter: 1 1 w\n"),
        (|| create_with_substitution(&[Measuring], "ll", "l"), "fixpoint divergence", "measuring: 1 1 w at step 1\n"),
        (|| create_with_substitution(&[Fixpoint], "ll", "l"), "fixpoint divergence", "fixpoint: 1 1 w\n"),
        (|| create_with_substitution(&[Stepper], "ll", "l"), "stepper divergence", "stepper: 1 1 w at step 1\n"),
        (|| create_with_substitution(&[Checker], "ll", "l"), "certificate divergence", "certificate: 1 1 w\n"),
    ];
    for (engines, expected, wrong_result) in injected {
        let (verdict, input, report) = find_divergence(engines, CheckDepth::OneRelation).expect(wrong_result);
        assert_eq!((verdict.as_str(), input.as_str()), (expected, "1 1 0 1\n.\n1 1 n\nll\n"));
        assert!(report.contains(wrong_result), "{report}");
    }
    assert_eq!(find_divergence(create_all, CheckDepth::OneRelation), None);
}

#[test]
fn a_fault_that_only_an_unlisted_start_shows_is_saved_with_that_start() {
    let (_, input, _) =
        find_divergence(|| create_with_substitution(&[Interpreter], "l", "iw()(l)"), CheckDepth::EnginesOnly).unwrap();
    assert_eq!(input, "1 1 0 1\n.\n1 1 w\nl\n");
}

#[test]
fn a_fault_that_all_engines_share_is_found_by_a_relation() {
    let all_wrong = || create_with_substitution(&[Interpreter, Measuring, Fixpoint, Stepper, Checker], "in(", "is(");
    let (verdict, input, _) = find_divergence(all_wrong, CheckDepth::OneRelation).unwrap();
    assert_eq!(verdict, "relation divergence");
    assert!(input.len() <= 30, "{input}");
    assert_eq!(find_divergence(all_wrong, CheckDepth::EnginesOnly), None);
}
