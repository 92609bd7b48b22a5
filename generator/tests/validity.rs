//! Generated cases are valid, diverse and deterministic.

use std::collections::HashSet;

use arbitrary::Unstructured;
use karel_generator::{Choices, Ending, Family, Mutation, SeededChoices, Variant, mutate_case};
use karel_language::Case;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn generate_case(family: Family, seed: u64) -> Case {
    family.generate(&mut SeededChoices::new(seed, 0), Variant::default())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn generation_and_point_mutation_are_valid_for_any_bytes(family in 0..Family::ALL.len(), bytes in prop::collection::vec(any::<u8>(), 0..400)) {
        let case = Family::ALL[family].generate(&mut Unstructured::new(&bytes), Variant::default());
        prop_assert!(case.is_valid());
        prop_assert!(mutate_case(&mut Unstructured::new(&bytes), &case, Mutation::Point).is_valid());
    }
}

#[test]
fn havoc_and_amplification_preserve_validity_and_change_the_case() {
    let mut changed_count = 0;
    for seed in 0..600 {
        let choices: &mut dyn Choices = &mut SeededChoices::new(seed, 1);
        let (mut case, donor) =
            (generate_case(choices.choose_item(&Family::ALL[..15]), seed), generate_case(Family::Medium, seed));
        for _ in 0..10 {
            let mutation = if choices.choose_one_in(2) { Mutation::Amplify } else { Mutation::Havoc { donor: &donor } };
            let next = mutate_case(choices, &case, mutation);
            assert!(next.is_valid(), "{case}\nbecame\n{next}");
            changed_count += usize::from(next != case);
            case = next;
        }
    }
    assert!(changed_count > 4500, "{changed_count}");
}

#[test]
fn random_families_are_valid() {
    for &family in Family::ALL.iter().filter(|family| family.kind() == karel_generator::FamilyKind::Random) {
        for case in (0..500).map(|seed| generate_case(family, seed)) {
            assert!(case.is_valid(), "{family}:\n{case}");
        }
    }
}

#[test]
fn every_size_of_every_family_is_valid() {
    for &family in Family::ALL {
        let largest_sizes = family.max_size().saturating_sub(30).max(1)..=family.max_size();
        for (index, size) in (0..).zip((1..=family.max_size().min(120)).chain(largest_sizes)) {
            let case = family.generate(&mut SeededChoices::new(1, index), Variant { size: Some(size), ending: None });
            assert!(case.is_valid(), "{} at {size}:\n{case}", family);
        }
    }
}

#[test]
fn families_vary_with_the_seed() {
    for &family in Family::ALL {
        assert_eq!((0..10).map(|seed| generate_case(family, seed)).collect::<HashSet<_>>().len(), 10, "{}", family);
    }
}

#[test]
fn ending_variants_differ_in_one_line() {
    for family in Family::iter_constructed() {
        let generate_variant = |ending| {
            family.generate(&mut SeededChoices::new(3, 0), Variant { size: None, ending: Some(ending) }).to_string()
        };
        let [halting, infinite] = Ending::BOTH.map(generate_variant);
        assert_eq!(
            halting.lines().zip(infinite.lines()).filter(|(first, second)| first != second).count(),
            1,
            "{}",
            family
        );
    }
}

#[test]
fn limits_family_reaches_every_size_limit() {
    for case in (0..20).map(|seed| generate_case(Family::Limits, seed)) {
        assert_eq!((case.board.rows(), case.board.columns(), case.procedures.len(), case.runs.len()), (40, 40, 26, 10));
        assert!(case.programs().all(|(_, program)| program.text().len() == 100));
    }
}

#[test]
fn seeds_are_pinned() {
    let mut choices = SeededChoices::new(1, 2);
    assert_eq!([1000, 1000, 6, 1 << 31].map(|count| choices.choose_below(count)), [506, 640, 1, 1_205_843_789]);
    assert_eq!(
        generate_case(Family::Tiny, 5).to_string(),
        "2 3 2 4\n...\n###\nX=lll\nG=XlXlXXl\n1 1 n\nG\n1 3 e\nub(lXG)XGG\n1 2 w\nG\n1 3 e\nm\n"
    );
}
