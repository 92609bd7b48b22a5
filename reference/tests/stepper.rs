//! What counts as a step, what counts as a repeat, and when fuel runs out.

mod common;

use std::assert_matches;

use common::build_case;
use karel_language::Case;
use karel_reference::{Stepper, StepperResult};

fn run_stepper(case: &Case, fuel: u64) -> StepperResult {
    let mut stepper = Stepper::default();
    stepper.load(case);
    stepper.run(0, case.runs[0].start, fuel)
}

#[test]
fn run_halts_with_fuel_equal_to_its_step_count() {
    for (start, program, end, expected) in [
        ("1 1 e", "m", "1 2 e", 1),
        ("1 3 w", "m", "1 2 w", 1),
        ("1 1 s", "m", "2 1 s", 1),
        ("2 1 n", "m", "1 1 n", 1),
        ("1 1 n", "mlm", "1 1 w", 3),
        ("2 3 s", "mlm", "2 3 e", 3),
        ("1 2 s", "m", "1 2 s", 1),
        ("1 1 n", "lll", "1 1 e", 3),
        ("1 1 n", "R", "1 1 e", 4),
        ("1 1 n", "Tm", "2 1 s", 10),
        ("1 1 n", "in()()", "1 1 n", 1),
        ("1 1 n", "in(l)(ll)l", "1 1 s", 3),
        ("1 1 n", "is(l)(ll)l", "1 1 e", 4),
        ("1 1 w", "iw(ie(m)(l))(m)", "1 1 s", 3),
        ("1 1 n", "un(m)", "1 1 n", 1),
        ("1 1 e", "ub(m)", "1 3 e", 5),
        ("1 1 e", "ub(ie(m)())", "1 3 e", 7),
        ("1 1 e", "un(ub(m)l)", "1 3 n", 8),
        ("1 1 e", "ub(ub(m))", "1 3 e", 7),
        ("1 1 e", "W", "1 3 e", 8),
    ] {
        let case = build_case(&["...", ".#."], &["T=RR", "R=lll", "W=ib()(mW)"], &[(start, program)]);
        let StepperResult::Halted { pose, steps } = run_stepper(&case, expected) else {
            panic!("{program} ran out of fuel")
        };
        assert_eq!((&*pose.to_string(), steps), (end, expected), "{program} from {start}");
        assert_eq!(run_stepper(&case, u64::MAX), StepperResult::Halted { pose, steps }, "{program} from {start}");
        assert_eq!(run_stepper(&case, expected - 1), StepperResult::OutOfFuel, "{program} from {start}");
    }
}

#[test]
fn every_kind_of_cycle_is_a_repeat() {
    let procedures = ["A=A", "B=Bm", "C=lD", "D=mCl", "E=in()()", "R=lll", "W=ib()(mW)", "X=RWX"];
    for program in ["us()", "us(E)", "us(RR)", "us(WRR)", "A", "B", "C", "X", "ub(us())", "RWRWin(A)(A)"] {
        let case = build_case(&["...", ".#."], &procedures, &[("1 1 e", program)]);
        assert_eq!(run_stepper(&case, 200), StepperResult::Inf, "{program}");
    }
}

/// Each program is at one position with one pose many times, and only the stack tells the visits apart. The padding
/// puts a checkpoint at each of its steps.
#[test]
fn revisit_after_a_return_is_not_a_repeat() {
    let procedures = ["A=m", "B=AAAA", "C=BBBB", "D=A", "E=D", "F=ie()(lFm)"];
    for program in ["AA", "CC", "ADE", "EDA", "FlF"] {
        for padding in 0..40 {
            let case = build_case(&["."], &procedures, &[("1 1 n", &format!("{}{program}", "m".repeat(padding)))]);
            assert_matches!(run_stepper(&case, 1000), StepperResult::Halted { .. }, "{program} after {padding} steps");
        }
    }
}

#[test]
fn out_of_fuel_before_the_repeat_is_not_inf() {
    let case = build_case(&["."], &[], &[("1 1 n", "us(llll)")]);
    assert_eq!(run_stepper(&case, 0), StepperResult::OutOfFuel);
    assert_eq!(run_stepper(&case, 4), StepperResult::OutOfFuel);
    assert_eq!(run_stepper(&case, 5), StepperResult::Inf);
}

/// Most checkpoints fall inside a call that returns, and must move out to the loop.
#[test]
fn repeat_is_observed_within_the_documented_bound() {
    for (prefix_steps, column_count) in [(0, 50), (90, 2), (33, 17), (64, 300)] {
        let program = format!("{}us(Wll)", "m".repeat(prefix_steps));
        let case = build_case(&[&".".repeat(column_count)], &["W=ib()(mW)"], &[("1 1 w", &program)]);
        // The first iteration is blocked at once. After it, two iterations cross the corridor and come back.
        let (lead_in, period) = (prefix_steps + 5, 2 * (3 * column_count + 2));
        assert_eq!(run_stepper(&case, (2 * lead_in + 6 * period + 8) as u64), StepperResult::Inf, "{program}");
    }
}

#[test]
fn call_depth_limit_is_out_of_fuel() {
    // One period opens 832,000 calls, and the limit comes before a checkpoint interval of that length has ended.
    let mut procedures: Vec<String> = ('A'..='Y').zip('B'..).map(|(name, next)| format!("{name}={next}")).collect();
    procedures.push("Z=ib(l)(m)A".into());
    let procedures: Vec<&str> = procedures.iter().map(String::as_str).collect();
    let case = build_case(&[&".".repeat(16_000)], &procedures, &[("1 1 e", "A")]);
    assert_eq!(run_stepper(&case, u64::MAX), StepperResult::OutOfFuel);
}

#[test]
fn stack_and_checkpoint_are_reset_between_runs() {
    let case = build_case(&["."], &["A=Al"], &[("1 1 n", "A"), ("1 1 n", "m")]);
    let start = case.runs[0].start;
    let mut stepper = Stepper::default();
    stepper.load(&case);
    assert_eq!(stepper.run(0, start, 10), StepperResult::Inf);
    for _ in 0..2 {
        assert_eq!(stepper.run(1, start, 10), StepperResult::Halted { pose: start, steps: 1 });
    }
}
