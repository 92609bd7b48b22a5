//! Injects a fault into each engine, and checks that the differential tester reports it.

use std::assert_matches;
use std::cell::RefCell;
use std::rc::Rc;

use karel_language::{Answer, Case, Heading, Pose, read};
use karel_model::EngineName::{Checker, Fixpoint, Interpreter, Measuring, Stepper};
use karel_model::{Check, Divergence, EngineName, EngineResult, InfConfirmations, Relation, RunStart, Statistics};
use karel_oracle::{
    CheckSet, DifferentialTester, Engine, EngineError, EngineInstance, Fault, Query, certified_answers,
    certify_with_engines, engines,
};
use karel_reference::{Cause, Rejection};

fn build_case(programs: &[&str]) -> Case {
    let runs: String = programs.iter().map(|program| format!("1 1 e\n{program}\n")).collect();
    read(format!("1 3 0 {}\n...\n{runs}", programs.len()).as_bytes()).unwrap()
}

/// A tester in which `faulty_engines` see `to` wherever a program has `from`.
fn create_substituting_tester(
    faulty_engines: &'static [EngineName],
    from: &'static str,
    to: &'static str,
) -> DifferentialTester {
    DifferentialTester::new(move || engines::create_with_substitution(faulty_engines, from, to))
}

/// A correct engine whose results pass through an [`Interceptor`].
struct InterceptedEngine(Box<dyn Engine>, Interceptor);
struct InterceptedInstance<'a>(Box<dyn EngineInstance + 'a>, Interceptor);
type Interceptor = Rc<dyn Fn(Query, &mut Vec<EngineResult>) -> Result<(), EngineError>>;

impl Engine for InterceptedEngine {
    fn name(&self) -> EngineName {
        self.0.name()
    }

    fn instantiate<'a>(&'a mut self, case: &'a Case) -> Box<dyn EngineInstance + 'a> {
        Box::new(InterceptedInstance(self.0.instantiate(case), self.1.clone()))
    }
}

impl EngineInstance for InterceptedInstance<'_> {
    fn evaluate(
        &mut self,
        query: Query,
        starts: &[RunStart],
        consensus: &[EngineResult],
        results: &mut Vec<EngineResult>,
    ) -> Result<(), EngineError> {
        let mut inner_results = Vec::new();
        self.0.evaluate(query, starts, consensus, &mut inner_results)?;
        let result = self.1(query, &mut inner_results);
        results.append(&mut inner_results);
        result
    }
}

fn intercept_engine(engines: Vec<Box<dyn Engine>>, name: EngineName, interceptor: Interceptor) -> Vec<Box<dyn Engine>> {
    let wrap = |engine: Box<dyn Engine>| {
        if engine.name() == name { Box::new(InterceptedEngine(engine, interceptor.clone())) } else { engine }
    };
    engines.into_iter().map(wrap).collect()
}

fn create_intercepting_tester(
    name: EngineName,
    interceptor: impl Fn(Query, &mut Vec<EngineResult>) -> Result<(), EngineError> + 'static,
) -> DifferentialTester {
    let interceptor: Interceptor = Rc::new(interceptor);
    DifferentialTester::new(move || intercept_engine(engines::create_all(), name, interceptor.clone()))
}

#[test]
fn statistics_count_the_compared_runs() {
    let check = |checks| DifferentialTester::default().check_case(&build_case(&["un(m)", "l"]), checks).unwrap();
    let inf_confirmations = InfConfirmations { interpreter: 9, fixpoint: 9, stepper: 9, checker: 0 };
    let everywhere = Statistics { run_count: 24, inf_run_count: 9, inf_confirmations, ..Statistics::default() };
    assert_eq!(check(CheckSet::EveryPose), everywhere);
    let everywhere =
        Statistics { inf_confirmations: InfConfirmations { checker: 1, ..inf_confirmations }, ..everywhere };
    assert_eq!(
        check(CheckSet::ListedStarts),
        Statistics {
            run_count: 2,
            inf_run_count: 1,
            inf_confirmations: InfConfirmations { interpreter: 1, fixpoint: 1, stepper: 1, checker: 1 },
            certificate_count: 1,
            ..Statistics::default()
        }
    );
    assert_eq!(
        check(CheckSet::WithRelation(Relation::Unroll)),
        Statistics { certificate_count: 1, relation_count: 1, ..everywhere }
    );
    assert_eq!(check(CheckSet::WithRelation(Relation::Inline)), Statistics { certificate_count: 1, ..everywhere });
    // There is no procedure to rename or inline, and no dead code.
    assert_eq!(check(CheckSet::Everything), Statistics { certificate_count: 1, relation_count: 6, ..everywhere });
}

