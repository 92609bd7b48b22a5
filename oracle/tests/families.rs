//! The measures that the families reach.

use karel_generator::{Choices, Context, Ending, Family, SeededChoices, TextHash, Variant, generate_collision_case};
use karel_interpreter::{Analysis, Profile, profile, solve};
use karel_language::{Answer, Case, Name, Program, SizeLimits};
use karel_model::{Bounds, HillClimb, Measure, Recipe};
use karel_oracle::{MeasureExt, RecipeExt, solve_from_poses};

fn generate_case(family: Family, seed: u64, size: Option<usize>, ending: Ending) -> Case {
    family.generate(&mut SeededChoices::new(seed, 0), Variant { size, ending: Some(ending) })
}

/// The profile of the first run alone, at the default size.
fn profile_first_run(family: Family, ending: Ending) -> Profile {
    let mut case = generate_case(family, 11, None, ending);
    case.runs.truncate(1);
    profile(&case)
}

#[test]
fn random_families_mix_their_outcomes() {
    // The minimum ratio of halting runs with 100 steps or more, and of infinite runs with as many before their cycle.
    for (family, case_count, min_long_ratio) in [
        (Family::Tiny, 500, 0.0),
        (Family::Small, 500, 0.02),
        (Family::Tangled, 300, 0.0),
        (Family::Echo, 300, 0.0),
        (Family::Medium, 300, 0.15),
        (Family::Large, 100, 0.3),
        (Family::Limits, 40, 0.5),
    ] {
        let (mut halting, mut infinite) = (Vec::new(), Vec::new());
        for case in (0..case_count).map(|seed| generate_case(family, seed, None, Ending::Halts)) {
            let mut analysis = Analysis::new(&case);
            for (index, run) in case.runs.iter().enumerate() {
                let steps = analysis.measure(index, run.start).cost.steps;
                match analysis.lasso() {
                    Some(lasso) => infinite.push(lasso.steps_before),
                    None => halting.push(steps),
                }
            }
        }
        let ratio = infinite.len() as f64 / (infinite.len() + halting.len()) as f64;
        assert!((0.2..=0.6).contains(&ratio), "{family}: {ratio} are inf");
        for runs in [halting, infinite] {
            let ratio = runs.iter().filter(|steps| steps.saturating() >= 100).count() as f64 / runs.len() as f64;
            assert!(ratio >= min_long_ratio, "{family}: {ratio} are long");
        }
    }
}

#[test]
fn only_inf_variant_has_an_infinite_run() {
    for family in Family::iter_constructed() {
        for size in (1..=family.max_size().min(30)).chain([family.max_size()]) {
            for ending in Ending::BOTH {
                let answers = solve(&generate_case(family, size as u64, Some(size), ending));
                assert_eq!(answers.contains(&Answer::Inf), ending == Ending::Inf, "{} at {size}", family);
            }
        }
    }
}

#[test]
fn sizes_are_exact() {
    for size in [1, 2, 7, 103, 104, 105, 1000, 6240] {
        assert_eq!(profile(&generate_case(Family::Depth, 1, Some(size), Ending::Halts)).depth as usize, size);
    }
    for size in [50, 1000, 6240] {
        assert_eq!(profile(&generate_case(Family::Loop, 1, Some(size), Ending::Halts)).longest_loop as usize, size);
        let plain = size.min(4800);
        assert_eq!(
            profile(&generate_case(Family::LoopPlain, 1, Some(plain), Ending::Halts)).longest_loop as usize,
            plain
        );
    }
}

#[test]
fn recursion_is_deep() {
    for (family, blocks) in [
        (Family::Depth, 160_000),
        (Family::DepthBodies, 160_000),
        (Family::DepthBranches, 2_400_000),
        (Family::DepthLoops, 3_200_000),
    ] {
        let profile = profile_first_run(family, Ending::Halts);
        assert!(profile.depth >= 160_000 && profile.open_blocks >= blocks, "{family}: {profile:?}");
    }
    assert!(profile_first_run(Family::Depth, Ending::Inf).cycle >= 160_000);
}

#[test]
fn one_run_fills_the_memo_with_full_bodies() {
    assert!(profile_first_run(Family::States, Ending::Halts).call_pairs >= 160_000);
    assert!(
        generate_case(Family::States, 11, None, Ending::Halts)
            .programs()
            .all(|(_, program)| program.text().len() == 100)
    );
}

#[test]
fn loops_cycles_and_tails_are_long() {
    assert!(profile_first_run(Family::Loop, Ending::Halts).longest_loop >= 6200);
    assert!(profile_first_run(Family::Loop, Ending::Inf).cycle >= 6200);
    let lasso = profile_first_run(Family::Tail, Ending::Inf);
    assert!(lasso.tail >= 6190 && lasso.cycle <= 3, "{lasso:?}");
    let reentry = profile_first_run(Family::Reentry, Ending::Halts);
    assert!(reentry.depth > 100_000 && reentry.unshared_rounds > 10_000_000_000, "{reentry:?}");
}

