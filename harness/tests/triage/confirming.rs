//! Confirming and shrinking a failure, flaky or not, or clearing it.

use super::*;
use karel_oracle::RecipeExt;

#[test]
fn a_deterministic_failure_is_shrunk_and_keeps_its_standard_error() {
    let crash = Execution { stderr: "last line\n".to_owned(), ..Execution::from_exit_kind(ABORT) };
    let finding = find_failure(|call| call.fail_if(call.has_branch(), crash.clone()));
    assert_finding(&finding, Verdict::Crash, BRANCH);
    assert_eq!(
        (finding.original.to_string().as_str(), finding.stderr.as_str(), finding.run),
        (INPUT, "last line\n", Some(0))
    );
    assert!(finding.notes.contains(&Note::StderrTail(vec!["last line".to_owned()])));
    assert!(!finding.notes.iter().any(|note| matches!(note, Note::LargerStack { .. } | Note::ShrinkingStopped)));
}

#[test]
fn shrinking_keeps_the_signal() {
    let finding = find_failure(|call| match call.case.board.rows() * call.case.board.columns() {
        1 => call.fail_if(call.has_branch(), Execution::from_exit_kind(SEGFAULT)),
        _ => call.fail_if(call.has_branch(), Execution::from_exit_kind(ABORT)),
    });
    assert_finding(&finding, Verdict::Crash, "1 2 0 1\n..\n1 1 n\nib()()\n");
}

#[test]
fn a_flaky_failure_is_nondeterministic_and_shrunk() {
    let finding =
        find_failure(|call| call.fail_if(call.has_branch() && call.number % 3 == 0, Execution::from_exit_kind(ABORT)));
    assert_finding(&finding, Verdict::Nondeterministic, BRANCH);
    assert!(
        matches!(finding.notes[0], Note::Flaky { execution_count: runs, failure_count: failures, verdict: Verdict::Crash } if runs.abs_diff(3 * failures) < 3)
    );
}

#[test]
fn a_rare_failure_is_reproduced() {
    let finding = find_failure(|call| {
        call.fail_if(call.has_branch() && call.number % 150 == 0, Execution::from_exit_kind(ABORT))
    });
    assert_finding(&finding, Verdict::Nondeterministic, BRANCH);
}

#[test]
fn a_failure_that_never_repeats_is_reported_as_that() {
    for (failure, verdict) in [
        (Execution::from_exit_kind(ABORT), Verdict::Crash),
        (create_hang(), Verdict::TimeLimit),
        (Execution::from_exit_kind(ExitKind::OutOfMemory), Verdict::MemoryLimit),
    ] {
        // The fork server passes it, and the first new process fails.
        let finding = find_failure(|call| call.fail_if(call.has_branch() && call.number == 1, failure.clone()));
        assert_finding(&finding, Verdict::Nondeterministic, INPUT);
        assert!(matches!(finding.notes[0], Note::NotReproduced { verdict: seen, .. } if seen == verdict));
    }
}

#[test]
fn the_machine_is_blamed_only_near_a_limit_or_for_a_kill() {
    let first_fails = |failure: Execution, time, memory| {
        let search = ScriptedSearch::default();
        let passing = |call: &Call| {
            if call.has_branch() { Execution { time, memory_bytes: memory, ..call.solve() } } else { call.solve() }
        };
        let found = search.find_failure(None, |call| {
            Ok(if call.has_branch() && call.number == 1 { failure.clone() } else { passing(call) })
        });
        assert_eq!(found.is_none(), search.count_events(Event::FalsePositive) > 0);
        found.is_some()
    };
    assert!(!first_fails(Execution::from_exit_kind(ExitKind::Signal(Signal::KILL)), Duration::ZERO, 0));
    assert!(!first_fails(Execution::from_exit_kind(ExitKind::OutOfMemory), Duration::ZERO, 1100 << 20));
    assert!(first_fails(Execution::from_exit_kind(ExitKind::OutOfMemory), Duration::ZERO, 900 << 20));

    // On real work, no second copy is started, and the first run pays the full limit.
    let is_machine_blamed = |later_seconds| {
        let has_timed_out = AtomicBool::new(false);
        let time = || if has_timed_out.swap(true, Relaxed) { Duration::from_secs(later_seconds) } else { FOREVER };
        let script = |call: &Call| {
            Ok(if count_max_steps(&call.case).log10() > 40.0 { with_time(time(), call.solve()) } else { call.solve() })
        };
        let search = ScriptedSearch::default();
        assert_eq!(search.find_failure(Some(Family::Tower), script), None, "only a fork server timed out");
        search.count_events(Event::FalsePositive) > 0
    };
    assert_eq!([4, 3].map(is_machine_blamed), [true, false]);
}

