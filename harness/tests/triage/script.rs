//! A search of a solution that is a closure, with a monitor that records its events.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, mpsc};
use std::time::{Duration, Instant};

use karel_generator::Family;
use karel_harness::{Error, Families, SearchOptions, Task, search_solution};
use karel_language::{Case, print_answers, read};
use karel_model::{Bounds, Execution, ExitKind, Finding, Limits, ProgressEvent, Summary, Verdict};
use karel_runner::{
    Control, Host, InProcess, Instrumentation, LaunchMode, Monitor, Quiet, Request, RunnerError, Sandbox, Solution,
    Timeouts,
};

use crate::INPUT;

/// One execution, as a script sees it.
pub struct Call {
    pub case: Case,
    pub instrumentation: Instrumentation,
    pub launch_mode: LaunchMode,
    pub limits: Limits,
    /// The earlier executions on inputs with a branch, which the minimal input lacks.
    pub number: u64,
}

impl Call {
    pub fn has_branch(&self) -> bool {
        self.case.programs().any(|(_, program)| program.text().contains('i'))
    }

    pub fn solve(&self) -> Execution {
        Execution::from_stdout(print_answers(&karel_interpreter::solve(&self.case)))
    }

    /// `failure` if `condition` holds, and otherwise the correct answers.
    pub fn fail_if(&self, condition: bool, failure: Execution) -> io::Result<Execution> {
        Ok(if condition { failure } else { self.solve() })
    }
}

/// Sends each call to the thread that runs the script, so that a script can borrow from its test.
struct ScriptedProgram {
    calls: mpsc::Sender<(Call, mpsc::Sender<io::Result<Execution>>)>,
    call_count: AtomicU64,
    has_sanitizers: bool,
}

impl InProcess for ScriptedProgram {
    fn execute(
        &self,
        Request { input, limits, instrumentation, launch_mode, supervisor }: Request,
    ) -> Result<Execution, RunnerError> {
        let mut call = Call { case: read(input).unwrap(), instrumentation, launch_mode, limits, number: 0 };
        call.number = self.call_count.fetch_add(call.has_branch().into(), Relaxed);
        let (sender, receiver) = mpsc::channel();
        self.calls.send((call, sender)).unwrap();
        let execution = receiver.recv().unwrap()?;
        for time in (1..).map(|tick| tick * Timeouts::POLL_INTERVAL).take_while(|&time| time < execution.time) {
            match supervisor(time) {
                Control::Cancel => return Err(RunnerError::Cancelled),
                Control::Continue | Control::Suspend if time <= limits.time => {}
                _ => return Ok(Execution { time, ..Execution::from_exit_kind(ExitKind::CpuTimeout) }),
            }
        }
        Ok(execution)
    }

    fn has_build(&self, instrumentation: Instrumentation) -> bool {
        instrumentation == Instrumentation::Plain
            || (instrumentation == Instrumentation::Sanitizers && self.has_sanitizers)
    }

    fn has_fork_server(&self) -> bool {
        true
    }
}

/// The events of triage, in a form that can be stored.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Shrinking,
    ShrinkingFailed,
    Hanging { input: String },
    OnlySlow,
    FalsePositive,
    ForkServerDisabled,
    UnconfirmedInputKept { input: String },
}

#[derive(Default)]
pub struct ScriptedSearch {
    /// The user interrupts the search at this event.
    pub interrupting_event: Option<Event>,
    pub has_sanitizers: bool,
    pub limits: Limits,
    pub bounds: Bounds,
    pub ignored_verdict: Option<Verdict>,
    pub is_interrupted: AtomicBool,
    /// How far the clock has moved.
    pub elapsed: Mutex<Duration>,
    pub events: Mutex<Vec<Event>>,
}

impl Monitor for ScriptedSearch {
    fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Relaxed)
    }

    fn notify(&self, event: ProgressEvent) {
        let event = match event {
            ProgressEvent::Shrinking(_) => Event::Shrinking,
            ProgressEvent::ShrinkingFailed(_) => Event::ShrinkingFailed,
            ProgressEvent::Hanging { input, .. } => Event::Hanging { input: input.to_string() },
            ProgressEvent::OnlySlow(_) => Event::OnlySlow,
            ProgressEvent::FalsePositive(_) => Event::FalsePositive,
            ProgressEvent::ForkServerDisabled => Event::ForkServerDisabled,
            ProgressEvent::UnconfirmedInputKept(path) => {
                Event::UnconfirmedInputKept { input: std::fs::read_to_string(path).unwrap() }
            }
            _ => return,
        };
        self.is_interrupted.fetch_or(self.interrupting_event.as_ref() == Some(&event), Relaxed);
        self.events.lock().unwrap().push(event);
    }

    fn now(&self) -> Instant {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        *START + *self.elapsed.lock().unwrap()
    }
}

impl ScriptedSearch {
    pub fn count_events(&self, expected: Event) -> usize {
        self.events.lock().unwrap().iter().filter(|&event| *event == expected).count()
    }

    /// Stresses `script` with `family`, or without one, shrinks [`INPUT`].
    pub fn run(
        &self,
        family: Option<Family>,
        script: impl Fn(&Call) -> io::Result<Execution> + Sync,
    ) -> Result<Summary, Error> {
        let directory = tempfile::tempdir().unwrap();
        let options = SearchOptions {
            output_directory: directory.path().to_owned(),
            jobs: 1.try_into().unwrap(),
            families: family.map_or(Families::all(), |family| Families::only([family])),
            bounds: self.bounds,
            ignored: self.ignored_verdict.into_iter().collect(),
            ..SearchOptions::new(1)
        };
        let (case, file_bytes) = (&read(INPUT.as_bytes()).unwrap(), INPUT.as_bytes());
        let task = if family.is_some() { Task::Stress } else { Task::Shrink { case, file_bytes } };
        let ((calls, receiver), script) = (mpsc::channel(), &script);
        let program = ScriptedProgram { calls, call_count: 0.into(), has_sanitizers: self.has_sanitizers };
        let host = Host::new(self.limits, Sandbox::Disabled, options.jobs, &Quiet);
        std::thread::scope(|scope| {
            scope.spawn(move || receiver.into_iter().for_each(|(call, reply)| reply.send(script(&call)).unwrap()));
            search_solution(&Solution::from_in_process("script", program, host.into()), task, &options, self)
        })
    }

    pub fn find_failure(
        &self,
        family: Option<Family>,
        script: impl Fn(&Call) -> io::Result<Execution> + Sync,
    ) -> Option<Finding> {
        self.run(family, script).unwrap().findings.pop().map(|record| record.details.unwrap())
    }
}
