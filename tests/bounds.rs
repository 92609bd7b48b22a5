//! `--max-MEASURE` and `--like`, on each command that takes them.

mod common;

use std::path::Path;
use std::process::Command;

use common::{TestDirectory, list_inputs};
use karel_generator::{Ending, Family, Variant};
use karel_language::Case;
use karel_model::{Bound, Bounds, Measure, Recipe};
use karel_oracle::{BoundsExt, MeasureExt, RecipeExt};
use karel_testdata::package::render_input_validator;

const SMALL_BOUNDS: &str = "--max-rows 20 --max-columns 20 --max-procedures 10";

fn parse_bounds(limits: &[(Measure, &str)]) -> Bounds {
    limits.iter().map(|&(measure, text)| (measure, Bound::parse(text).unwrap())).collect()
}

fn parse_case(text: &str) -> Case {
    karel_language::validate(text.as_bytes()).unwrap()
}

#[test]
fn constructed_family_reaches_the_maximum_within_bounds() {
    let directory = TestDirectory::new();
    let input = directory.run_karel(&format!("gen --family depth --seed 1 {SMALL_BOUNDS}")).assert_status(0).stdout;
    let depth = Measure::Depth.evaluate(&parse_case(&input)).saturating();
    assert!((14_400..=16_000).contains(&depth), "{depth}");
    directory.write("deep.in", input);
    directory.run_karel(&format!("validate deep.in {SMALL_BOUNDS}")).assert_status(0);
    directory.run_karel("validate deep.in --max-rows 19").assert_status(1);
    directory.run_karel("validate deep.in --like contest").assert_status(1);
    directory
        .run_karel("validate deep.in --like contest --max-rows 0")
        .assert_status(2)
        .assert_output_contains("--max-rows");
}

#[test]
fn halting_variant_ignores_bounds_on_cycles() {
    for family in [Family::Depth, Family::DepthBodies, Family::DepthBranches, Family::DepthLoops] {
        let variant = Variant { size: Some(family.max_size()), ending: Some(Ending::Halts) };
        let within = parse_bounds(&[(Measure::Depth, "1602"), (Measure::Cycle, "80"), (Measure::Tail, "5")]);
        let case = Recipe::new(family, variant, 1, 0).fit_to_bounds(within).unwrap().generate_case();
        assert!(Measure::Depth.evaluate(&case) > 1500.into(), "{family}");
    }
}

#[test]
fn grade_and_validate_measure_the_same_depth() {
    let directory = TestDirectory::new();
    directory.write("data/1.in", "1 1 2 1\n.\nA=lB\nB=A\n1 1 n\nA\n");
    let grade = directory.run_karel("grade data --json").parse_json();
    let depth = grade["extremes"].as_array().unwrap().iter().find(|extreme| extreme["measure"] == "depth").unwrap();
    assert_eq!(depth["reached"], "8");
    directory.run_karel("validate data --max-depth 8").assert_status(0);
    directory.run_karel("validate data --max-depth 7").assert_status(1);
}

#[test]
fn every_family_respects_bounds_or_has_no_case() {
    use Measure::{Columns, Commands, Depth, Length, Loops, Procedures, Rounds, Rows, Runs, Steps};
    let all_bounds = [
        Bounds::contest(),
        parse_bounds(&[(Rows, "1"), (Columns, "1"), (Procedures, "0"), (Runs, "1"), (Length, "1")]),
        parse_bounds(&[(Rows, "1"), (Columns, "7"), (Procedures, "1"), (Runs, "2"), (Length, "12")]),
        parse_bounds(&[(Rows, "3"), (Columns, "2"), (Procedures, "3"), (Length, "30")]),
        parse_bounds(&[(Rows, "9"), (Columns, "14"), (Procedures, "2"), (Runs, "3"), (Length, "60")]),
        parse_bounds(&[(Rows, "10"), (Columns, "10"), (Depth, "5"), (Rounds, "3"), (Steps, "1e4")]),
        parse_bounds(&[(Rows, "8"), (Columns, "8"), (Loops, "0"), (Commands, "40")]),
    ];
    for bounds in all_bounds {
        let mut case_count = 0;
        for (&family, ending) in Family::ALL.iter().flat_map(|family| Ending::BOTH.map(|ending| (family, ending))) {
            let variant = Variant { size: Some(family.max_size()), ending: Some(ending) };
            let Some(recipe) = Recipe::new(family, variant, 1, case_count).fit_to_bounds(bounds) else { continue };
            let case = recipe.generate_case();
            assert!(case.is_valid() && bounds.contains_case(&case), "{}", recipe.to_command());
            case_count += 1;
        }
        assert!(case_count >= 20, "{}", bounds.to_arguments());
    }
}