#[test]
fn incorrect_answer_from_any_engine_fails_its_check() {
    let expected: [(&[EngineName], _); 5] = [
        (&[Interpreter], Check::Fixpoint),
        (&[Measuring], Check::Fixpoint),
        (&[Fixpoint], Check::Fixpoint),
        (&[Stepper], Check::Stepper),
        (&[Checker], Check::Certificate),
    ];
    for (faulty_engines, check) in expected {
        for (original, substituted) in [("mm", "m"), ("mm", "un()"), ("un()", "m")] {
            let divergence = create_substituting_tester(faulty_engines, original, substituted)
                .check_case(&build_case(&["l", original]), CheckSet::Everything)
                .unwrap_err();
            assert_eq!(
                (divergence.get_check(), divergence.get_start().map(|start| start.run_index)),
                (check, Some(1)),
                "{faulty_engines:?}"
            );
        }
    }
}

#[test]
fn mismatch_at_unlisted_start_reports_every_engine_result() {
    let (mut tester, case) = (create_substituting_tester(&[Interpreter], "l", "iw(ml)(l)"), build_case(&["m", "l"]));
    assert!(tester.check_case(&case, CheckSet::ListedStarts).is_ok());
    let (correct_pose, incorrect_pose) = (Pose::new(0, 1, Heading::South), Pose::new(0, 0, Heading::South));
    let counted = EngineResult::Halts(correct_pose, Some(1.into()));
    let expected = Divergence::Mismatch {
        start: RunStart { run_index: 1, pose: Pose::new(0, 1, Heading::West) },
        engine: Measuring,
        results: vec![
            (Interpreter, EngineResult::Halts(incorrect_pose, None)),
            (Measuring, counted),
            (Fixpoint, EngineResult::Halts(correct_pose, None)),
            (Stepper, counted),
        ],
    };
    for checks in [CheckSet::EveryPose, CheckSet::WithRelation(Relation::Pad), CheckSet::Everything] {
        assert_eq!(tester.check_case(&case, checks), Err(expected.clone()));
    }
}

#[test]
fn stepper_detects_fault_shared_by_other_engines() {
    for (original, substituted) in [("l", "m"), ("lllll", "l"), ("l", "lllll"), ("l", "un()us()"), ("un()us()", "l")] {
        let mut tester =
            create_substituting_tester(&[Interpreter, Measuring, Fixpoint, Checker], original, substituted);
        for checks in [CheckSet::ListedStarts, CheckSet::EveryPose] {
            assert_eq!(
                tester.check_case(&build_case(&[original]), checks).unwrap_err().get_check(),
                Check::Stepper,
                "{original}"
            );
        }
    }
}

/// Runs of `A` to `G` take 2, 21, 211 and so on to 2,111,111 steps.
fn build_exponential_case(program: &str) -> Case {
    let bodies: String =
        ('B'..='H').zip('A'..).map(|(name, callee)| format!("{name}={}\n", callee.to_string().repeat(10))).collect();
    read(format!("1 1 8 1\n.\nA=l\n{bodies}1 1 n\n{program}\n").as_bytes()).unwrap()
}

#[test]
fn stepper_verifies_runs_up_to_its_fuel_limit() {
    let undecided = |program, checks| {
        DifferentialTester::default().check_case(&build_exponential_case(program), checks).unwrap().undecided_run_count
    };
    // Twenty million steps for a listed start, and a million for the four poses together.
    assert_eq!((undecided("G", CheckSet::ListedStarts), undecided("H", CheckSet::ListedStarts)), (0, 1));
    assert_eq!((undecided("F", CheckSet::EveryPose), undecided("FF", CheckSet::EveryPose)), (0, 4));
}

#[test]
fn inf_run_that_does_not_repeat_within_the_fuel_is_undecided() {
    let check = |program| {
        DifferentialTester::default().check_case(&build_exponential_case(program), CheckSet::ListedStarts).unwrap()
    };
    let (short_period, long_period) = (check("us(Dllll)"), check("us(Gllll)"));
    assert_eq!((short_period.inf_confirmations.stepper, short_period.undecided_run_count), (1, 0));
    assert_eq!((long_period.inf_confirmations.stepper, long_period.undecided_run_count), (0, 1));
    assert_eq!(long_period.inf_confirmations.fixpoint, 1);
}

/// All engines, of which all but the stepper replace each result with `inject_fault` of it.
fn create_engines_with_shared_fault(inject_fault: fn(EngineResult) -> EngineResult) -> Vec<Box<dyn Engine>> {
    let interceptor: Interceptor = Rc::new(move |_, results| {
        results.iter_mut().for_each(|result| *result = inject_fault(*result));
        Ok(())
    });
    [Interpreter, Measuring, Fixpoint, Checker]
        .into_iter()
        .fold(engines::create_all(), |engines, name| intercept_engine(engines, name, interceptor.clone()))
}

