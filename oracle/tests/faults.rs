//! The checks can fail: each relation catches a fault, and no wrong answer gets past a certificate.

use karel_generator::{Family, SeededChoices, Variant};
use karel_interpreter::{certificate, solve};
use karel_language::{Answer, Case};
use karel_model::{RELATIONS, Relation};
use karel_oracle::{FAULTS, Fault, check_relation, fuzz_targets};
use karel_reference::{Cause, Expected, Rejection, check};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn generate_small_cases(count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|index| Family::Small.generate(&mut SeededChoices::new(1, index), Variant::default()))
}

#[test]
fn each_relation_detects_an_injected_fault() {
    for &relation in RELATIONS {
        let fault = match relation {
            Relation::Rotate => "east-west",
            Relation::Mirror => "row-wrap",
            Relation::Pad => "edge-not-blocked",
            Relation::Rename => "forward-call",
            Relation::Inline => "name-z",
            Relation::Unroll | Relation::RewriteDeadCode => "do-while",
            Relation::LoopAsRecursion => "loop-once",
            Relation::ReorderRuns => "inf-not-reset",
        };
        let faulty = |case: &Case| Fault::from_name(fault).unwrap().solve(case).unwrap();
        let is_caught = |case: Case| check_relation(relation, 0, &case, &faulty(&case), faulty).is_err();
        assert!(generate_small_cases(600).any(is_caught), "{relation:?}");
        let applied =
            generate_small_cases(300).filter(|case| check_relation(relation, 0, case, &solve(case), solve).unwrap());
        assert!(applied.count() > 100, "{relation:?}");
    }
}

/// The `halt` and `inf` lines of the case's certificate.
fn list_valid_facts(case: &Case) -> Vec<String> {
    let text = String::from_utf8(certificate(case).unwrap()).unwrap();
    text.lines().filter(|line| line.starts_with("halt") || line.starts_with("inf")).map(str::to_owned).collect()
}

/// The number of the first line after the header.
const FIRST_FACT_LINE: usize = 2;

fn check_lines(case: &Case, facts: &[String], answers: &[Answer]) -> Result<Vec<Answer>, Rejection> {
    let lines = facts.iter().cloned().chain(answers.iter().map(|answer| format!("answer {answer}")));
    let text = format!("karel-certificate 1\n{}\nend\n", lines.collect::<Vec<_>>().join("\n"));
    check(case, text.as_bytes())
}

#[test]
fn true_facts_do_not_prove_a_known_faults_answers() {
    let mut wrong_answer_count = 0;
    for case in generate_small_cases(200) {
        let (facts, expected) = (list_valid_facts(&case), solve(&case));
        for actual in FAULTS.iter().filter_map(|fault| fault.solve(&case).ok()) {
            let Some(run) = (0..expected.len()).find(|&run| actual.get(run) != Some(&expected[run])) else { continue };
            let cause = match actual.get(run) {
                None => Cause::Unexpected(Expected::Answer { run }),
                Some(&Answer::Halts(pose)) if !case.board.is_free(pose.cell().0, pose.cell().1) => {
                    Cause::NotFree { row: pose.cell().0, column: pose.cell().1 }
                }
                Some(&claimed) => Cause::WrongAnswer { proved: expected[run], claimed },
            };
            wrong_answer_count += usize::from(matches!(cause, Cause::WrongAnswer { .. }));
            let line = FIRST_FACT_LINE + facts.len() + run;
            assert_eq!(check_lines(&case, &facts, &actual), Err(Rejection { line, cause }), "{case}");
        }
    }
    assert!(wrong_answer_count > 1000, "{wrong_answer_count}");
}

/// The forged certificate starts by claiming that everything is infinite, and then corrects each line that the checker
/// rejects. Its false answers then satisfy every rule but the last, that `inf` lines are closed.
#[test]
fn false_inf_lines_that_carry_a_false_answer_are_not_closed() {
    let to_inf_fact = |line: &String| {
        let location_and_pose: Vec<&str> = line.split(' ').skip(1).take(4).collect();
        format!("inf {}", location_and_pose.join(" "))
    };
    let mut forgery_count = 0;
    for case in generate_small_cases(1500) {
        let mut facts: Vec<String> = list_valid_facts(&case).iter().map(to_inf_fact).collect();
        let mut answers = vec![Answer::Inf; case.runs.len()];
        let result = loop {
            match check_lines(&case, &facts, &answers) {
                Err(Rejection { line, cause: Cause::NotEndless(_) }) => drop(facts.remove(line - FIRST_FACT_LINE)),
                Err(Rejection { line, cause: Cause::WrongAnswer { proved, .. } }) => {
                    answers[line - FIRST_FACT_LINE - facts.len()] = proved;
                }
                result => break result,
            }
        };
        match result {
            Ok(proved) => assert_eq!(proved, solve(&case), "{case}"),
            Err(Rejection { line, cause: Cause::NoLine(_) }) => {
                // The checker names an `inf` line for this cause only once it has accepted every answer.
                let has_read_answers = line < FIRST_FACT_LINE + facts.len();
                forgery_count += usize::from(has_read_answers && answers != solve(&case));
            }
            Err(other) => panic!("{other} in\n{case}"),
        }
    }
    assert!(forgery_count > 30, "{forgery_count}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_fuzz_targets_pass_on_random_bytes(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        fuzz_targets::fuzz_engines(&bytes);
        fuzz_targets::fuzz_relations(&bytes);
        fuzz_targets::fuzz_checker(&bytes);
    }

    #[test]
    fn reader_target_passes_on_corrupted_text(bytes in prop::collection::vec(any::<u8>(), 0..100), index in any::<prop::sample::Index>(), byte in any::<u8>()) {
        let mut text = fuzz_targets::decode(&bytes).to_string().into_bytes();
        *index.get_mut(&mut text) = byte;
        fuzz_targets::fuzz_reader(&text);
    }
}
