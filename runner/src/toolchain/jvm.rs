//! What Java and Kotlin share: the JDK, the judges' options for the JVM, and the worker that keeps one warm.

mod class_file;
mod coverage;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use class_file::{ClassFile, Method, PRIVATE, STATIC};
pub use coverage::create_coverage_build;
use karel_model::Limits;
use walkdir::WalkDir;

use super::job::StepRunner;
use super::{Build, BuildInfo, BuildJob};
use crate::command_line::{CommandLine, ServerCommand};
use crate::error::RunnerError;
use crate::os;
use crate::sandbox::{find_installation, find_program};

/// A compiler starts sooner without the optimizing compiler. Its messages are in English, so that they can be parsed.
pub const COMPILER_JVM_OPTIONS: [&str; 4] =
    ["-Duser.language=en", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

/// Without annotation processors, javac executes no submitted code.
const JAVAC_OPTIONS: [&str; 3] = ["-proc:none", "-encoding", "UTF-8"];

const JAVA_OPTIONS: [&str; 2] = ["-XX:+UseSerialGC", "-XX:-UsePerfData"];

/// The worker reads the registered shutdown hooks. Java 8 neither knows nor needs the option for that.
const WORKER_ARGUMENTS: [&str; 3] =
    ["-XX:+IgnoreUnrecognizedVMOptions", "--add-opens=java.base/java.lang=ALL-UNNAMED", "KarelWorker"];

/// A variant's executions are short, and each loads its large classes anew. Optimizing and verifying them is wasted.
const VARIANT_WORKER_OPTIONS: [&str; 3] = ["-XX:TieredStopAtLevel=1", UNVERIFIED_OPTIONS[0], UNVERIFIED_OPTIONS[1]];

const UNVERIFIED_OPTIONS: [&str; 2] = ["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"];

/// What judges give a thread, and the maximum that the JVM accepts.
const DEFAULT_STACK_MIB: u64 = 64;
const MAX_STACK_MIB: u64 = 1024;

/// The programs of the user's JDK.
pub struct Jdk {
    pub java: PathBuf,
    javac: PathBuf,
}

impl Jdk {
    pub fn find(job: &BuildJob) -> Result<Self, RunnerError> {
        Ok(Self { javac: find_jdk_program(job, "javac")?, java: find_jdk_program(job, "java")? })
    }

    pub fn list_installation_paths(&self) -> Vec<PathBuf> {
        [find_installation(self.javac.as_ref()), find_installation(self.java.as_ref())].concat()
    }

    pub fn create_javac_command(&self) -> CommandLine {
        CommandLine::new([&self.javac])
            .with(COMPILER_JVM_OPTIONS.map(|option| format!("-J{option}")))
            .with(JAVAC_OPTIONS)
    }

    /// The build that starts `main_class` in the directory `classes`, with the jar file `library` on its class path.
    pub fn create_build(
        &self,
        job: &BuildJob,
        steps: &StepRunner,
        classes: &Path,
        main_class: &str,
        library: Option<&Path>,
    ) -> Result<Build, RunnerError> {
        let worker_classes = match job.plain {
            Some(plain) => plain.info.support_directory.clone(),
            None => self.compile_worker(job, steps)?,
        };
        let options =
            CommandLine::new(JAVA_OPTIONS).with(job.host.defines_online_judge.then_some("-DONLINE_JUDGE=true"));
        // The JVM ignores $TMPDIR, and `/tmp` is writable only with namespaces.
        let java = CommandLine { create_limit_options: Some(create_limit_options), ..CommandLine::new([&self.java]) };
        let java = java.with(&options.arguments).with(["-Djava.io.tmpdir=.", "-cp"]);
        let create_command = |directory: &Path| {
            let class_path = std::env::join_paths([directory].into_iter().chain(library));
            Ok::<_, RunnerError>(java.clone().with([class_path.map_err(std::io::Error::other)?]))
        };
        let descriptors = [os::REQUEST_DESCRIPTOR, os::REPLY_DESCRIPTOR].map(|descriptor| descriptor.to_string());
        let server = worker_classes.as_deref().map(create_command).transpose()?.map(|command| {
            let command = command.with(if job.is_variant { &VARIANT_WORKER_OPTIONS[..] } else { &[] });
            let worker = command.with(WORKER_ARGUMENTS).with(descriptors);
            ServerCommand { command: worker.with([classes]).with([main_class]), max_executions: None }
        });
        let info = BuildInfo {
            toolchain: Some(format!("java {}", options.to_display_string())),
            support_directory: worker_classes,
            ..BuildInfo::default()
        };
        Ok(Build { server, info, ..steps.create_build(create_command(classes)?.with([main_class])) })
    }

    /// Returns the directory of the worker's classes, or `None` where there can be no worker.
    fn compile_worker(&self, job: &BuildJob, steps: &StepRunner) -> Result<Option<PathBuf>, RunnerError> {
        // Kotlin runs on a Java runtime that has no javac.
        if !os::HAS_FORK_SERVER || find_program(self.javac.as_ref()).is_none() {
            return Ok(None);
        }
        let source = job.write_file("KarelWorker.java", include_str!("../../assets/KarelWorker.java"))?;
        let directory = job.output_directory.join("worker");
        let command = self.create_javac_command().with(["-d"]).with([&directory, &source]);
        Ok(steps.try_step(&command)?.is_none().then_some(directory))
    }
}

fn create_limit_options(limits: Limits) -> Vec<OsString> {
    let stack_mib = limits.stack_mib.unwrap_or(DEFAULT_STACK_MIB).min(MAX_STACK_MIB);
    // The heap leaves memory for the JVM itself, so that garbage is collected before it counts.
    let heap_mib = limits.memory_mib - limits.memory_mib / 8;
    vec![format!("-Xss{stack_mib}m").into(), format!("-Xmx{heap_mib}m").into()]
}

/// The JDK's own program `name`. What `$PATH` has may be a version manager's wrapper, which needs the home directory.
fn find_jdk_program(job: &BuildJob, name: &str) -> Result<PathBuf, RunnerError> {
    let resolved = find_program(name.as_ref()).and_then(|path| path.canonicalize().ok());
    let is_in_jdk = |path: &PathBuf| path.ancestors().nth(2).is_some_and(|home| home.join("release").exists());
    if resolved.as_ref().is_none_or(is_in_jdk) || !job.host.sandbox.is_enabled() {
        return Ok(name.into());
    }
    let settings = job.query_tool(&CommandLine::new(["java", "-XshowSettings:properties", "-version"]))?;
    let home = settings.lines().find_map(|line| line.trim().strip_prefix("java.home = "));
    Ok(home.map(|home| Path::new(home).join("bin").join(name)).filter(|path| path.exists()).unwrap_or(name.into()))
}

/// A class under `classes` that has a main method: `file_class` if it has one, or else `Main`, or else the first.
/// The traditional signature outranks the ones that Java 25 added.
pub fn find_main_class(job: &BuildJob, classes: &Path, file_class: &str) -> Result<String, RunnerError> {
    let read_class = |entry: walkdir::DirEntry| {
        let is_traditional = find_main_method(&std::fs::read(entry.path()).ok()?)?;
        let path = entry.path().strip_prefix(classes).ok()?.with_extension("");
        let name = path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(".");
        let simple_name = name.rsplit('.').next();
        Some((!is_traditional, simple_name != Some(file_class), simple_name != Some("Main"), name))
    };
    let best = WalkDir::new(classes).into_iter().flatten().filter_map(read_class).min();
    best.map(|(.., name)| name).ok_or_else(|| job.create_compile_error("no class has a main method"))
}

/// Whether the main method of `class_file` is static and takes `String[]`, or `None` if it has no main method.
fn find_main_method(class_file: &[u8]) -> Option<bool> {
    let classify = |&Method { flags, name, descriptor, .. }: &Method| {
        let has_arguments = descriptor == b"([Ljava/lang/String;)V";
        let is_main = name == b"main" && flags & PRIVATE == 0 && (has_arguments || descriptor == b"()V");
        is_main.then_some(has_arguments && flags & STATIC != 0)
    };
    ClassFile::parse(class_file)?.methods.iter().filter_map(classify).max()
}