/// Asserts that the stepper alone rejects `inject_fault` on `program`, and returns its result for the listed start.
fn detect_shared_fault(program: &str, inject_fault: fn(EngineResult) -> EngineResult) -> EngineResult {
    let case = build_exponential_case(program);
    assert!(certify_with_engines(create_engines_with_shared_fault(inject_fault), &case).is_err(), "{program}");
    let mut tester = DifferentialTester::new(move || create_engines_with_shared_fault(inject_fault));
    assert_eq!(tester.check_case(&case, CheckSet::EveryPose).unwrap_err().get_check(), Check::Stepper, "{program}");
    match tester.check_case(&case, CheckSet::ListedStarts) {
        Err(Divergence::Mismatch { engine: Stepper, results, .. }) => {
            results.into_iter().find(|&(name, _)| name == Stepper).unwrap().1
        }
        outcome => panic!("expected a mismatch of the stepper on {program}, got {outcome:?}"),
    }
}

#[test]
fn stepper_alone_detects_false_inf() {
    for (program, step_count) in [("l", 1), ("AA", 4), ("us(A)", 7), ("F", 211_111)] {
        let result = detect_shared_fault(program, |_| EngineResult::Inf);
        assert_matches!(result, EngineResult::Halts(_, Some(steps)) if steps == step_count.into());
    }
}

/// Running out of fuel is consistent with both claims, so only an observed repeat refutes them.
#[test]
fn stepper_alone_detects_missed_inf() {
    let faults: [fn(EngineResult) -> EngineResult; 2] = [
        |_| EngineResult::Halts(Pose::new(0, 0, Heading::North), None),
        |_| EngineResult::Halts(Pose::new(0, 0, Heading::North), Some(u64::MAX.into())),
    ];
    for inject_fault in faults {
        for program in ["us()", "ue(AA)", "lllllun(AAAA)"] {
            assert_eq!(detect_shared_fault(program, inject_fault), EngineResult::Inf, "{program}");
        }
    }
}

#[test]
fn run_beyond_fuel_limit_gets_probe_fuel() {
    let fuel = Rc::new(RefCell::new(Vec::new()));
    let seen = fuel.clone();
    let mut tester = create_intercepting_tester(Stepper, move |_, results| {
        seen.borrow_mut().push(results[0]);
        Ok(())
    });
    tester.check_case(&build_exponential_case("H"), CheckSet::WithRelation(Relation::Rotate)).unwrap();
    assert_eq!(*fuel.borrow(), [EngineResult::OutOfFuel(1000), EngineResult::OutOfFuel(64)]);
}

#[test]
fn certified_answers_use_stepper_and_checker() {
    let case = build_exponential_case("Fl");
    assert_eq!(certified_answers(&case).unwrap(), [Answer::Halts(Pose::new(0, 0, Heading::West))]);
    // All but the stepper share a parser, and would share its mistake.
    for faulty_engines in [&[Interpreter, Fixpoint, Checker][..], &[Interpreter], &[Fixpoint], &[Checker]] {
        assert!(
            certify_with_engines(engines::create_with_substitution(faulty_engines, "Fl", "F"), &case).is_err(),
            "{faulty_engines:?}"
        );
    }
}

#[test]
fn unsupported_query_is_not_counted() {
    let case = build_case(&["un(m)"]);
    let check_without = |name| {
        create_intercepting_tester(name, |_, _| Err(EngineError::Unsupported)).check_case(&case, CheckSet::ListedStarts)
    };
    let build_statistics = |[interpreter, fixpoint, stepper, checker]: [u64; 4]| Statistics {
        run_count: 1,
        inf_run_count: 1,
        inf_confirmations: InfConfirmations { interpreter, fixpoint, stepper, checker },
        certificate_count: checker,
        ..Statistics::default()
    };
    assert_eq!(check_without(Interpreter), Ok(build_statistics([0, 1, 1, 1])));
    assert_eq!(check_without(Fixpoint), Ok(build_statistics([1, 0, 1, 1])));
    assert_eq!(check_without(Stepper), Ok(build_statistics([1, 1, 0, 1])));
    assert_eq!(check_without(Checker), Ok(build_statistics([1, 1, 1, 0])));

    // A fault answers only the listed starts, which leaves the fixpoint alone with the others.
    let mut tester = DifferentialTester::new(|| engines::create_with_fault(Fault::from_name("turn-right").unwrap()));
    assert_eq!(tester.check_case(&case, CheckSet::EveryPose), Ok(Statistics::default()));
    assert_eq!(tester.check_case(&case, CheckSet::ListedStarts).map(|statistics| statistics.run_count), Ok(1));
}

