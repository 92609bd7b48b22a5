//! What every toolchain is given: the build to make, and the means to run its steps in the sandbox.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use karel_model::{Execution, ExitKind, Limits, SourceLocation, ToolchainFallback};

use super::Build;
use crate::build_cache::BuildCache;
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::executor::Instrumentation;
use crate::host::Host;
use crate::os::{Process, Streams};
use crate::sandbox::{Access, Sandbox, find_program, list_readable_paths};
use crate::submission::{Source, normalize};
use crate::timeouts::Timeouts;
use crate::watch::{Supervisor, watch};
use crate::workspace::Workspace;

const STEP_LIMITS: Limits = Limits { time: Timeouts::BUILD_STEP, memory_mib: 8192, stack_mib: None };

/// A write of this size tells whether the temporary directory is full.
const FREE_SPACE_PROBE_BYTES: usize = 16 << 20;

/// One build to make.
pub struct BuildJob<'a> {
    pub source: &'a Source,
    /// The copy of its main file, with its dependencies around it.
    pub main_copy: &'a Path,
    pub instrumentation: Instrumentation,
    /// The plain build, when an instrumented one or a variant is made.
    pub plain: Option<&'a Build>,
    /// Whether the source is an edited copy that is built for speed of compiling.
    pub is_variant: bool,
    /// An empty directory for the results.
    pub output_directory: PathBuf,
    /// The directory that holds the copy and all its builds.
    pub readable_directory: &'a Path,
    pub host: &'a Host,
    pub supervisor: Supervisor<'a>,
}

/// A version of a language.
pub struct Standard {
    /// The compiler's options that select it.
    pub options: &'static [&'static str],
    /// `None` for the judges' version.
    pub fallback: Option<ToolchainFallback>,
}

/// Runs a job's steps in the sandbox.
pub struct StepRunner<'a> {
    job: &'a BuildJob<'a>,
    readable: Vec<PathBuf>,
    workspace: Workspace,
    toolchain_paths: Vec<PathBuf>,
    cache: Option<&'a BuildCache>,
}

impl<'a> BuildJob<'a> {
    pub fn new(
        source: &'a Source,
        main_copy: &'a Path,
        directory: &'a Path,
        instrumentation: Instrumentation,
        host: &'a Host,
        supervisor: Supervisor<'a>,
    ) -> Result<Self, RunnerError> {
        let output_directory = tempfile::Builder::new().prefix("build-").tempdir_in(directory)?.keep();
        Ok(Self {
            source,
            main_copy,
            instrumentation,
            plain: None,
            is_variant: false,
            output_directory,
            readable_directory: directory,
            host,
            supervisor,
        })
    }

    pub fn run(&self) -> Result<Build, RunnerError> {
        let is_utf_16 = matches!(self.source.main_file().bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        if is_utf_16 && !self.source.language().is_transcoded {
            return Err(
                self.create_compile_error("it is saved as UTF-16, which no judge's compiler reads; save it as UTF-8")
            );
        }
        match self.source.toolchain.build(self) {
            // A compiler that cannot write says so in words of its own, so the cause is tested here.
            Err(RunnerError::Compile { path, message }) => {
                let probe = self.output_directory.join("free-space-probe");
                let written = std::fs::write(&probe, vec![1; FREE_SPACE_PROBE_BYTES]);
                let _ = std::fs::remove_file(probe);
                let is_write_error =
                    ["No space left on device", "Disk quota exceeded"].iter().any(|it| message.contains(it));
                match written {
                    Err(error) if is_write_error || !message.contains(&*path.to_string_lossy()) => Err(error.into()),
                    _ => Err(RunnerError::Compile { path, message }),
                }
            }
            build => build,
        }
    }

    /// Prepares to run steps that can read the system, `toolchain_paths` and the user's `library_paths`.
    pub fn create_step_runner(
        &self,
        toolchain_paths: &[PathBuf],
        library_paths: &[PathBuf],
    ) -> Result<StepRunner<'_>, RunnerError> {
        let mut readable = list_readable_paths(toolchain_paths, library_paths, &self.host.protected_paths);
        readable.push(self.readable_directory.to_owned());
        let access = Access::Build { readable: readable.clone(), output_directory: self.output_directory.clone() };
        // A key does not cover the user's libraries, nor the files that an unconfined compiler can read.
        let is_cacheable = self.plain.is_none() && library_paths.is_empty() && self.host.sandbox.is_enabled();
        Ok(StepRunner {
            job: self,
            readable,
            workspace: Workspace::new(self.host.sandbox, access)?,
            toolchain_paths: toolchain_paths.to_vec(),
            cache: self.host.build_cache.as_ref().filter(|_| is_cacheable),
        })
    }

