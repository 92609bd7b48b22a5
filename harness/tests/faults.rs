//! Every known fault is caught, and shrinks to a minimal input.

use std::ops::ControlFlow::Continue;

use karel_generator::{Family, SeededChoices, Variant};
use karel_harness::{Schedule, SearchOptions};
use karel_interpreter::solve;
use karel_language::{Answer, Case, read};
use karel_oracle::{FAULTS, Fault, RecipeExt, find_subruns};

fn generate_small_cases(count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|index| Family::Small.generate(&mut SeededChoices::new(1, index), Variant::default()))
}

fn is_failure(fault: &Fault, case: &Case) -> bool {
    fault.find_failure(case, &solve(case)).is_some()
}

/// The smallest case that satisfies the predicate, if this one does.
fn shrink_if(case: &Case, mut predicate: impl FnMut(&Case) -> bool) -> Option<Case> {
    predicate(case)
        .then(|| karel_generator::shrink_case(case, find_subruns, |case| Continue(predicate(case))).continue_value())?
}

#[test]
fn the_first_pass_catches_every_known_fault() {
    let schedule = Schedule::new(&SearchOptions::new(1)).unwrap();
    let mut uncaught: Vec<&Fault> = FAULTS.iter().collect();
    for index in 0..schedule.first_pass_length() {
        if !uncaught.is_empty() {
            let case = schedule.get_recipe(index).generate_case();
            let answers = solve(&case);
            uncaught.retain(|fault| fault.find_failure(&case, &answers).is_none());
        }
    }
    assert_eq!(uncaught.iter().map(|fault| fault.name).collect::<Vec<_>>(), [""; 0]);
}

/// A fault that is caught only because the faulty engine is broken anyway would prove nothing.
#[test]
fn the_faulty_engine_is_correct_where_its_fault_does_not_reach() {
    for name in
        ["depth-150000", "loops-512", "until-history-4096", "no-loop-memo", "result-12-bits", "side-39", "line-99"]
    {
        for case in generate_small_cases(300) {
            assert_eq!(Fault::from_name(name).unwrap().solve(&case), Ok(solve(&case)), "{name} on\n{case}");
        }
    }
    let plain = read(b"2 2 0 1\n..\n..\n2 1 n\nm\n").unwrap();
    assert!(FAULTS.iter().all(|fault| fault.solve(&plain) == Ok(solve(&plain))));
}

#[test]
fn faults_shrink_to_minimal_inputs() {
    let minimal_inputs = [
        ("until-empty-body", "1 1 0 1\n.\n1 1 n\nue()\n"),
        ("move-off-board", "1 1 0 1\n.\n1 1 n\nm\n"),
        ("if-parse", "1 1 0 1\n.\n1 1 n\nib()()\n"),
        ("self-recursion", "1 1 1 1\n.\nA=A\n1 1 n\nA\n"),
        ("mutual-recursion", "1 1 2 1\n.\nA=B\nB=A\n1 1 n\nA\n"),
        ("repeat-call", "1 1 1 1\n.\nA=m\n1 1 n\nAA\n"),
    ];
    for (name, expected) in minimal_inputs {
        let fault = Fault::from_name(name).unwrap();
        let shrunk =
            generate_small_cases(2000).filter_map(|case| shrink_if(&case, |case| is_failure(fault, case))).take(20);
        let texts: Vec<String> = shrunk.map(|case| case.to_string()).collect();
        assert!(texts.iter().all(|text| text.len() <= 60), "{name}: {texts:?}");
        assert!(texts.iter().filter(|text| *text == expected).count() >= 10, "{name}: {texts:?}");
    }
}

#[test]
fn the_shrinker_tries_only_valid_cases_and_each_once() {
    for case in generate_small_cases(50) {
        let mut tried = std::collections::HashSet::new();
        let moves =
            |case: &Case| solve(case).iter().zip(&case.runs).any(|(&answer, run)| answer != Answer::Halts(run.start));
        let checked_predicate = |candidate: &Case| {
            assert!(candidate.is_valid() && tried.insert(candidate.clone()));
            moves(candidate)
        };
        let shrunk = shrink_if(&case, checked_predicate);
        assert_eq!(shrunk.is_some(), moves(&case));
        assert_eq!(shrunk.as_ref().and_then(|shrunk| shrink_if(shrunk, moves)), shrunk);
    }
}
