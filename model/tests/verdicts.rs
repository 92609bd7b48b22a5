//! Verdicts, symptoms and diagnostics.

use std::time::Duration;

use karel_language::{Answer, Heading, Pose};
use karel_model::{
    Diagnostic, DiagnosticKind, Execution, ExitKind, FailureSignature, Limits, Signal, Verdict, compare_output,
    judge_execution, judge_output,
};

const RIGHT: Answer = Answer::Halts(Pose { row: 0, column: 0, heading: Heading::North });
const ABORT: ExitKind = ExitKind::Signal(Signal(6));

const PYTHON: &str = "Traceback (most recent call last):\n  File \"/a/s.py\", line 9, in <module>\n    go()\n  \
                      File \"/a/s.py\", line 4, in go\n    [][0]\n    ~~^^^\nIndexError: list index out of range\n";
const ADDRESS: &str = "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x60 at pc 0x40\nWRITE of size 4\n    \
                       #0 0x40 in go /a/s.cpp:12\n    #1 0x41 in main /a/s.cpp:30\n";
const ASSERTION: &str = "s: /a/s.cpp:7: int go(int): Assertion `i < 6' failed.\n";

fn dying(end: ExitKind, errors: &str) -> Execution {
    Execution { stderr: errors.to_owned(), ..Execution::from_exit_kind(end) }
}

#[test]
fn output_is_compared_by_tokens() {
    let expected = [RIGHT, Answer::Inf];
    for right in ["1 1 n\ninf\n", "1 1 n\r\ninf\r\n", "1 1 N INF", "\n 1\n1\tn\x0b\n\ninf \n\n"] {
        assert_eq!(judge_output(right, &expected), None, "{right:?}");
    }
    let wrong = [
        ("1 1 e inf", Verdict::WrongPose, Some(0)),
        ("0 -1 n inf", Verdict::WrongPose, Some(0)),
        ("inf inf", Verdict::FalseInf, Some(0)),
        ("1 1 n 1 1 n", Verdict::MissedInf, Some(1)),
        ("01 1 n inf", Verdict::MalformedOutput, Some(0)),
        ("1 1 inf", Verdict::MalformedOutput, Some(0)),
        ("1 1 north inf", Verdict::MalformedOutput, Some(0)),
        ("1 1 n", Verdict::MalformedOutput, Some(1)),
        ("1 1 n inf inf", Verdict::MalformedOutput, None),
    ];
    for (output, verdict, run) in wrong {
        assert_eq!(
            judge_output(output, &expected).map(|failure| (failure.verdict, failure.run)),
            Some((verdict, run)),
            "{output}"
        );
    }
}

#[test]
fn every_wrong_place_is_listed_and_no_right_one() {
    let places =
        |output| compare_output(output, &[RIGHT, Answer::Inf, RIGHT]).map(|(index, _)| index).collect::<Vec<_>>();
    assert_eq!(places("1 1 n inf 1 1 n"), [0; 0]);
    assert_eq!(places("1 1 s inf 1 2 n done"), [0, 2, 3]);
    assert_eq!(places("1 1 n"), [1, 2]);
}

#[test]
fn each_ending_has_its_verdict() {
    let endings = [
        (ExitKind::Exit(3), "", Verdict::Crash),
        (ABORT, ASSERTION, Verdict::Crash),
        (ABORT, "terminate called after throwing an instance of 'std::bad_alloc'\n", Verdict::MemoryLimit),
        (ExitKind::Exit(1), "I shall now mention MemoryError\n", Verdict::Crash),
        (ExitKind::StackOverflow, "", Verdict::Crash),
        (ExitKind::CpuTimeout, PYTHON, Verdict::TimeLimit),
        (ExitKind::IdleTimeout, "", Verdict::TimeLimit),
        (ExitKind::OutOfMemory, "", Verdict::MemoryLimit),
        (ExitKind::OutputLimit, "", Verdict::OutputLimit),
        (ExitKind::Exit(0), "debugging\n", Verdict::MalformedOutput),
        (ExitKind::Exit(0), PYTHON, Verdict::Crash),
    ];
    for (end, errors, verdict) in endings {
        assert_eq!(judge_execution(&dying(end, errors), &[RIGHT]).unwrap().verdict, verdict, "{end:?} with {errors:?}");
    }
}

#[test]
fn an_exception_matters_only_where_the_output_is_cut_short() {
    let verdict = |output: &str| {
        judge_execution(&Execution { stdout: output.to_owned(), ..dying(ExitKind::Exit(0), PYTHON) }, &[RIGHT])
            .map(|it| it.verdict)
    };
    assert_eq!((verdict("1 1 n"), verdict("inf")), (None, Some(Verdict::FalseInf)));
}