#[test]
fn a_failure_of_the_fork_server_alone_turns_it_off() {
    let search = ScriptedSearch::default();
    let found = search.find_failure(Some(Family::Tiny), |call| {
        call.fail_if(call.launch_mode == LaunchMode::ForkServer, Execution::from_exit_kind(ABORT))
    });
    assert!(found.is_none() && search.count_events(Event::ForkServerDisabled) == 1);
}

#[test]
fn a_shrunk_input_that_only_fails_in_a_fork_server_is_shrunk_again_in_new_processes() {
    let fails = |call: &Call| call.has_branch() || (call.launch_mode == LaunchMode::ForkServer && is_endless(call));
    let finding = find_failure(|call| {
        call.fail_if(
            fails(call)
                && !(call.case.runs.len() == 1 && call.has_branch() && call.launch_mode == LaunchMode::ForkServer),
            Execution::from_exit_kind(ABORT),
        )
    });
    assert_finding(&finding, Verdict::Crash, BRANCH);
}

#[test]
fn a_failure_that_only_new_processes_show_now_and_then_is_replayed() {
    let is_due = |call: &Call| call.launch_mode == LaunchMode::NewProcess && call.number % 2 == 1;
    let finding =
        find_failure(|call| call.fail_if(call.has_branch() && is_due(call), Execution::from_exit_kind(ABORT)));
    assert_finding(&finding, Verdict::Nondeterministic, BRANCH);
}

#[test]
fn a_failure_that_only_new_processes_show_is_found_by_the_cross_check() {
    let search = ScriptedSearch::default();
    let is_failing = |call: &Call| {
        call.launch_mode == LaunchMode::NewProcess
            && call.case.to_string() != karel_oracle::create_minimal_case().to_string()
    };
    let finding =
        search.find_failure(Some(Family::Tiny), |call| call.fail_if(is_failing(call), Execution::from_stdout("")));
    assert_eq!(finding.unwrap().kind, FindingKind::Verdict(Verdict::MalformedOutput));
    assert_eq!(search.count_events(Event::ForkServerDisabled), 1);
}

#[test]
fn a_failure_that_a_fork_server_shows_only_once_is_not_the_solutions() {
    let script = |call: &Call| call.fail_if(call.has_branch() && call.number == 0, Execution::from_exit_kind(ABORT));
    assert_eq!(ScriptedSearch::default().find_failure(None, script), None);
}

#[test]
fn shrinking_stops_at_its_timeout() {
    let search = ScriptedSearch::default();
    let finding = search.find_failure(None, |call| {
        *search.elapsed.lock().unwrap() += karel_runner::Timeouts::SHRINK / 2;
        call.fail_if(call.has_branch(), Execution::from_exit_kind(ABORT))
    });
    assert!(finding.is_some_and(|it| it.notes.contains(&Note::ShrinkingStopped) && it.input.to_string() != BRANCH));
}

#[test]
fn an_interruption_keeps_a_confirmed_failure_and_drops_a_suspicion() {
    let search = ScriptedSearch { interrupting_event: Some(Event::Shrinking), ..ScriptedSearch::default() };
    let finding =
        search.find_failure(None, |call| call.fail_if(call.has_branch(), Execution::from_exit_kind(ABORT))).unwrap();
    assert_finding(&finding, Verdict::Crash, INPUT);
    assert!(finding.notes.contains(&Note::ShrinkingStopped));

    let search = ScriptedSearch {
        interrupting_event: Some(Event::Hanging { input: ENDLESS.to_owned() }),
        ..ScriptedSearch::default()
    };
    let summary = search.run(None, |call| call.fail_if(is_endless(call), create_hang())).unwrap();
    assert_eq!((summary.findings.len(), summary.completion), (0, Completion::Interrupted));
}

#[test]
fn an_error_while_shrinking_is_no_pass_and_loses_nothing() {
    let search = ScriptedSearch::default();
    let script = |call: &Call| match call.case.runs.len() {
        1 if call.has_branch() => Err(io::Error::other("no more processes")),
        _ => call.fail_if(call.has_branch(), Execution::from_exit_kind(ABORT)),
    };
    let finding = search.find_failure(None, script).unwrap();
    assert_finding(&finding, Verdict::Crash, INPUT);
    assert_eq!(search.count_events(Event::ShrinkingFailed), 1);
    assert!(ScriptedSearch::default().run(None, |_| Err(io::Error::other("nothing runs"))).is_err());
}

#[test]
fn a_finding_keeps_the_case_and_the_recipe_that_it_came_from() {
    let script = |call: &Call| call.fail_if(call.has_branch(), Execution::from_exit_kind(ABORT));
    let finding = ScriptedSearch::default().find_failure(Some(Family::Small), script).unwrap();
    assert_eq!(finding.recipe.unwrap().generate_case(), finding.original);
    assert_ne!(finding.input, finding.original);
    assert!(finding.replay.to_command_line("saved.in".as_ref()).contains("explain"));
}