#[test]
fn a_run_takes_over_ten_to_the_400_steps() {
    assert!(profile_first_run(Family::Steps, Ending::Halts).steps.log10() > 400.0);
}

#[test]
fn static_measures_reach_their_maxima() {
    for measure in [
        Measure::Rows,
        Measure::Columns,
        Measure::Procedures,
        Measure::Runs,
        Measure::Length,
        Measure::Nesting,
        Measure::Commands,
        Measure::Branches,
    ] {
        let case = generate_case(measure.family(), 11, None, Ending::Halts);
        assert_eq!(measure.evaluate_with_profile(&case, &profile(&case)).exact(), measure.max_value(), "{measure}");
    }
}

#[test]
fn last_character_of_every_line_affects_the_answers() {
    let case = generate_case(Family::Commands, 11, None, Ending::Halts);
    for (owner, program) in case.programs() {
        let mut truncated = case.clone();
        *truncated.program_mut(owner) = Program::new(&program.text()[..99]).unwrap();
        assert_ne!(solve(&truncated), solve(&case));
    }
}

#[test]
fn hill_climbing_exceeds_random_sampling() {
    for measure in [Measure::Depth, Measure::Steps, Measure::Pairs] {
        let value = |index, hill_climb| {
            let case = Recipe { hill_climb, ..Recipe::new(Family::Tiny, Variant::default(), 1, index) }.generate_case();
            assert!(case.is_valid());
            measure.evaluate_with_profile(&case, &profile(&case))
        };
        let random_max = (0..3000).map(|index| value(index, None)).max().unwrap();
        assert!(
            (0..3).map(|index| value(index, Some(HillClimb { measure, iterations: 1000 }))).max().unwrap() > random_max,
            "{measure}"
        );
    }
}

fn generate_part(family: Family, index: usize, bounds: Bounds) -> Case {
    Recipe { bounds, ..Recipe::new(family, Variant::default(), 1, index as u64) }.generate_case()
}

#[test]
fn half_of_the_runs_of_medley_halt() {
    for index in 0..Family::Medley.get_part_count() {
        let answers = solve(&generate_part(Family::Medley, index, Bounds::default()));
        assert_eq!(
            (answers.len(), answers.iter().filter(|&&answer| answer == Answer::Inf).count()),
            (10, 5),
            "{index}"
        );
    }
}

#[test]
fn wrong_turn_after_a_fragment_of_medley_changes_an_answer() {
    let case = generate_part(Family::Medley, 1, Bounds::default());
    let count_callers = |name: &Name| case.programs().filter(|(_, it)| it.text().contains(name.letter())).count();
    let mixer = case.procedures.iter().map(|procedure| procedure.name).max_by_key(count_callers).unwrap();
    let (expected, mut results) = (solve(&case), Vec::new());
    for (index, procedure) in case.procedures.iter().enumerate() {
        for (offset, _) in procedure.body.calls().filter(|&(_, name)| name == mixer) {
            let mut mutant = case.clone();
            mutant.procedures[index].body = procedure.body.spliced(offset..offset, "ib(l)()").unwrap();
            results.push(solve(&mutant) != expected);
        }
    }
    let changed_count = results.iter().filter(|&&is_changed| is_changed).count();
    assert!(results.len() > 60 && changed_count * 100 >= results.len() * 95, "{changed_count} of {}", results.len());
}

#[test]
fn every_part_of_chains_has_a_run_of_billions_of_steps() {
    for index in 0..Family::Chains.get_part_count() {
        assert!(profile(&generate_part(Family::Chains, index, Bounds::default())).steps.log10() > 9.0, "{index}");
    }
}

#[test]
fn packed_families_are_valid_within_any_size_limits() {
    for family in [Family::Medley, Family::Chains, Family::Collisions, Family::Counts, Family::Reruns, Family::Packed] {
        for index in 0..150 {
            let choices: &mut dyn Choices = &mut SeededChoices::new(2, index as u64);
            let [rows, columns, procedures, length, runs] =
                [1..=40, 1..=8, 0..=26, 1..=100, 1..=10].map(|range| choices.choose_log_uniform(range));
            let limits = SizeLimits { rows, columns, procedures, length, runs, ..SizeLimits::CONTEST };
            let context = Context { limits, index, solver: solve_from_poses };
            let case = family.generate_in_context(choices, Variant::default(), context);
            assert!(case.is_valid() && case.is_within(limits), "{family} within {limits:?}:\n{case}");
        }
    }
}

#[test]
fn collision_case_has_two_programs_with_one_start_and_one_hash_but_different_answers() {
    let hash = TextHash::Polynomial { base: 9973, modulus: 1_000_000_021 };
    let context = Context { limits: SizeLimits::CONTEST, index: 0, solver: solve_from_poses };
    let case = generate_collision_case(&mut SeededChoices::new(1, 0), context, &[hash]);
    let (answers, [first, second]) = (solve(&case), [0, 1].map(|index| &case.runs[index]));
    assert_eq!(hash.hash_text(first.program.text().as_bytes()), hash.hash_text(second.program.text().as_bytes()));
    assert_eq!(first.start, second.start);
    assert_ne!(answers[0], answers[1]);
}