#[test]
fn each_runtimes_report_has_its_headline_and_innermost_line() {
    use DiagnosticKind::{Exception, RecursionLimit, StackOverflow, UndefinedBehaviour};
    let reports = [
        (PYTHON, Exception, "IndexError: list index out of range", 4),
        (ADDRESS, UndefinedBehaviour, "AddressSanitizer: heap-buffer-overflow", 12),
        (ASSERTION, Exception, "Assertion `i < 6' failed", 7),
        (
            "/a/s.cpp:5:9: runtime error: signed integer overflow\n",
            UndefinedBehaviour,
            "runtime error: signed integer overflow",
            5,
        ),
        (
            "Exception in thread \"t\" java.lang.StackOverflowError\n\tat Main.go(Main.java:8)\n",
            StackOverflow,
            "java.lang.StackOverflowError",
            8,
        ),
        (
            "Exception in thread \"main\" java.lang.Error: no\r\n\tat Main.go(Main.java:3)\r\n",
            Exception,
            "java.lang.Error: no",
            3,
        ),
        (
            "Assertion failed: (i < 6), function main, file a.c, line 7.\na.c:7",
            Exception,
            "Assertion failed: (i < 6)",
            7,
        ),
        (
            "libc++abi: terminating due to uncaught exception of type std::out_of_range: vector\na.cc:9",
            Exception,
            "uncaught exception of type std::out_of_range: vector",
            9,
        ),
        (&PYTHON.replace("IndexError", "RecursionError"), RecursionLimit, "RecursionError: list index out of range", 4),
        ("thread 'main' panicked at /a/s.rs:2:5:\nindex out of bounds\n", Exception, "index out of bounds", 2),
    ];
    for (report, kind, headline, line) in reports {
        let noisy = format!("{}{report}", "debug a.txt:1\n".repeat(20_000));
        let found = Diagnostic::parse(&noisy).unwrap();
        assert_eq!((found.kind, found.headline.as_str(), found.frames[0].line), (kind, headline, line));
    }
    assert_eq!(Diagnostic::parse("all is well\n"), None);
}

#[test]
fn crashes_are_the_same_only_with_the_same_signal_and_report() {
    let symptom = |end, errors: &str| FailureSignature::from_execution(&dying(end, errors), &[RIGHT]).unwrap();
    assert_ne!(symptom(ABORT, ""), symptom(ExitKind::Signal(Signal::SEGMENTATION_FAULT), ""));
    assert_ne!(symptom(ABORT, ASSERTION), symptom(ABORT, &ASSERTION.replace("i < 6", "p")));
    assert_ne!(
        symptom(ExitKind::Exit(1), PYTHON),
        symptom(ExitKind::Exit(1), &PYTHON.replace("IndexError", "KeyError"))
    );
    assert_eq!(
        symptom(ExitKind::Exit(1), PYTHON),
        symptom(ExitKind::Exit(1), &PYTHON.replace("list index", "tuple index"))
    );
    assert_eq!(symptom(ExitKind::CpuTimeout, PYTHON), symptom(ExitKind::CpuTimeout, ""));
    let wrong = |errors| {
        FailureSignature::from_execution(
            &Execution { stdout: "inf".to_owned(), ..dying(ExitKind::Exit(0), errors) },
            &[RIGHT],
        )
    };
    assert_eq!(wrong(PYTHON), wrong(""));
}

#[test]
fn under_the_sanitizers_only_a_report_of_undefined_behaviour_counts() {
    let verdict =
        |end, errors| FailureSignature::from_sanitizer_report(&dying(end, errors)).map(|symptom| symptom.verdict);
    assert_eq!(verdict(ExitKind::Exit(1), ADDRESS), Some(Verdict::UndefinedBehaviour));
    assert_eq!(verdict(ExitKind::Exit(1), "==7==ERROR: AddressSanitizer: stack-overflow on address 0x7f\n"), None);
    assert_eq!(verdict(ExitKind::Exit(1), "==7==ERROR: LeakSanitizer: detected memory leaks\n"), None);
    assert_eq!(verdict(ExitKind::OutOfMemory, ""), None);
}

#[test]
fn near_a_limit_is_over_a_third_of_the_time_or_half_of_the_memory() {
    let limits = Limits { time: Duration::from_secs(9), memory_mib: 100, stack_mib: None };
    let is_near = |end, milliseconds, mib: u64| limits.is_near(end, Duration::from_millis(milliseconds), mib << 20);
    assert_eq!([3000, 3001, 8000].map(|time| is_near(ExitKind::CpuTimeout, time, 99)), [false, true, true]);
    assert_eq!([50, 51, 99].map(|mib| is_near(ExitKind::OutOfMemory, 8000, mib)), [false, true, true]);
    assert!(!is_near(ABORT, 8000, 99));
}

#[test]
fn a_full_stack_and_pythons_limit_are_both_too_deep() {
    use DiagnosticKind::{OutOfMemory, RecursionLimit, StackOverflow};
    assert_eq!(
        [StackOverflow, RecursionLimit, OutOfMemory].map(DiagnosticKind::is_recursion_overflow),
        [true, true, false]
    );
}

#[test]
fn what_is_printed_is_judged() {
    assert_eq!(judge_execution(&Execution::from_stdout("1 1 n"), &[RIGHT]), None);
}
