//! Executing commands under limits. These tests need only a shell.
#![cfg(unix)]

mod common;

use std::fs;
use std::path::Path;
use std::time::Duration;

use common::{
    build_command, build_file, build_source, create_executor, create_limits, create_test, execute, execute_on,
    get_verdict,
};
use karel_model::{ExitKind, Limits, Signal, Verdict};
use karel_runner::{Control, HAS_FORK_SERVER, LaunchMode, RunnerError, Sandbox, Solution};

fn build_script(text: &str) -> Solution {
    build_command(&["sh", "-c", text], Sandbox::detect())
}

/// The Linux backend waits for all that it kills. The portable one leaves that to the system.
fn is_gone(pid: &str) -> bool {
    if HAS_FORK_SERVER {
        return !Path::new("/proc").join(pid).exists();
    }
    let state = || std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    (0..500).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        matches!(state().trim_ascii().first(), None | Some(b'Z'))
    })
}

#[test]
fn each_execution_gets_its_own_input_and_output() {
    let cat = build_command(&["cat"], Sandbox::detect());
    let mut executor = create_executor(&cat, Limits::default());
    for input in ["a long first input\n", "short\n"] {
        assert_eq!(execute_on(&mut executor, input, LaunchMode::NewProcess).execution.stdout, input);
    }
}

#[test]
fn a_busy_loop_and_a_sleep_are_both_stopped() {
    assert_eq!(execute(&build_script("while :; do :; done"), create_limits(0.1, 64)).exit_kind, ExitKind::CpuTimeout);
    assert_eq!(
        execute(&build_script("(while :; do :; done) & wait"), create_limits(0.1, 64)).exit_kind,
        ExitKind::CpuTimeout
    );
    assert_eq!(execute(&build_script("sleep 1000"), create_limits(0.1, 64)).exit_kind, ExitKind::IdleTimeout);
}

#[test]
fn memory_is_limited() {
    assert_eq!(
        get_verdict(&build_script("x=a; while :; do x=$x$x; done"), create_limits(20.0, 32)),
        Some(Verdict::MemoryLimit)
    );
}

#[test]
fn our_own_memory_is_not_charged_to_a_solution() {
    let allocation = std::hint::black_box(vec![1u8; 100 << 20]);
    assert_eq!(get_verdict(&build_script("echo 1 1 n"), create_limits(10.0, 16)), None);
    drop(allocation);
}

#[test]
fn much_output_is_no_timeout_and_endless_output_is_stopped() {
    let padded = "yes '' | head -c 300000; yes debug | head -c 30000000 >&2; echo 1 1 n";
    assert_eq!(get_verdict(&build_script(padded), create_limits(10.0, 64)), None);
    assert_eq!(get_verdict(&build_script("yes"), create_limits(10.0, 64)), Some(Verdict::OutputLimit));
}

#[test]
fn output_that_is_not_utf8_is_malformed() {
    assert_eq!(
        get_verdict(&build_script(r"printf '\377\376 1 n'"), create_limits(10.0, 64)),
        Some(Verdict::MalformedOutput)
    );
}

#[test]
fn a_crash_has_its_signal_or_status_and_the_end_of_its_stderr() {
    let execution = execute(
        &build_script("echo 1 1 n; yes | head -c 99999 >&2; echo last line >&2; kill -SEGV $$"),
        create_limits(10.0, 64),
    );
    assert_eq!(execution.exit_kind, ExitKind::Signal(Signal::SEGMENTATION_FAULT));
    assert!(execution.stderr.ends_with("last line\n") && execution.stderr.len() > 99_999);
    assert_eq!(get_verdict(&build_script("echo 1 1 n; exit 3"), create_limits(10.0, 64)), Some(Verdict::Crash));
}

#[test]
#[cfg(target_os = "linux")]
fn the_stack_limit_is_the_one_asked_for() {
    assert_eq!(
        execute(&build_script("ulimit -s"), Limits { stack_mib: Some(3), ..Limits::default() }).stdout,
        "3072\n"
    );
}

