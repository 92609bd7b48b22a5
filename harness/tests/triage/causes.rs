//! Thresholds and likely causes.

use super::*;
use karel_oracle::MeasureExt;

#[test]
fn a_threshold_is_named_only_where_one_size_less_passes() {
    let threshold = |other_failure_at: usize| {
        let finding =
            ScriptedSearch::default().find_failure(Some(Family::Wide), |call| match call.case.board.columns() {
                30.. => Ok(Execution::from_exit_kind(ABORT)),
                columns => call.fail_if(columns == other_failure_at, Execution::from_exit_kind(SEGFAULT)),
            });
        finding.unwrap().notes.iter().find_map(|note| if let Note::Threshold(it) = note { Some(it.size) } else { None })
    };
    assert_eq!((threshold(0), threshold(29)), (Some(30), None));
}

fn find_cause(finding: &Finding) -> Option<&Cause> {
    finding.notes.iter().find_map(|note| if let Note::Cause(cause) = note { Some(cause) } else { None })
}

#[test]
fn the_cause_is_the_injected_fault_and_not_a_neighbour() {
    for name in ["repeat-call", "until-period-2", "edge-not-blocked", "mutual-recursion", "then-branch"] {
        let fault = Fault::from_name(name).unwrap();
        let timed =
            |execution: Execution| if execution.exit_kind == ExitKind::CpuTimeout { create_hang() } else { execution };
        let finding = ScriptedSearch::default()
            .find_failure(Some(Family::Small), |call| Ok(timed(fault.execute(&call.case))))
            .unwrap();
        assert!(
            matches!(find_cause(&finding), Some(Cause::KnownFault { name: named, .. }) if named == name),
            "{name}: {:?}",
            find_cause(&finding)
        );
    }
}

#[test]
fn a_cause_that_a_probe_refutes_is_not_named() {
    let finding = find_failure(|call| call.fail_if(call.has_branch() || is_endless(call), create_hang()));
    assert_eq!(find_cause(&finding), None);
}

#[test]
fn a_bound_is_named_with_the_values_on_both_sides() {
    let script =
        |call: &Call| call.fail_if(Measure::Depth.evaluate(&call.case) > 500.into(), Execution::from_exit_kind(ABORT));
    let finding = ScriptedSearch::default().find_failure(Some(Family::Depth), script).unwrap();
    assert_eq!(
        find_cause(&finding),
        Some(&Cause::Bound { measure: Measure::Depth, max_passing: 500.into(), min_failing: 501.into() })
    );
}

#[test]
fn a_known_fault_is_named_for_a_stack_that_takes_long_to_overflow() {
    let endless = read(ENDLESS.as_bytes()).unwrap();
    let overflows =
        |fault: &&Fault| fault.find_failure(&endless, &[Answer::Inf]).is_some_and(|it| it.verdict == Verdict::Crash);
    let fault = FAULTS.iter().find(overflows).unwrap();
    let timed = |execution: Execution| match execution.exit_kind {
        ExitKind::Exit(0) => execution,
        ExitKind::CpuTimeout => create_hang(),
        _ => with_time(Duration::from_secs(2), Execution::from_exit_kind(ExitKind::StackOverflow)),
    };
    let finding = find_failure(|call| Ok(timed(fault.execute(&call.case))));
    assert!(matches!(find_cause(&finding), Some(Cause::KnownFault { .. })), "{:?}", finding.notes);
}

#[test]
fn a_known_fault_that_would_print_something_else_is_not_named() {
    let fault = Fault::from_name("then-branch").unwrap();
    let finding = ScriptedSearch::default().find_failure(Some(Family::Small), |call| {
        let execution = fault.execute(&call.case);
        let is_wrong_pose =
            fault.find_failure(&call.case, &solve(&call.case)).is_some_and(|it| it.verdict == Verdict::WrongPose);
        let moved = |line: &str| if line == "inf" { "inf\n" } else { "77 77 n\n" };
        Ok(if is_wrong_pose {
            Execution::from_stdout(execution.stdout.lines().map(moved).collect::<String>())
        } else {
            execution
        })
    });
    let finding = finding.unwrap();
    assert_eq!((&finding.kind, find_cause(&finding)), (&FindingKind::Verdict(Verdict::WrongPose), None));
}

#[test]
fn neither_a_threshold_nor_a_cause_is_named_for_an_flaky_failure() {
    let runs = AtomicU64::new(0);
    let script = |call: &Call| {
        let is_due = call.case.board.columns() >= 30
            && (call.launch_mode == LaunchMode::ForkServer || runs.fetch_add(1, Relaxed).is_multiple_of(2));
        call.fail_if(is_due, Execution::from_exit_kind(ABORT))
    };
    let finding = ScriptedSearch::default().find_failure(Some(Family::Wide), script).unwrap();
    assert_eq!(finding.kind, FindingKind::Verdict(Verdict::Nondeterministic));
    assert!(!finding.notes.iter().any(|note| matches!(note, Note::Threshold(_) | Note::Cause(_))));
}

#[test]
fn a_threshold_has_the_steps_on_both_sides_and_a_tiny_input_has_none() {
    let threshold = |family: Family, fails: fn(&Case) -> bool| {
        let script = |call: &Call| call.fail_if(fails(&call.case), Execution::from_exit_kind(ABORT));
        let finding = ScriptedSearch::default().find_failure(Some(family), script).unwrap();
        finding.notes.iter().find_map(|note| if let Note::Threshold(it) = note { Some(*it) } else { None })
    };
    let [passing, failing] = threshold(Family::Tower, |case| count_max_steps(case) > 1_000_000.into()).unwrap().steps;
    assert!(passing <= 1_000_000.into() && failing > 1_000_000.into(), "{passing} and {failing}");
    assert_eq!(threshold(Family::Wide, |case| case.board.columns() >= 12), None);
}

#[test]
fn a_bisection_that_was_cut_short_names_no_threshold() {
    let finding = ScriptedSearch::default().find_failure(Some(Family::Wide), |call| match call.case.board.columns() {
        29 if call.launch_mode == LaunchMode::ForkServer => Err(io::Error::other("no more processes")),
        columns => call.fail_if(columns >= 30, Execution::from_exit_kind(ABORT)),
    });
    assert!(!finding.unwrap().notes.iter().any(|note| matches!(note, Note::Threshold(_))));
}

#[test]
fn no_bound_is_named_from_one_failing_input_that_could_not_be_shrunk() {
    let (has_failed, has_refused) = (AtomicBool::new(false), AtomicBool::new(false));
    let finding = ScriptedSearch::default().find_failure(Some(Family::Depth), |call| {
        let is_deepest = Measure::Depth.evaluate(&call.case) > 100_000.into();
        // The first smaller input ends shrinking.
        if !is_deepest && has_failed.load(Relaxed) && !has_refused.swap(true, Relaxed) {
            return Err(io::Error::other("no more processes"));
        }
        has_failed.fetch_or(is_deepest, Relaxed);
        call.fail_if(is_deepest, Execution::from_exit_kind(ABORT))
    });
    let finding = finding.unwrap();
    assert!(finding.notes.contains(&Note::ShrinkingStopped));
    assert_eq!(find_cause(&finding), None);
}