#[test]
fn missing_result_or_abnormal_exit_diverges() {
    for name in [Interpreter, Measuring, Fixpoint, Stepper, Checker] {
        let mut tester = create_intercepting_tester(name, |_, results| {
            results.pop();
            Ok(())
        });
        let divergence = tester.check_case(&build_case(&["m", "l"]), CheckSet::ListedStarts).unwrap_err();
        assert_eq!(divergence.get_start().map(|start| start.run_index), Some(1));
    }
    let mut tester =
        DifferentialTester::new(|| engines::create_with_fault(Fault::from_name("until-empty-body").unwrap()));
    assert!(matches!(
        tester.check_case(&build_case(&["un()"]), CheckSet::ListedStarts),
        Err(Divergence::AbnormalExit(_))
    ));
}

#[test]
fn mismatch_takes_precedence_over_rejected_certificate() {
    let rejection = Rejection { line: 2, cause: Cause::Repeated };
    let check = |faulty_engines| {
        let reject: Interceptor =
            Rc::new(|_, _| Err(EngineError::CertificateRejected(Rejection { line: 2, cause: Cause::Repeated })));
        let mut tester = DifferentialTester::new(move || {
            intercept_engine(engines::create_with_substitution(faulty_engines, "m", "l"), Checker, reject.clone())
        });
        tester.check_case(&build_case(&["m"]), CheckSet::Everything).unwrap_err()
    };
    assert_eq!(
        (check(&[]).get_check(), check(&[])),
        (Check::Certificate, Divergence::CertificateRejected(rejection.to_string()))
    );
    assert_eq!(check(&[Interpreter]).get_check(), Check::Fixpoint);
}

#[test]
fn invalid_case_diverges() {
    let divergence =
        DifferentialTester::default().check_case(&build_case(&[&"m".repeat(101)]), CheckSet::Everything).unwrap_err();
    assert_matches!(divergence, Divergence::InvalidCase(_));
    assert_eq!(divergence.get_check(), Check::Reading);
}

#[test]
fn panic_diverges_and_does_not_affect_next_case() {
    const PANIC_PAYLOAD: &str = "injected panic";
    let mut tester = create_intercepting_tester(Fixpoint, |_, results| {
        if results[0] == EngineResult::Inf { panic!("{PANIC_PAYLOAD}") } else { Ok(()) }
    });
    let divergence = tester.check_case(&build_case(&["un()"]), CheckSet::Everything).unwrap_err();
    assert_matches!(&divergence, Divergence::Panic(message) if message.contains(PANIC_PAYLOAD));
    assert_eq!(divergence.get_check(), Check::Panic);
    assert!(tester.check_case(&build_case(&["m"]), CheckSet::Everything).is_ok());
}

/// Every engine makes the mistake, so only a relation can show it.
fn create_tester_with_shared_fault(from: &'static str, to: &'static str) -> DifferentialTester {
    create_substituting_tester(&[Interpreter, Measuring, Fixpoint, Stepper, Checker], from, to)
}

#[test]
fn relation_violation_is_reproducible() {
    // Which call is inlined is a choice, and only `A` puts two `m`s side by side.
    let mut failures = 0;
    for turns in 0..20 {
        let text = format!("1 3 2 1\n...\nA=m\nB=l\n1 1 e\nAmBB{}\n", "l".repeat(turns));
        let check =
            |checks| create_tester_with_shared_fault("mm", "m").check_case(&read(text.as_bytes()).unwrap(), checks);
        if let Err(found) = check(CheckSet::WithRelation(Relation::Inline)) {
            assert!(matches!(found, Divergence::RelationViolated { relation: Relation::Inline, .. }));
            assert_eq!(check(CheckSet::WithRelation(Relation::Inline)), Err(found.clone()));
            assert_eq!(check(CheckSet::Everything), Err(found));
            failures += 1;
        }
    }
    assert!((2..18).contains(&failures), "{failures}");
}

#[test]
fn small_board_gets_more_relation_attempts() {
    let count = |columns: usize| {
        let query_count = Rc::new(RefCell::new(0));
        let counter = query_count.clone();
        let mut tester = create_intercepting_tester(Interpreter, move |query, _| {
            *counter.borrow_mut() += usize::from(query == Query::ListedStarts);
            Ok(())
        });
        let board = format!("{}\n", ".".repeat(columns)).repeat(16);
        let statistics = tester.check_case(
            &read(format!("16 {columns} 0 1\n{board}1 1 n\nl\n").as_bytes()).unwrap(),
            CheckSet::Everything,
        );
        (statistics.unwrap().relation_count, query_count.take())
    };
    assert_eq!((count(16), count(17)), ((3, 1 + 3 * 8), (3, 1 + 3)));
}
