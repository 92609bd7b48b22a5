//! A submission that has been built.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use karel_model::{ProgressEvent, SourceLocation, Test};
use tempfile::TempDir;

use crate::command_line::CommandLine;
use crate::coverage::Site;
use crate::error::RunnerError;
use crate::executor::{ExecutionResult, Executor, Function, InProcess, Instrumentation, LaunchMode};
use crate::host::Host;
use crate::monitor::{Deadline, Monitor};
use crate::os;
use crate::sandbox::{Access, list_readable_paths};
use crate::submission::{Content, Source, Submission};
use crate::timeouts::Timeouts;
use crate::toolchain::{Build, BuildInfo, BuildJob};
use crate::watch::{Control, Supervisor};
use crate::workspace::create_temporary_directory;

/// A submission with its builds. An [`Executor`] executes it.
pub struct Solution {
    /// What it was built from.
    pub submission: Submission,
    /// The conditions that it runs under.
    pub host: Arc<Host>,
    pub(crate) program: Program,
    timeouts: OnceLock<Timeouts>,
    is_fork_server_trusted: AtomicBool,
}

/// How [`Solution::build_variant`] compiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariantProfile {
    /// For speed of compiling.
    Unoptimized,
    /// The same, with the sanitizers, whose reports are then crashes.
    Sanitized,
    /// As a judge would.
    Optimized,
}

pub(crate) enum Program {
    External(Box<Builds>),
    InProcess(Box<dyn InProcess>),
}

/// The instrumented builds are made only when they are needed.
pub(crate) struct Builds {
    /// Holds the copy of the submission, and a directory for each build.
    directory: TempDir,
    /// The copy of a source's main file.
    pub main_copy: PathBuf,
    plain: Build,
    coverage: LazyBuild,
    sanitizers: LazyBuild,
}

#[derive(Default)]
struct LazyBuild {
    /// `None` inside if the toolchain cannot make it.
    result: OnceLock<Option<Build>>,
    lock: Mutex<()>,
}

impl Solution {
    /// Builds `submission` as a judge would, and tells `monitor` with which toolchain.
    pub fn build(submission: Submission, host: Arc<Host>, monitor: &dyn Monitor) -> Result<Self, RunnerError> {
        let directory = create_temporary_directory("karel-build-")?;
        let (mut main_copy, name) = (PathBuf::new(), &submission.name);
        let plain = match &submission.content {
            Content::Source(source) => {
                let (slow_deadline, is_reported) =
                    (Deadline::after(Timeouts::SLOW_BUILD, monitor), AtomicBool::new(false));
                let supervisor = |_| {
                    if slow_deadline.is_expired() && !is_reported.swap(true, Relaxed) {
                        monitor.notify(ProgressEvent::StillCompiling(&source.main_file().path));
                    }
                    Control::cancel_if(monitor.is_interrupted())
                };
                main_copy = source.write_copy(&directory.path().join("source"))?;
                let job =
                    BuildJob::new(source, &main_copy, directory.path(), Instrumentation::Plain, &host, &supervisor)?;
                job.run()?
            }
            Content::Executable(file) => {
                let path = directory.path().join(file.path.file_name().unwrap_or_default());
                os::write_executable(&path, &file.bytes)?;
                let mut readable = list_readable_paths(&[], &[], &host.protected_paths);
                readable.push(directory.path().to_owned());
                Build::new(CommandLine::new([path]), Access::Submission { readable })
            }
            Content::Command { command, mirror, .. } => {
                Build::new(command.clone(), Access::Command { mirror: mirror.clone() })
            }
            Content::InProcess => return Err(RunnerError::UnknownKind(name.into())),
        };
        if let Some(toolchain) = &plain.info.toolchain {
            monitor.notify(ProgressEvent::Toolchain { subject: name, toolchain, fallback: plain.info.fallback });
        }
        Ok(Self::new(submission, host, Builds::new(directory, main_copy, plain).into()))
    }

