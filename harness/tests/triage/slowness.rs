//! Hangs, and solutions that are only slow.

use std::assert_matches;

use karel_model::Bound;
use karel_oracle::MeasureExt;

use super::*;

#[test]
fn a_failure_that_changes_its_verdict_is_shrunk_as_a_crash() {
    let either =
        |call: &Call| Execution::from_exit_kind(if call.number % 3 == 2 { ABORT } else { ExitKind::OutOfMemory });
    let finding = find_failure(|call| call.fail_if(call.has_branch(), either(call)));
    assert_finding(&finding, Verdict::Crash, BRANCH);
    assert!(finding.notes.contains(&Note::VaryingSignature));
}

#[test]
fn a_hang_is_shown_before_it_pays_the_full_limit() {
    let search = ScriptedSearch::default();
    let finding = search.find_failure(None, |call| call.fail_if(is_endless(call), create_hang())).unwrap();
    assert_finding(&finding, Verdict::TimeLimit, ENDLESS);
    assert_eq!(search.count_events(Event::Hanging { input: ENDLESS.to_owned() }), 1);
}

#[test]
fn what_seems_to_hang_gets_the_verdict_that_it_ends_with() {
    let late = |execution| with_time(Duration::from_secs(2), execution);
    assert_finding(
        &find_failure(|call| call.fail_if(is_endless(call), late(Execution::from_exit_kind(ExitKind::StackOverflow)))),
        Verdict::Crash,
        ENDLESS,
    );
    assert_finding(
        &find_failure(|call| call.fail_if(is_endless(call), late(Execution::from_stdout("1 1 n")))),
        Verdict::MissedInf,
        ENDLESS,
    );
}

#[test]
fn a_solution_that_is_only_slow_is_cleared_and_given_more_time() {
    let search = ScriptedSearch::default();
    let slow_at_times = |call: &Call| call.fail_if(call.has_branch(), with_time(Duration::from_secs(1), call.solve()));
    assert!(search.find_failure(Some(Family::Tiny), slow_at_times).is_none());
    assert_eq!(search.count_events(Event::OnlySlow), 1);
}

#[test]
fn a_slow_solution_keeps_enough_work_to_run_out_of_time() {
    let by_work = |call: &Call| {
        Ok(with_time(Duration::from_micros(count_max_steps(&call.case).saturating().min(1 << 40)), call.solve()))
    };
    let finding = ScriptedSearch::default().find_failure(Some(Family::Tower), by_work).unwrap();
    assert_eq!(finding.kind, FindingKind::Verdict(Verdict::TimeLimit));
    assert!((10_000_000..10_000_000_000).contains(&count_max_steps(&finding.input).saturating()), "{}", finding.input);
    assert!(!finding.notes.iter().any(|note| matches!(note, Note::Threshold(_))));
}

#[test]
fn smaller_inputs_get_the_time_that_the_failure_took() {
    let finding = find_failure(|call| {
        call.fail_if(call.has_branch(), with_time(Duration::from_millis(150), Execution::from_exit_kind(ABORT)))
    });
    assert_finding(&finding, Verdict::Crash, BRANCH);
}

#[test]
fn ignoring_timeouts_does_not_hide_a_slow_wrong_answer() {
    let search = ScriptedSearch { ignored_verdict: Some(Verdict::TimeLimit), ..ScriptedSearch::default() };
    let slow_wrong_answer = with_time(Duration::from_millis(400), Execution::from_stdout("nonsense"));
    let finding = search.find_failure(Some(Family::Tiny), |call| match is_endless(call) {
        true => Ok(create_hang()),
        false => call.fail_if(call.has_branch(), slow_wrong_answer.clone()),
    });
    assert_finding(&finding.unwrap(), Verdict::MalformedOutput, BRANCH);
}

#[test]
fn ignoring_crashes_does_not_hide_a_hang() {
    let search = ScriptedSearch { ignored_verdict: Some(Verdict::Crash), ..ScriptedSearch::default() };
    let slow_overflow = with_time(Duration::from_secs(2), Execution::from_exit_kind(ExitKind::StackOverflow));
    let finding = search.find_failure(Some(Family::Tiny), |call| match is_endless(call) {
        true => Ok(slow_overflow.clone()),
        false => call.fail_if(call.has_branch(), create_hang()),
    });
    assert_finding(&finding.unwrap(), Verdict::TimeLimit, BRANCH);
}

#[test]
fn cases_without_a_verdict_are_counted_and_are_no_full_pass() {
    let search = ScriptedSearch { ignored_verdict: Some(Verdict::TimeLimit), ..ScriptedSearch::default() };
    let summary = search.run(Some(Family::Tiny), |call| call.fail_if(is_endless(call), create_hang())).unwrap();
    assert!(summary.findings.is_empty() && summary.solutions[0].skipped_cases > 0 && !summary.full_pass);
}

#[test]
fn slowness_is_explained_by_the_work_that_time_grows_with() {
    let find_cause = |family, count_work: fn(&Case) -> u64| {
        let bounds = [Measure::Rows, Measure::Columns].map(|measure| (measure, Bound::parse("12").unwrap()));
        let search = ScriptedSearch { bounds: bounds.into_iter().collect(), ..ScriptedSearch::default() };
        let script = |call: &Call| {
            // The clock ends shrinking early, which keeps the test quick.
            *search.elapsed.lock().unwrap() += Duration::from_millis(100);
            Ok(with_time(Duration::from_micros(count_work(&call.case).min(1 << 40)), call.solve()))
        };
        let notes = search.find_failure(Some(family), script).unwrap().notes;
        notes.into_iter().find_map(|note| if let Note::Cause(cause) = note { Some(cause) } else { None })
    };
    let without_call_memo = find_cause(Family::Tower, |case| count_max_steps(case).saturating());
    assert_matches!(without_call_memo, Some(Cause::MissingCallMemo { .. }));
    let without_loop_memo =
        find_cause(Family::Reentry, |case| Measure::Reentry.evaluate(case).saturating().saturating_mul(10));
    assert_matches!(without_loop_memo, Some(Cause::MissingLoopMemo { .. }));
    let with_inlining = find_cause(Family::Tower, |case| {
        let call_counts = case.procedures.iter().map(|procedure| procedure.body.calls().count().max(1) as u64);
        call_counts.fold(1, u64::saturating_mul)
    });
    assert_eq!(with_inlining, Some(Cause::SlowPreprocessing));
}

#[test]
fn ignoring_another_verdict_does_not_hide_a_rare_hang() {
    let search = ScriptedSearch { ignored_verdict: Some(Verdict::Crash), ..ScriptedSearch::default() };
    // Execution 1 repeats execution 0 while that is suspended, and execution 2 confirms it.
    let script = |call: &Call| call.fail_if(call.has_branch() && [0, 2].contains(&call.number), create_hang());
    assert!(search.find_failure(Some(Family::Tiny), script).is_some());
}
