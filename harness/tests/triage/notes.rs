//! What a finding says of how the solution failed.

use super::*;

#[test]
fn extra_output_is_counted_in_lines_wherever_the_answers_stand() {
    for (separator, extra, expected) in [(" ", "\nx\n\ny\nz", 3), (" ", " x\ny", 2), ("\n", "\nx y z w", 1)] {
        let respaced = |call: &Call| call.solve().stdout.split_whitespace().collect::<Vec<_>>().join(separator);
        let finding =
            find_failure(|call| call.fail_if(call.case.runs.len() > 1, Execution::from_stdout(respaced(call) + extra)));
        assert!(
            matches!(finding.notes[0], Note::ExtraOutput { line_count: lines, .. } if lines == expected),
            "{extra:?}"
        );
    }
}

#[test]
fn a_debugging_line_is_quoted_as_it_was_printed() {
    let finding =
        find_failure(|call| call.fail_if(true, Execution::from_stdout(format!("at 0\n{}", call.solve().stdout))));
    assert_eq!(finding.notes[0], Note::UnexpectedLine("at 0".to_owned()));
    assert_eq!(finding.stdout, "at 0\n1 1 n\n");
    let finding = find_failure(|call| call.fail_if(true, Execution::from_stdout("at 0\n9 9 n\n")));
    assert!(!finding.notes.iter().any(|note| matches!(note, Note::UnexpectedLine(_))));
}

#[test]
fn a_larger_stack_is_mentioned_where_it_passes_or_the_stack_overflowed() {
    let find_result = |failure: Execution, passes: bool| {
        let finding = find_failure(|call| {
            call.fail_if(call.has_branch() && !(passes && call.limits.stack_mib.is_some()), failure.clone())
        });
        finding
            .notes
            .iter()
            .find_map(|note| if let Note::LargerStack { passes, .. } = note { Some(*passes) } else { None })
    };
    let overflow =
        Execution { stderr: "java.lang.StackOverflowError".to_owned(), ..Execution::from_exit_kind(ExitKind::Exit(1)) };
    assert_eq!(
        [true, false].map(|passes| find_result(Execution::from_exit_kind(SEGFAULT), passes)),
        [Some(true), None]
    );
    assert_eq!([true, false].map(|passes| find_result(overflow.clone(), passes)), [Some(true), Some(false)]);
    assert_eq!(find_result(Execution::from_exit_kind(ABORT), true), None);
}

#[test]
fn a_crash_is_blamed_on_the_run_that_it_needs() {
    let finding = find_failure(|call| call.fail_if(call.case.runs.len() > 1, Execution::from_exit_kind(ABORT)));
    assert_eq!((finding.input.runs.len(), finding.run), (2, Some(1)));
}

#[test]
fn a_plain_crash_has_its_exit_kind_and_no_other_note() {
    let finding = find_failure(|call| call.fail_if(call.has_branch(), Execution::from_exit_kind(ABORT)));
    assert_eq!(finding.notes[0], Note::Terminated { exit_kind: ABORT, limits: Limits::default() });
    assert!(matches!(finding.notes[1..], [Note::ContestBounds(_), ..]), "{:?}", finding.notes);
}

#[test]
fn a_failure_in_one_execution_of_a_few_is_not_called_unreproduced() {
    let new_process_count = AtomicU64::new(0);
    let finding = find_failure(|call| {
        let is_given = call.case.to_string() == INPUT;
        let is_due =
            call.launch_mode == LaunchMode::ForkServer || new_process_count.fetch_add(is_given.into(), Relaxed) == 0;
        call.fail_if(is_given && is_due, Execution::from_exit_kind(ABORT))
    });
    assert!(matches!(finding.notes[0], Note::Flaky { failure_count: 1, .. }), "{:?}", finding.notes);
}

#[test]
fn no_run_is_blamed_if_the_earlier_ones_fail_too() {
    let finding = find_failure(|call| {
        call.fail_if(
            call.has_branch() || call.case.runs.len() == 1 && call.number > 0,
            Execution::from_exit_kind(if call.case.runs.len() > 1 { ABORT } else { SEGFAULT }),
        )
    });
    assert_eq!((finding.input.runs.len(), finding.run), (2, None));
    assert!(finding.notes.contains(&Note::RunUnknown));
}

#[test]
fn a_file_is_named_only_where_nothing_was_printed() {
    let is_named = |output: &str, files: &[&str]| {
        let created_files = files.iter().map(|&name| name.to_owned()).collect();
        let execution = Execution { created_files, ..Execution::from_stdout(output) };
        let finding = find_failure(|call| call.fail_if(call.has_branch(), execution.clone()));
        finding.notes.iter().any(|note| matches!(note, Note::CreatedFiles(_)))
    };
    assert_eq!([is_named("", &["out"]), is_named("", &[]), is_named("inf", &["out"])], [true, false, false]);
}

#[test]
fn the_larger_stack_is_half_the_memory_or_twice_the_stack_and_fits_in_memory() {
    for (stack_mib, larger, memory) in [(None, 1024, 2048), (Some(1500), 3000, 3000)] {
        let search = ScriptedSearch { limits: Limits { stack_mib, ..Limits::default() }, ..ScriptedSearch::default() };
        let has_larger_stack = |call: &Call| (call.limits.stack_mib, call.limits.memory_mib) == (Some(larger), memory);
        let finding = search.find_failure(None, |call| {
            call.fail_if(call.has_branch() && !has_larger_stack(call), Execution::from_exit_kind(SEGFAULT))
        });
        assert!(finding.unwrap().notes.contains(&Note::LargerStack { mib: larger, passes: true }));
    }
}