    /// Asks a tool about itself, and returns its output. The answer is cached.
    ///
    /// This runs unconfined and in the current directory, as the user's shell would run it, because a
    /// version manager's wrapper needs the user's settings. So `command` must involve no submitted file.
    pub fn query_tool(&self, command: &CommandLine) -> Result<String, RunnerError> {
        static ANSWERS: Mutex<BTreeMap<Vec<OsString>, String>> = Mutex::new(BTreeMap::new());
        let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(answer) = answers.get(&command.arguments) {
            return Ok(answer.clone());
        }
        let mut workspace = Workspace::new(Sandbox::Disabled, Access::Submission { readable: Vec::new() })?;
        workspace.working_directory = PathBuf::from(".");
        let Execution { exit_kind, stdout, stderr, .. } = self.execute(command, &workspace)?;
        if exit_kind != ExitKind::Exit(0) {
            let (program, error) = (command.arguments[0].display().to_string(), std::io::Error::other(stderr.trim()));
            return Err(RunnerError::Start { program, error });
        }
        Ok(answers.entry(command.arguments.clone()).or_insert(stdout + &stderr).clone())
    }

    fn execute(&self, command: &CommandLine, workspace: &Workspace) -> Result<Execution, RunnerError> {
        let (_slot, streams) = (self.host.scheduler.acquire_slot(), Streams::new()?);
        let process = Process::start(command, STEP_LIMITS, workspace, &streams).map_err(|error| match error {
            RunnerError::Start { program, error } if error.kind() == std::io::ErrorKind::NotFound => {
                self.create_missing_program_error(&program)
            }
            other => other,
        })?;
        watch(process, &streams, workspace, STEP_LIMITS, self.supervisor)
    }

    pub fn create_compile_error(&self, message: &str) -> RunnerError {
        let mut message = self.source.restore_paths(message, self.main_copy);
        for path in &self.source.denied_paths {
            if path.file_name().is_some_and(|name| message.contains(&*name.to_string_lossy())) {
                message +=
                    &format!("\nThe sandbox denies access to {}, which is not this solution's own.", path.display());
            }
        }
        RunnerError::Compile { path: self.source.main_file().path.clone(), message }
    }

    pub fn create_missing_program_error(&self, program: &str) -> RunnerError {
        RunnerError::MissingProgram { program: program.to_owned(), language: self.source.language().name }
    }

    /// The path of the copy of each file of the source.
    pub fn list_copies(&self) -> Vec<PathBuf> {
        let base = self.source.find_base_directory(self.main_copy);
        self.source.relative_paths.iter().map(|path| base.join(path)).collect()
    }

    /// The directories of the copy, starting with the main file's.
    pub fn list_copy_directories(&self) -> Vec<PathBuf> {
        let (base, mut seen) = (self.source.find_base_directory(self.main_copy), BTreeSet::new());
        let directories = self.source.relative_paths.iter().flat_map(|path| path.ancestors().skip(1));
        directories
            .filter(|directory| seen.insert(*directory))
            .map(|directory| normalize(&base.join(directory)))
            .collect()
    }

    /// The `line` of the copied `file`, as the user would name it, unless the file is a library's.
    pub fn find_own_location(&self, file: &Path, line: u32) -> Option<SourceLocation> {
        let path = normalize(Path::new(&self.source.restore_paths(file.to_str()?, self.main_copy)));
        let file = self.source.files.iter().find(|file| normalize(&file.path) == path)?;
        (line > 0).then(|| SourceLocation { file: file.path.display().to_string(), line })
    }

    /// Writes a file into the output directory.
    pub fn write_file(&self, name: &str, contents: &str) -> Result<PathBuf, RunnerError> {
        let path = self.output_directory.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&path))?;
        std::fs::write(&path, contents)?;
        Ok(path)
    }
}