#[test]
#[cfg(unix)]
fn stress_finds_only_inputs_within_bounds() {
    let directory = TestDirectory::new();
    directory.write("tall.sh", "input=$(cat); [ ${input%% *} -le 20 ] && echo \"$input\" | karel solve");
    let search = "stress --seed 1 --family tall,limits --cases 12";
    let finding = directory.run_karel(&format!("{search} --json -- sh tall.sh")).expect_finding();
    assert_eq!(common::get_remark(&finding, "contest"), &serde_json::json!([]), "no contest bound is exceeded");
    directory.run_karel(&format!("{search} --max-rows 20 -- sh tall.sh")).assert_status(0);
    directory.write("data/1.in", directory.run_karel("gen --family medium --seed 1").stdout);
    directory.run_karel(&format!("{search} --like data -- sh tall.sh")).assert_status(0);
}

#[test]
fn package_respects_and_states_its_bounds() {
    let directory = TestDirectory::new();
    directory.run_karel(&format!("package karel --seed 1 {SMALL_BOUNDS} --max-rounds 500")).assert_status(0);
    directory.run_karel(&format!("validate karel {SMALL_BOUNDS} --max-rounds 500")).assert_status(0);
    directory.run_karel("validate karel --max-depth 14400").assert_status(1);
    let statement = directory.read("karel/problem_statement/problem.en.tex");
    for expected in [r"r \le 20$", r"c \le 20$", r"d \le 10$", r"e \le 10$"] {
        assert!(statement.contains(expected), "{expected}");
    }
    assert!(!statement.contains("500"), "a bound on runs hints at the solution");
}

#[test]
#[ignore = "needs C++"]
fn input_validator_checks_each_static_bound() {
    let directory = TestDirectory::new();
    let case = parse_case("2 2 1 2\n..\n..\nA=ub(in(m)(l))\n1 1 n\nA\n1 1 n\nm\n");
    directory.write("case.in", case.to_string());
    let run_validator = |bounds: Bounds| {
        directory.write("validator.cpp", render_input_validator(bounds, &[]));
        let script = "g++ validator.cpp -o validator && ./validator < case.in 2> /dev/null";
        Command::new("sh").args(["-c", script]).current_dir(directory.join("")).status().unwrap().code()
    };
    let exact = Bounds::from_cases([&case]);
    assert_eq!(run_validator(exact), Some(42));
    for measure in Measure::iter_bounded().filter(|measure| measure.is_static()) {
        let lower_bound = Bound::parse(&(exact.get_static_max(measure) - 1).to_string()).unwrap();
        assert_eq!(run_validator(exact.with_bound(measure, lower_bound)), Some(43), "{measure}");
    }
}

#[test]
#[ignore = "needs the contest's data"]
fn contest_bounds_match_the_official_data() {
    let data_directory = std::env::var_os("KAREL_OFFICIAL_DATA").expect("KAREL_OFFICIAL_DATA names the directory");
    let read_case = |path| karel_language::read(&std::fs::read(path).unwrap()).unwrap();
    let cases: Vec<Case> = list_inputs(Path::new(&data_directory)).into_iter().map(read_case).collect();
    assert_eq!(Vec::from_iter(Bounds::from_cases(&cases).iter()), Vec::from_iter(Bounds::contest().iter()));
}
