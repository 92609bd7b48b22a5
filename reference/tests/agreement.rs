//! The stepper against the fixpoint. One object of each serves many cases, which exposes stale state.

mod common;

use std::ops::Range;

use common::build_case;
use karel_language::{Answer, Board, Case, Condition, Heading, Name, Pose, Procedure, Program, Run};
use karel_reference::{Fixpoint, Stepper, StepperResult};

/// A linear congruential generator: enough for varied cases, and the same everywhere.
struct RandomGenerator(u64);

impl RandomGenerator {
    fn generate_index(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn generate_block(&mut self, depth: usize, callees: &[Name]) -> String {
        (0..self.generate_index(4)).map(|_| self.generate_command(depth, callees)).collect()
    }

    fn generate_command(&mut self, depth: usize, callees: &[Name]) -> String {
        let condition = Condition::LETTERS[self.generate_index(5)];
        match self.generate_index(8) {
            0 | 1 if depth > 0 => format!("u{condition}({})", self.generate_block(depth - 1, callees)),
            2 | 3 if depth > 0 => {
                format!(
                    "i{condition}({})({})",
                    self.generate_block(depth - 1, callees),
                    self.generate_block(depth - 1, callees)
                )
            }
            4 if !callees.is_empty() => callees[self.generate_index(callees.len())].to_string(),
            _ => ["m", "l"][self.generate_index(2)].to_owned(),
        }
    }

    fn generate_program(&mut self, callees: &[Name]) -> Program {
        Program::new(self.generate_command(3, callees) + &self.generate_block(2, callees)).unwrap()
    }

    fn generate_case(&mut self) -> Case {
        let mut board =
            Board::from_fn(1 + self.generate_index(4), 1 + self.generate_index(4), |_, _| self.generate_index(5) > 0);
        board.set_free(0, 0, true);
        let first = self.generate_index(Name::COUNT);
        let names: Vec<_> =
            (0..self.generate_index(5)).map(|index| Name::new((first + 7 * index) % Name::COUNT)).collect();
        let procedures = names.iter().map(|&name| Procedure { name, body: self.generate_program(&names) }).collect();
        let start = Pose::new(0, 0, Heading::North);
        let runs =
            (0..=self.generate_index(3)).map(|_| Run { start, program: self.generate_program(&names) }).collect();
        Case { board, procedures, runs }
    }
}

#[test]
fn random_cases_agree_from_every_pose() {
    let (mut generator, mut stepper, mut fixpoint) = (RandomGenerator(1), Stepper::default(), Fixpoint::default());
    let mut answers = Vec::new();
    let (mut halting_count, mut inf_count) = (0, 0);
    for _ in 0..10_000 {
        let case = generator.generate_case();
        stepper.load(&case);
        fixpoint.load(&case);
        for run in 0..case.runs.len() {
            fixpoint.answers_everywhere(run, &mut answers);
            assert_eq!(answers.len(), case.board.poses().count());
            for (start, &answer) in case.board.poses().zip(&answers) {
                assert_eq!(fixpoint.answer(run, start), answer, "run {run} from {start} of\n{case}");
                match (stepper.run(run, start, 10_000_000), answer) {
                    (StepperResult::Halted { pose, .. }, Answer::Halts(end)) if pose == end => halting_count += 1,
                    (StepperResult::Inf, Answer::Inf) => inf_count += 1,
                    different => panic!("{different:?} in run {run} from {start} of\n{case}"),
                }
            }
        }
    }
    assert!(halting_count > 100_000 && inf_count > 100_000, "{halting_count} runs halt and {inf_count} do not");
}

/// Checks the first run's answer on both engines, and returns its steps.
fn assert_halts_at(case: &Case, end: &str) -> u64 {
    let (mut stepper, mut fixpoint, mut answers) = (Stepper::default(), Fixpoint::default(), Vec::new());
    let start = case.runs[0].start;
    fixpoint.load(case);
    assert_eq!(fixpoint.answer(0, start).to_string(), end);
    fixpoint.answers_everywhere(0, &mut answers);
    assert_eq!(answers[case.board.poses().position(|pose| pose == start).unwrap()].to_string(), end);
    stepper.load(case);
    let StepperResult::Halted { pose, steps } = stepper.run(0, start, 100_000_000) else { panic!("out of fuel") };
    assert_eq!(pose.to_string(), end);
    steps
}

/// `X=` and a body for each name in the range, from the name that follows it.
fn build_call_chain(names: Range<usize>, body: impl Fn(Name) -> String) -> Vec<String> {
    names.map(|index| format!("{}={}", Name::new(index), body(Name::new((index + 1) % Name::COUNT)))).collect()
}

#[test]
fn recursion_goes_over_a_million_calls_deep() {
    // Three calls of A for each cell of the longest corridor: facing east, north and west.
    let mut bodies = build_call_chain(0..25, |next| next.to_string());
    bodies.push("Z=ie(ib()(lA))(iw(llmA)(lA))".into());
    let bodies: Vec<_> = bodies.iter().map(String::as_str).collect();
    let steps = assert_halts_at(&build_case(&[&".".repeat(16_000)], &bodies, &[("1 1 e", "A")]), "1 16000 e");
    assert!(steps > 26 * 3 * 15_999);
}

#[test]
fn a_loop_crosses_the_largest_board() {
    let corridor = ".".repeat(16_000);
    assert_eq!(assert_halts_at(&build_case(&[&corridor], &[], &[("1 16000 w", "ub(m)")]), "1 1 w"), 31_999);
    assert_halts_at(&build_case(&[&corridor], &["A=ub(in(A)(m))"], &[("1 1 e", "A")]), "1 16000 e");
}

#[test]
fn loops_nest_inside_every_recursive_body() {
    let bodies = build_call_chain(0..26, |next| format!("{}m{next}{}", "ub(".repeat(20), ")".repeat(20)));
    let bodies: Vec<_> = bodies.iter().map(String::as_str).collect();
    assert_halts_at(&build_case(&[&*".".repeat(40); 40], &bodies, &[("40 7 n", "A")]), "1 7 n");
}

#[test]
fn brackets_nest_as_deep_as_they_can_be_read() {
    let program = format!("{}m{}", "ub(".repeat(249), ")".repeat(249));
    assert_halts_at(&build_case(&["...."], &[], &[("1 1 e", &program)]), "1 4 e");
}