impl StepRunner<'_> {
    fn execute_unless_cached(&self, command: &CommandLine) -> Result<Execution, RunnerError> {
        let step = self.cache.and_then(|cache| cache.identify_step(self.job, command, &self.toolchain_paths).ok());
        if let Some(execution) = step.as_ref().map(|step| step.restore()).transpose()?.flatten() {
            return Ok(execution);
        }
        let execution = self.job.execute(command, &self.workspace)?;
        // A cache that cannot be written only costs time.
        let _ = step.map(|step| step.store(&execution));
        Ok(execution)
    }

    /// Runs a step. Any failure is a compile error.
    pub fn run_step(&self, command: &CommandLine) -> Result<Execution, RunnerError> {
        let execution = self.execute_unless_cached(command)?;
        let tool = command.arguments[0].display();
        Err(self.job.create_compile_error(&match execution.exit_kind {
            ExitKind::Exit(0) => return Ok(execution),
            ExitKind::Exit(_) if execution.stderr.trim().is_empty() => execution.stdout.trim_end().to_owned(),
            ExitKind::Exit(_) | ExitKind::Signal(_) => execution.stderr.trim_end().to_owned(),
            ExitKind::CpuTimeout | ExitKind::IdleTimeout => {
                format!("{tool} did not finish in {} s", STEP_LIMITS.time.as_secs())
            }
            ExitKind::OutOfMemory | ExitKind::StackOverflow => {
                format!("{tool} needed over {} MiB", STEP_LIMITS.memory_mib)
            }
            ExitKind::OutputLimit | ExitKind::FileLimit => format!("{tool} wrote too much"),
            ExitKind::ProcessLimit => format!("{tool} started too many processes"),
        }))
    }

    /// Calls `compile` with each of `standards` until the source compiles, and returns that standard. The
    /// first is the judges', and its error is the one reported. Other builds reuse the plain build's standard.
    pub fn try_standards<T>(
        &self,
        standards: &'static [Standard],
        compile: impl Fn(&'static [&'static str]) -> Result<T, RunnerError>,
    ) -> Result<(&'static Standard, T), RunnerError> {
        let is_candidate = |it: &&Standard| self.job.plain.is_none_or(|plain| plain.info.fallback == it.fallback);
        let mut first_error = None;
        for standard in standards.iter().filter(is_candidate) {
            match compile(standard.options) {
                Err(error @ RunnerError::Compile { .. }) => _ = first_error.get_or_insert(error),
                result => return Ok((standard, result?)),
            }
        }
        Err(first_error.expect("`standards` has the plain build's"))
    }

    /// Runs a step that has an alternative. Returns the compiler's message if it fails.
    pub fn try_step(&self, command: &CommandLine) -> Result<Option<String>, RunnerError> {
        match self.run_step(command) {
            Err(RunnerError::Compile { message, .. }) => Ok(Some(message)),
            other => other.map(|_| None),
        }
    }

    /// The build that `command` starts. It can read what its steps could.
    pub fn create_build(&self, command: CommandLine) -> Build {
        Build::new(command, Access::Submission { readable: self.readable.clone() })
    }
}

/// The arguments in an environment variable, split as make's shell would.
pub fn split_variable(variable: &'static str) -> Result<Vec<OsString>, RunnerError> {
    let value = std::env::var_os(variable).unwrap_or_default();
    // The path of a tool is taken whole, spaces and all.
    if Path::new(&value).is_file() {
        return Ok(vec![value]);
    }
    // On Windows a backslash is part of a path, and escapes nothing.
    let text = value.to_string_lossy().replace('\\', if cfg!(windows) { r"\\" } else { r"\" });
    let arguments = shlex::split(&text).ok_or(RunnerError::InvalidVariable(variable))?;
    Ok(arguments.into_iter().map(OsString::from).collect())
}

/// The tool that `variable` names, with any options, or `None` if it is not set.
pub fn read_tool_variable(variable: &'static str) -> Result<Option<CommandLine>, RunnerError> {
    let mut arguments = split_variable(variable)?;
    let Some(program) = arguments.first_mut() else { return Ok(None) };
    // Steps do not run in the current directory.
    if Path::new(program).components().count() > 1 {
        *program = find_program(program).map_or(program.clone(), OsString::from);
    }
    for argument in arguments.iter_mut().skip(1).filter(|argument| Path::new(argument).is_file()) {
        *argument = std::path::absolute(&argument)?.into();
    }
    Ok(Some(CommandLine::new(arguments)))
}

/// The index of the first option among the arguments of `tool`, which may start with a wrapper such as ccache.
pub fn find_first_option(tool: &CommandLine) -> usize {
    let index = tool.arguments.iter().position(|argument| argument.as_encoded_bytes().starts_with(b"-"));
    index.unwrap_or(tool.arguments.len()).max(1)
}
