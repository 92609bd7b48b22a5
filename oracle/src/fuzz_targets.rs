//! The bodies of the cargo-fuzz targets. They know nothing of libFuzzer, so tests call them too.
//! Each panics on a finding.

use std::cell::RefCell;

use arbitrary::Unstructured;
use karel_generator::{Choices, Family, Mutation, Variant, mutate_case};
use karel_interpreter::solve;
use karel_language::{Case, read, validate};
use karel_model::{RELATIONS, Relation};

use crate::answers::solve_with_fixpoint;
use crate::compare::{CheckSet, DifferentialTester, check_relation};

/// Decodes `bytes` into the case that every target but `reader` tests.
pub fn decode(bytes: &[u8]) -> Case {
    let choices: &mut dyn Choices = &mut Unstructured::new(bytes);
    // Large cases add no coverage, and the bytes have little control over constructed ones.
    let family = choices.choose_item(&[Family::Tiny, Family::Small, Family::Tangled, Family::Echo, Family::Medium]);
    family.generate(choices, Variant { size: Some(family.max_size().min(6)), ending: None })
}

/// The last quarter of the bytes, for choices made after the case, which may have used them all.
fn get_last_quarter(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.len() * 3 / 4..]
}

/// Parsing never panics, and a parsed case survives a round trip through its text.
pub fn fuzz_reader(bytes: &[u8]) {
    let validated = validate(bytes).inspect_err(|error| assert!(error.line >= 1, "line numbers start at 1: {error}"));
    match read(bytes) {
        Ok(case) => {
            let printed = case.to_string();
            assert_eq!(read(printed.as_bytes()).as_ref(), Ok(&case));
            assert_eq!(validated.is_ok(), printed.as_bytes() == bytes && case.is_valid());
        }
        Err(error) => assert!(validated.is_err(), "`validate` accepts what `read` rejects: {error}"),
    }
}

/// The three engines and the certificate checker agree.
pub fn fuzz_engines(bytes: &[u8]) {
    thread_local!(static TESTER: RefCell<DifferentialTester> = RefCell::default());
    let (case, checks) = (decode(bytes), CheckSet::WithRelation(Relation::ReorderRuns));
    if let Err(divergence) = TESTER.with_borrow_mut(|tester| tester.check_case(&case, checks)) {
        panic!("{divergence:?}\n{case}");
    }
}

/// Every relation holds for both exact engines.
pub fn fuzz_relations(bytes: &[u8]) {
    let case = decode(bytes);
    for engine in [solve, solve_with_fixpoint] {
        let answers = engine(&case);
        for &relation in RELATIONS {
            if let Err(divergence) = check_relation(relation, 0, &case, &answers, engine) {
                panic!("{divergence:?}\n{case}");
            }
        }
    }
}

/// The checker accepts only correct answers, however the certificate is corrupted.
pub fn fuzz_checker(bytes: &[u8]) {
    let case = decode(bytes);
    let choices: &mut dyn Choices = &mut Unstructured::new(get_last_quarter(bytes));
    // The certificate of a neighbouring case is an almost valid proof of a possibly incorrect answer.
    let certified_case =
        if choices.choose_one_in(2) { mutate_case(choices, &case, Mutation::Point) } else { case.clone() };
    let certificate = karel_interpreter::certificate(&certified_case).expect("a valid case is not too large");
    let mut lines: Vec<Vec<u8>> = certificate.split(|&byte| byte == b'\n').map(<[u8]>::to_vec).collect();
    for _ in 0..choices.choose_below(4) {
        corrupt_certificate(choices, &mut lines);
    }
    for forged in [&lines.join(&b'\n'), get_last_quarter(bytes)] {
        if let Ok(answers) = karel_reference::check(&case, forged) {
            assert_eq!(answers, solve_with_fixpoint(&case), "{case}\n{}", String::from_utf8_lossy(forged));
        }
    }
}

fn corrupt_certificate(choices: &mut dyn Choices, lines: &mut Vec<Vec<u8>>) {
    let (target, source) = (choices.choose_below(lines.len()), choices.choose_below(lines.len()));
    let split_tokens = |line: &[u8]| line.split(|&byte| byte == b' ').map(<[u8]>::to_vec).collect::<Vec<_>>();
    match choices.choose_below(6) {
        0 if lines.len() > 1 => drop(lines.remove(target)),
        1 => lines.swap(target, source),
        2 => lines.insert(target, lines[source].clone()),
        3 => {
            // A fact or an answer becomes a claim that it never ends.
            let mut claim = split_tokens(&lines[target]);
            let kept = if claim[0] == b"answer" {
                vec![claim.swap_remove(0), b"inf".to_vec()]
            } else {
                [b"inf".to_vec()].into_iter().chain(claim.into_iter().skip(1).take(4)).collect()
            };
            lines[target] = kept.join(&b' ');
        }
        4 => {
            let (mut edited, donor) = (split_tokens(&lines[target]), split_tokens(&lines[source]));
            let offset = choices.choose_below(edited.len());
            edited[offset] = donor[choices.choose_below(donor.len())].clone();
            lines[target] = edited.join(&b' ');
        }
        _ => {
            let offset = choices.choose_below(lines[target].len() + 1);
            lines[target].insert(offset, choices.choose_below(256) as u8);
        }
    }
}
