//! Every path of triage, driven by a scripted solution. The clock stands still: each execution says how long it took.

mod causes;
mod confirming;
mod notes;
mod script;
mod slowness;

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use karel_generator::Family;
use karel_interpreter::solve;
use karel_language::{Answer, Case, read};
use karel_model::{
    Cause, Completion, Execution, ExitKind, Finding, FindingKind, Limits, Measure, Note, Signal, Verdict,
};
use karel_oracle::{FAULTS, Fault, count_max_steps};
use karel_runner::{Instrumentation, LaunchMode};
use script::{Call, Event, ScriptedSearch};

const INPUT: &str = "2 3 1 2\n..#\n...\nK=mlK\n2 2 s\nllmib(l)(m)\n1 2 w\nmKm\n";
const ENDLESS: &str = "1 1 1 1\n.\nA=A\n1 1 n\nA\n";
const BRANCH: &str = "1 1 0 1\n.\n1 1 n\nib()()\n";

const ABORT: ExitKind = ExitKind::Signal(Signal(6));
const SEGFAULT: ExitKind = ExitKind::Signal(Signal::SEGMENTATION_FAULT);
const FOREVER: Duration = Duration::MAX;

fn find_failure(script: impl Fn(&Call) -> io::Result<Execution> + Sync) -> Finding {
    ScriptedSearch::default().find_failure(None, script).expect("there is a finding")
}

#[track_caller]
fn assert_finding(finding: &Finding, verdict: Verdict, input: &str) {
    assert_eq!((&finding.kind, finding.input.to_string().as_str()), (&FindingKind::Verdict(verdict), input));
}

fn with_time(time: Duration, execution: Execution) -> Execution {
    Execution { time, ..execution }
}

fn create_hang() -> Execution {
    with_time(FOREVER, Execution::from_exit_kind(ExitKind::CpuTimeout))
}

fn is_endless(call: &Call) -> bool {
    solve(&call.case).contains(&Answer::Inf)
}