    /// A Rust function from the text of an input to the text of its output. A panic is a crash.
    pub fn from_function(
        name: &str,
        function: impl Fn(&str) -> String + Send + Sync + 'static,
        host: Arc<Host>,
    ) -> Self {
        Self::from_in_process(name, Function::new(function), host)
    }

    /// Any other code that runs in our own process, such as a test's simulation of a solution.
    pub fn from_in_process(name: &str, program: impl InProcess + 'static, host: Arc<Host>) -> Self {
        let submission = Submission { name: name.to_owned(), arguments: Vec::new(), content: Content::InProcess };
        Self::new(submission, host, Program::InProcess(Box::new(program)))
    }

    fn new(submission: Submission, host: Arc<Host>, program: Program) -> Self {
        Self { submission, host, program, timeouts: OnceLock::new(), is_fork_server_trusted: true.into() }
    }

    /// Builds a copy of the source whose files have the given `texts`, in order. That one build counts as the
    /// copy's plain one, whatever its `profile`. It can read [`Solution::directory`].
    pub fn build_variant(
        &self,
        texts: &[String],
        profile: VariantProfile,
        supervisor: Supervisor,
    ) -> Result<Self, RunnerError> {
        let (Some(original), Program::External(builds)) = (self.source(), &self.program) else {
            return Err(RunnerError::UnknownKind(self.name().into()));
        };
        if !self.host.sandbox.allows_unreviewed_code() {
            return Err(RunnerError::SandboxUnavailable);
        }
        let mut source = original.clone();
        source.files.iter_mut().zip(texts).for_each(|(file, text)| file.bytes = text.as_str().into());
        let instrumentation =
            if profile == VariantProfile::Sanitized { Instrumentation::Sanitizers } else { Instrumentation::Plain };
        let directory = tempfile::tempdir_in(&builds.directory)?;
        let main_copy = source.write_copy(&directory.path().join("source"))?;
        let job = BuildJob::new(&source, &main_copy, directory.path(), instrumentation, &self.host, supervisor)?;
        let plain = BuildJob {
            plain: Some(&builds.plain),
            is_variant: profile != VariantProfile::Optimized,
            readable_directory: builds.directory.path(),
            ..job
        }
        .run()?;
        let submission = Submission { content: Content::Source(source), ..self.submission.clone() };
        let variant = Self::new(submission, self.host.clone(), Builds::new(directory, main_copy, plain).into());
        variant.timeouts.get_or_init(|| self.timeouts());
        Ok(variant)
    }

    /// Makes a build, unless that has been done. Returns whether the solution has one with `instrumentation`.
    pub fn prepare_build(&self, instrumentation: Instrumentation, supervisor: Supervisor) -> Result<bool, RunnerError> {
        let builds = match &self.program {
            Program::External(builds) => builds,
            Program::InProcess(program) => return Ok(program.has_build(instrumentation)),
        };
        if let (Some(source), Some(lazy)) = (self.source(), builds.get_lazy_build(instrumentation))
            && source.language().instrumentations.contains(&instrumentation)
            && (os::HAS_FORK_SERVER || instrumentation != Instrumentation::Coverage)
        {
            let _building = lazy.lock.lock();
            if lazy.result.get().is_none() {
                let job = BuildJob::new(
                    source,
                    &builds.main_copy,
                    builds.directory.path(),
                    instrumentation,
                    &self.host,
                    supervisor,
                )?;
                let build = match (BuildJob { plain: Some(&builds.plain), ..job }).run() {
                    // The source compiles, so it is the instrumentation that this compiler lacks.
                    Err(RunnerError::Compile { .. }) => None,
                    build => Some(build?),
                };
                let is_usable = |build: &Build| {
                    instrumentation != Instrumentation::Coverage || (build.server.is_some() && !build.sites.is_empty())
                };
                lazy.result.get_or_init(|| build.filter(is_usable));
            }
        }
        Ok(builds.get_build(instrumentation).is_some())
    }

