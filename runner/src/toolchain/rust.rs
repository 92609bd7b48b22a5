//! Rust. The stable compiler has coverage, by way of LLVM's options, but no sanitizers.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use karel_model::ToolchainFallback;

use super::job::Standard;
use super::{Build, BuildInfo, BuildJob, Language, Runtime, Syntax, Toolchain, native};
use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::executor::Instrumentation;
use crate::os;
use crate::sandbox::find_installation;

/// Without pruning and inlining, every line that executes has a probe.
const COVERAGE_OPTIONS: [&str; 10] = [
    "-Copt-level=1",
    "-Cdebuginfo=line-tables-only",
    "-Crelocation-model=static",
    "-Cpasses=sancov-module",
    "-Ccodegen-units=1",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-trace-pc",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
    "-Cllvm-args=-sanitizer-coverage-prune-blocks=0",
    // Blocks for unwinding would count as never reached.
    "-Cpanic=abort",
];

/// Unoptimized, but with the arithmetic of `-O`. No lint rejects a mutant, and each error is one line.
const VARIANT_OPTIONS: [&str; 3] = ["-Cdebug-assertions=off", "--cap-lints=allow", "--error-format=short"];

/// A part of our runtime, and the option that it needs.
const MAIN_STACK: &str = include_str!("../../assets/main_stack.c");
const MAIN_STACK_LINK_OPTION: &str = "-Wl,--wrap=pthread_getattr_np";

const EDITIONS: &[Standard] = &[
    Standard { options: &["--edition=2021"], fallback: None },
    Standard { options: &["--edition=2024"], fallback: Some(ToolchainFallback::NewerStandard) },
];

pub struct Rust;

impl Toolchain for Rust {
    fn language(&self) -> &'static Language {
        &Language {
            name: "Rust",
            extensions: &["rs"],
            header_extensions: &[],
            variables: &[],
            instrumentations: &[Instrumentation::Coverage],
            runtime: Runtime::Native,
            syntax: Some(Syntax::Rust),
            is_transcoded: false,
            polygon_type: "rust",
        }
    }

    fn list_references(&self, path: &Path, text: &str) -> Vec<PathBuf> {
        let identifiers: Vec<&str> = super::list_identifiers(text).collect();
        let modules = identifiers.array_windows().filter(|[keyword, _]| *keyword == "mod").map(|[_, name]| name);
        let files = modules.flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")]);
        // The submodules of `a.rs` are in the directory `a`.
        let own_directory = Path::new(path.file_stem().unwrap_or_default());
        files.flat_map(|file| [own_directory.join(&file), file.into()]).chain(super::list_quoted_paths(text)).collect()
    }

    fn is_program(&self, text: &str) -> bool {
        super::has_main_function(text)
    }

    fn build(&self, job: &BuildJob) -> Result<Build, RunnerError> {
        let options = match job.instrumentation {
            Instrumentation::Coverage => {
                CommandLine::new(COVERAGE_OPTIONS).with([format!("-Clink-arg={}", native::COVERAGE_LINK_OPTION)])
            }
            _ if job.is_variant => CommandLine::new(VARIANT_OPTIONS),
            _ => CommandLine::new(["-O"]),
        };
        // The `rustc` of rustup is a proxy that needs the user's home directory.
        let sysroot = PathBuf::from(
            job.query_tool(&CommandLine::new(["rustc", "--print", "sysroot"]))?.lines().next().unwrap_or_default(),
        );
        let compiler = sysroot.join("bin/rustc").with_extension(std::env::consts::EXE_EXTENSION);
        let compiler = if compiler.exists() { compiler } else { "rustc".into() };
        // Rust links with `cc`, so it is there.
        let toolchain_paths =
            [vec![sysroot], find_installation(compiler.as_ref()), find_installation("cc".as_ref())].concat();
        let steps = job.create_step_runner(&toolchain_paths, &[])?;

        let runtime = native::compile_runtime(job, &steps, &CommandLine::new(["cc"]), MAIN_STACK)?;
        let link_arguments = runtime.iter().flat_map(|object| [object.as_os_str(), MAIN_STACK_LINK_OPTION.as_ref()]);
        let command = CommandLine::new([compiler])
            .with(&options.arguments)
            .with(["--crate-name=solution", "--out-dir"])
            .with([&job.output_directory, job.main_copy])
            .with(link_arguments.map(|argument| OsString::from_iter(["-Clink-arg=".as_ref(), argument])))
            .with(get_stack_option(job)?);
        let (edition, ()) = steps.try_standards(EDITIONS, |edition| {
            let command = command.clone().with(edition);
            // Not every system has static libraries. An error that is the solution's own shows again.
            if steps.try_step(&command.clone().with(["-Ctarget-feature=+crt-static"]))?.is_some() {
                steps.run_step(&command)?;
            }
            Ok(())
        })?;
        let toolchain = Some(format!("rustc {} {}", edition.options.join(" "), options.to_display_string()));
        let info = BuildInfo { toolchain, fallback: edition.fallback, ..BuildInfo::default() };
        Ok(Build { info, ..native::create_build(job, &steps, runtime.is_some())? })
    }
}

/// On Windows, Rust comes for either of two linkers, and they spell this differently.
fn get_stack_option(job: &BuildJob) -> Result<Option<String>, RunnerError> {
    let uses_msvc = cfg!(windows) && job.query_tool(&CommandLine::new(["rustc", "-vV"]))?.contains("-msvc");
    let option = match os::LINKED_STACK_MIB {
        Some(mib) if uses_msvc => Some(format!("/STACK:{}", mib << 20)),
        _ => native::get_stack_option(),
    };
    Ok(option.map(|option| format!("-Clink-arg={option}")))
}