#[test]
fn a_report_of_the_sanitizers_is_outranked_by_a_failure_that_its_shrunk_input_shows() {
    let report =
        Execution { stderr: "a.cpp:1:1: runtime error: overflow\n".to_owned(), ..Execution::from_exit_kind(ABORT) };
    let found = |plain_fails: bool| {
        ScriptedSearch { has_sanitizers: true, ..ScriptedSearch::default() }.find_failure(None, |call| {
            match call.instrumentation {
                Instrumentation::Sanitizers => call.fail_if(call.has_branch(), report.clone()),
                _ => call.fail_if(plain_fails && call.case.to_string() == BRANCH, Execution::from_exit_kind(SEGFAULT)),
            }
        })
    };
    let [hidden, visible] = [false, true].map(|plain_fails| found(plain_fails).unwrap());
    assert_finding(&hidden, Verdict::UndefinedBehaviour, BRANCH);
    assert!(matches!(hidden.notes[0], Note::Diagnostic { .. }), "how the sanitized build ended says nothing");
    assert_finding(&visible, Verdict::Crash, BRANCH);
    assert_eq!(visible.original.to_string(), INPUT);
}

#[test]
fn an_error_while_confirming_keeps_a_failure_but_no_suspicion() {
    // Execution 0 is in the fork server, and execution 1 is a new process.
    let fail_once = |number: u64| {
        ScriptedSearch::default().run(None, |call| match call.has_branch() && call.number > number {
            true => Err(io::Error::other("no more processes")),
            false => call.fail_if(call.has_branch() && call.number == number, Execution::from_exit_kind(ABORT)),
        })
    };
    assert_finding(&fail_once(1).unwrap().findings.remove(0).details.unwrap(), Verdict::Crash, INPUT);
    assert!(fail_once(0).is_err());
}

#[test]
fn a_failure_is_flaky_if_it_was_as_found_but_a_crash_may_come_and_go_at_its_edge() {
    let flaky_where = |is_shrunk: bool, failure: Execution| {
        let finding = find_failure(|call| {
            let is_deterministic =
                (call.case.to_string() == INPUT) == is_shrunk || call.launch_mode == LaunchMode::ForkServer;
            call.fail_if(call.has_branch() && (is_deterministic || call.number % 2 == 0), failure.clone())
        });
        (finding.kind, finding.notes.iter().any(|note| matches!(note, Note::Flaky { .. })))
    };
    let [crash, flaky] = [Verdict::Crash, Verdict::Nondeterministic].map(FindingKind::Verdict);
    assert_eq!(flaky_where(false, Execution::from_exit_kind(ABORT)), (flaky.clone(), false));
    assert_eq!(flaky_where(true, Execution::from_exit_kind(ABORT)), (crash, true));
    assert_eq!(flaky_where(true, Execution::from_stdout("nonsense")), (flaky, true));
}

#[test]
fn a_quick_failure_is_repeated_several_times_and_an_expensive_one_once() {
    let new_process_count = |milliseconds: u64| {
        let runs = AtomicU64::new(0);
        find_failure(|call| {
            let is_given = call.case.to_string() == INPUT;
            runs.fetch_add((is_given && call.launch_mode == LaunchMode::NewProcess).into(), Relaxed);
            let time = Duration::from_millis(if call.launch_mode == LaunchMode::NewProcess { milliseconds } else { 0 });
            call.fail_if(is_given, with_time(time, Execution::from_stdout("nonsense")))
        });
        runs.into_inner()
    };
    assert!(new_process_count(0) >= 6);
    assert_eq!(new_process_count(2000), 1);
}

#[test]
fn after_an_interruption_only_a_short_execution_is_finished() {
    let is_confirmed = |milliseconds: u64| {
        let (search, runs) = (ScriptedSearch::default(), AtomicU64::new(0));
        let finding = search.find_failure(None, |call| {
            let confirms = call.launch_mode == LaunchMode::NewProcess && call.case.to_string() == INPUT;
            search.is_interrupted.fetch_or(confirms, Relaxed);
            runs.fetch_add(confirms.into(), Relaxed);
            let crash = Execution {
                stderr: if confirms { "confirmed" } else { "seen" }.into(),
                ..Execution::from_exit_kind(ABORT)
            };
            call.fail_if(
                call.has_branch(),
                with_time(Duration::from_millis(if confirms { milliseconds } else { 0 }), crash),
            )
        });
        assert_eq!(runs.into_inner(), 1);
        assert_eq!(
            search.count_events(Event::UnconfirmedInputKept { input: INPUT.to_owned() }),
            usize::from(finding.is_none())
        );
        finding.is_some_and(|finding| finding.stderr == "confirmed")
    };
    assert_eq!([400, 1500].map(is_confirmed), [true, false]);
}