    /// Measures the start-up time on `minimal_test`, and returns the last result. The test is executed
    /// twice, so that a cold cache slows neither the search nor the measurement.
    pub fn calibrate(&self, minimal_test: &Test, monitor: &dyn Monitor) -> Result<ExecutionResult, RunnerError> {
        let mut executor = Executor::new(self, Instrumentation::Plain, monitor);
        let has_exited = |result: &ExecutionResult| result.execution.exit_kind.is_voluntary_or_signal();
        let mut result = executor.execute_within(minimal_test, LaunchMode::NewProcess, Timeouts::CALIBRATION)?;
        if has_exited(&result) {
            let second = executor.execute_within(minimal_test, LaunchMode::NewProcess, Timeouts::CALIBRATION)?;
            result = if has_exited(&second) { second } else { result };
            self.timeouts.get_or_init(|| Timeouts { startup_time: result.execution.time });
        }
        Ok(result)
    }

    /// The timeouts that follow from [`Solution::calibrate`].
    pub fn timeouts(&self) -> Timeouts {
        self.timeouts.get().copied().unwrap_or_default()
    }

    /// Whether its fork server has started, and has never been seen to differ from a new process.
    pub fn is_fork_server_trusted(&self) -> bool {
        self.is_fork_server_trusted.load(Relaxed)
    }

    /// Makes every later execution use a new process. `event` says why, and is reported only the first time.
    pub fn disable_fork_server(&self, event: ProgressEvent, monitor: &dyn Monitor) {
        if self.is_fork_server_trusted.swap(false, Relaxed) {
            monitor.notify(event);
        }
    }

    /// The file or the command, as the user gave it.
    pub fn name(&self) -> &str {
        &self.submission.name
    }

    /// The source, if it was given as one.
    pub fn source(&self) -> Option<&Source> {
        self.submission.source()
    }

    /// What its toolchain reported.
    pub fn build_info(&self) -> &BuildInfo {
        static EMPTY: OnceLock<BuildInfo> = OnceLock::new();
        self.get_build(Instrumentation::Plain)
            .map_or_else(|| EMPTY.get_or_init(BuildInfo::default), |build| &build.info)
    }

    /// The sites of the prepared coverage build, in the order that a trace numbers them.
    pub fn sites(&self) -> &[Site] {
        self.get_build(Instrumentation::Coverage).map_or(&[], |build| &build.sites)
    }

    /// A directory of ours that the solution and its variants can read.
    pub fn directory(&self) -> Option<&Path> {
        self.get_builds().map(|builds| builds.directory.path())
    }

    /// A `location` that a tool names, as the user would name it, if it is in the solution's own files.
    pub fn find_own_location(&self, location: &SourceLocation) -> Option<SourceLocation> {
        self.source()?.find_own_location(location, self.build_info().compiled_file_name.as_deref())
    }

    pub(crate) fn get_builds(&self) -> Option<&Builds> {
        match &self.program {
            Program::External(builds) => Some(builds),
            Program::InProcess(_) => None,
        }
    }

    pub(crate) fn get_build(&self, instrumentation: Instrumentation) -> Option<&Build> {
        self.get_builds()?.get_build(instrumentation)
    }
}

impl Builds {
    fn new(directory: TempDir, main_copy: PathBuf, plain: Build) -> Self {
        Self { directory, main_copy, plain, coverage: LazyBuild::default(), sanitizers: LazyBuild::default() }
    }

    fn get_lazy_build(&self, instrumentation: Instrumentation) -> Option<&LazyBuild> {
        match instrumentation {
            Instrumentation::Plain => None,
            Instrumentation::Coverage => Some(&self.coverage),
            Instrumentation::Sanitizers => Some(&self.sanitizers),
        }
    }

    fn get_build(&self, instrumentation: Instrumentation) -> Option<&Build> {
        self.get_lazy_build(instrumentation).map_or(Some(&self.plain), |lazy| lazy.result.get()?.as_ref())
    }
}

impl From<Builds> for Program {
    fn from(builds: Builds) -> Self {
        Self::External(Box::new(builds))
    }
}
