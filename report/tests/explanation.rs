//! Explanations of runs, from the oracle's analysis to the text.

mod cases;

use cases::{build_deepest_case, build_exponential_case, build_open_case, build_widest_case, parse_case};
use insta::assert_snapshot;
use karel_language::{Case, Heading, Pose};
use karel_model::RunOutcome;
use karel_oracle::explain::{explain_case, explain_run};
use karel_report::{render_explanation, render_run_explanation};

fn render_case(case: &Case) -> String {
    render_explanation(case, &explain_case(case).unwrap())
}

fn render_run(case: &Case, run_index: usize) -> String {
    render_run_explanation(case, &explain_run(case, run_index).unwrap())
}

/// The indices of the visited cells of one layer of a path.
fn list_visited_cells(layer: &[u8]) -> Vec<usize> {
    (0..layer.len()).filter(|&index| layer[index] != 0).collect()
}

#[test]
fn halting_run_shows_its_path_and_steps() {
    assert_snapshot!(render_case(&parse_case("2 3 2 1\n...\n#..\nR=lll\nW=ub(m)\n1 1 e\nWRW\n")));
}

#[test]
fn infinite_loop_is_marked_in_the_source() {
    assert_snapshot!(render_case(&parse_case("2 4 1 1\n....\n....\nA=lun(mll)l\n1 1 s\nlmmlllA\n")));
}

#[test]
fn every_call_of_a_cycle_is_marked() {
    assert_snapshot!(render_case(&parse_case("1 1 2 1\n.\nA=in(B)(B)m\nB=llAl\n1 1 n\nA\n")));
}

#[test]
fn runs_that_share_calls_have_separate_paths() {
    // More runs than one batch of the tracer, each with its own loop.
    let runs: Vec<String> = (1..=40).map(|column| format!("1 {column} e\nus(Alll)")).collect();
    let case = build_open_case(1, 42, &["A=B", "B=mm"], &runs);
    let paths: Vec<_> =
        explain_case(&case).unwrap().runs.iter().map(|run| list_visited_cells(&run.path.lead_in)).collect();
    assert_eq!(paths, Vec::from_iter((0..40).map(|index| vec![index, index + 1, index + 2])));
    assert_eq!(render_case(&case), Vec::from_iter((0..40).map(|index| render_run(&case, index))).join("\n"));
}

#[test]
fn exponential_run_has_an_exact_path() {
    assert_snapshot!(render_case(&build_exponential_case("Z")));
}

#[test]
fn cycle_is_separate_from_an_exponential_lead_in() {
    assert_snapshot!(render_case(&build_exponential_case("Zlllmlun(mll)")));
}

#[test]
fn deep_recursion_needs_no_native_stack() {
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(|| explain_case(&build_deepest_case("")));
    let run = &thread.unwrap().join().unwrap().unwrap().runs[0];
    let pose = Pose::new(39, 0, Heading::South);
    assert_eq!(run.outcome, RunOutcome::Halts { pose, steps: 185_758.into(), call_depth: 166_400 });
    assert_eq!(list_visited_cells(&run.path.lead_in).len(), 40 * 40);
}

#[test]
fn large_board_is_cropped_around_the_end() {
    assert_snapshot!(render_run(&build_open_case(100, 160, &["R=lll"], &["1 1 e\nub(m)Rub(m)"]), 0));
}

#[test]
fn one_run_fits_one_screen() {
    let padding = "llll".repeat(100);
    let names = ('A'..='Z').zip(('B'..='Z').chain(['A']));
    let procedures: Vec<_> =
        names.map(|(name, next)| format!("{name}={padding}ib(l{next})(m{padding}{next})")).collect();
    let text = render_run(&build_open_case(100, 160, &procedures, &[format!("50 80 e\n{padding}A")]), 0);
    assert!(text.lines().count() <= 45, "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
    assert_snapshot!(text);
}

#[test]
fn runs_beyond_the_work_budget_get_only_their_answers() {
    let case = build_widest_case();
    let explanation = explain_case(&case).unwrap();
    assert!((1..1000).contains(&explanation.runs.len()));
    assert_eq!(render_explanation(&case, &explanation).lines().filter(|line| line.ends_with(": inf")).count(), 1000);
}

#[test]
fn runs_that_are_too_large_to_measure_get_only_their_answers() {
    // Each long run has 2.3 million iterations, so the fourth exceeds the budget.
    let runs = format!("1 1 e\n{}\n", "ub(m)ll".repeat(142)).repeat(4);
    let case = parse_case(&format!("1 16000 0 5\n{}\n{runs}1 2 e\nm\n", ".".repeat(16_000)));
    let explanation = explain_case(&case).unwrap();
    assert_eq!(Vec::from_iter(explanation.runs.iter().map(|run| run.path.is_complete)), [true; 3]);
    assert_snapshot!(render_explanation(&case, &explanation).rsplit_once("\n\n").unwrap().1);
}
