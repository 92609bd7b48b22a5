//! Kotlin, on the JVM.

use std::path::{Path, PathBuf};

use super::jvm::{COMPILER_JVM_OPTIONS, Jdk, create_coverage_build, find_main_class};
use super::{Build, BuildJob, Language, Runtime, Syntax, Toolchain, linking};
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::executor::Instrumentation;
use crate::sandbox::find_program;
use crate::submission::SourceFile;

/// Where the distribution is, relative to the prefix of `kotlinc`: as released, and as conda, Homebrew and Snap install it.
const HOME_DIRECTORIES: [&str; 4] = ["", "libexec/kotlin", "libexec", "/snap/kotlin/current/kotlinc"];

/// What the `kotlinc` script passes on Java 24 and later, which otherwise print warnings before the errors.
const QUIET_JVM_OPTIONS: [&str; 3] =
    ["-XX:+IgnoreUnrecognizedVMOptions", "--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"];

pub struct Kotlin;

impl Toolchain for Kotlin {
    fn language(&self) -> &'static Language {
        &Language {
            name: "Kotlin",
            extensions: &["kt"],
            header_extensions: &[],
            variables: &[],
            instrumentations: &[Instrumentation::Coverage],
            runtime: Runtime::VirtualMachine,
            syntax: Some(Syntax::Kotlin),
            is_transcoded: true,
            polygon_type: "kotlin",
        }
    }

    fn list_references(&self, _: &Path, _: &str) -> Vec<PathBuf> {
        Vec::new()
    }

    fn find_linked_file(&self, program: &[SourceFile], candidates: &[&SourceFile]) -> Option<usize> {
        linking::find_declaring_file(program, candidates)
    }

    fn is_program(&self, text: &str) -> bool {
        super::has_main_function(text)
    }

    fn build(&self, job: &BuildJob) -> Result<Build, RunnerError> {
        if let (Instrumentation::Coverage, Some(plain)) = (job.instrumentation, job.plain) {
            return create_coverage_build(job, plain);
        }
        let library_directory = find_library_directory().ok_or_else(|| job.create_missing_program_error("kotlinc"))?;
        let [preloader, compiler, standard_library] =
            ["preloader", "compiler", "stdlib"].map(|name| library_directory.join(format!("kotlin-{name}.jar")));
        let jdk = Jdk::find(job)?;
        let toolchain_paths = [jdk.list_installation_paths(), vec![library_directory, compiler.clone()]].concat();
        let steps = job.create_step_runner(&toolchain_paths, &[])?;
        let classes = job.output_directory.join("classes");
        // This is the command of the `kotlinc` script, whose wrappers need variables that the sandbox removes.
        let command = CommandLine::new([&jdk.java]).with(COMPILER_JVM_OPTIONS).with(QUIET_JVM_OPTIONS);
        let command = command.with(["-Xmx1g", "-Xss8m", "-Djava.io.tmpdir=.", "-cp"]).with([preloader]);
        let command = command.with(["org.jetbrains.kotlin.preloading.Preloader", "-cp"]).with([compiler]);
        let command = command.with(["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-nowarn", "-d"]).with([&classes]);
        steps.run_step(&command.with(job.list_copies()))?;
        let main_class = find_main_class(job, &classes, "MainKt")?;
        let mut build = jdk.create_build(job, &steps, &classes, &main_class, Some(&standard_library))?;
        build.info.toolchain = build.info.toolchain.map(|java| format!("kotlinc, {java}"));
        Ok(build)
    }
}

/// The directory of the jar files of the `kotlinc` in `$PATH`.
fn find_library_directory() -> Option<PathBuf> {
    let script = find_program("kotlinc".as_ref())?.canonicalize().ok()?;
    let prefix = script.ancestors().nth(2)?;
    let directories = HOME_DIRECTORIES.map(|home| prefix.join(home).join("lib"));
    directories.into_iter().find(|directory| directory.join("kotlin-compiler.jar").is_file())
}