#[test]
fn nothing_outlives_an_execution() {
    let directory = tempfile::tempdir().unwrap();
    let record = directory.path().join("pids");
    // Only the Linux backend follows a process that leaves its group.
    let escape = if HAS_FORK_SERVER { "setsid" } else { "" };
    let spawn =
        format!("sleep 1000 & echo $! >{0}; ({escape} sh -c 'echo $$ >>{0}; exec sleep 1000' &); ", record.display());
    let wait_for_both = format!("until [ $(wc -l <{}) = 2 ]; do sleep 0.01; done; ", record.display());
    let both_started = || fs::read_to_string(&record).is_ok_and(|pids| pids.lines().count() == 2);
    for (ending, seconds, cancels) in
        [("echo 1 1 n", 60.0, false), ("sleep 1000", 1.0, false), ("sleep 1000", 60.0, true)]
    {
        let solution = build_command(&["sh", "-c", &format!("{spawn}{wait_for_both}{ending}")], Sandbox::Disabled);
        let supervisor = |_| Control::cancel_if(cancels && both_started());
        let result = create_executor(&solution, create_limits(seconds, 64)).execute(
            &create_test(""),
            LaunchMode::NewProcess,
            &supervisor,
        );
        assert_eq!(matches!(result, Err(RunnerError::Cancelled)), cancels);
        assert!(both_started());
        for pid in fs::read_to_string(&record).unwrap().lines() {
            assert!(is_gone(pid), "{pid} outlived `{ending}`");
        }
        fs::remove_file(&record).unwrap();
    }
}

#[test]
#[cfg_attr(any(feature = "portable", target_os = "macos"), ignore = "the portable backend takes a long wait for sleep")]
fn waiting_for_a_busy_machine_is_not_charged() {
    // Each needs a small part of its limit, but together they keep each other waiting for longer than that.
    let thread_count = 24 * std::thread::available_parallelism().unwrap().get();
    let solution = build_script("i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done; echo 1 1 n");
    let cpu_seconds = execute(&solution, Limits::default()).time.as_secs_f64();
    std::thread::scope(|scope| {
        for _ in 0..thread_count.min(200) {
            scope.spawn(|| assert_eq!(get_verdict(&solution, create_limits(8.0 * cpu_seconds + 0.05, 64)), None));
        }
    });
}

#[test]
fn what_cannot_be_started_is_an_error_and_no_verdict() {
    let missing = build_command(&["no-such-program-anywhere"], Sandbox::detect());
    let result = create_executor(&missing, Limits::default()).execute_within(
        &create_test(""),
        LaunchMode::NewProcess,
        Duration::MAX,
    );
    assert!(matches!(result, Err(RunnerError::Start { .. })));
    assert!(matches!(build_source("notes.txt", "hello"), Err(RunnerError::UnknownKind(_))));
    assert!(matches!(build_file("no-such-file.cpp".as_ref(), Sandbox::detect()), Err(RunnerError::Unreadable { .. })));
}

#[test]
fn a_supervisor_can_cut_an_execution_off() {
    let supervisor = |elapsed| if elapsed > Duration::from_millis(30) { Control::CutOff } else { Control::Continue };
    let solution = build_script("sleep 1000");
    let result = create_executor(&solution, create_limits(500.0, 64))
        .execute(&create_test(""), LaunchMode::NewProcess, &supervisor)
        .unwrap();
    assert_eq!((result.execution.exit_kind, result.is_cut_off), (ExitKind::IdleTimeout, true));
}

#[test]
#[cfg(target_os = "linux")]
fn no_signal_is_blocked_or_ignored_in_a_solution() {
    let status = build_command(&["grep", "^Sig[BI]", "/proc/self/status"], Sandbox::detect());
    let masks = execute(&status, Limits::default()).stdout;
    // The C library keeps two of the real-time signals for itself.
    assert!(masks.lines().count() == 2 && masks.lines().all(|line| line.ends_with("0000000")), "{masks}");
}
