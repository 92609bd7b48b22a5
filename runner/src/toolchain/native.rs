//! What C, C++ and Rust share: our runtime, and the ways to start what was linked with it.

use std::path::PathBuf;

use super::job::StepRunner;
use super::{Build, BuildJob, sites};
use crate::command_line::{CommandLine, ServerCommand};
use crate::coverage::CELL_COUNT;
use crate::error::RunnerError;
use crate::executor::Instrumentation;
use crate::os;

/// The runtime is these, one after the other.
const SYSTEM_CALL: &str = include_str!("../../assets/system_call.c");
const COVERAGE: &str = include_str!("../../assets/coverage.c");
const FORK_SERVER: &str = include_str!("../../assets/fork_server.c");

const MAX_SERVER_EXECUTIONS: u32 = 128;

/// Relocations tell where the probes are, and the runtime counts what is allocated.
pub const COVERAGE_LINK_OPTION: &str = "-Wl,--emit-relocs,--wrap=malloc,--wrap=realloc";

/// Leaks are not findings. A failed assertion of the library gets a stack trace too.
const ADDRESS_SANITIZER_OPTIONS: &str = "detect_leaks=0:handle_abort=1:allocator_may_return_null=1";

pub fn get_executable_path(job: &BuildJob) -> PathBuf {
    job.output_directory.join("solution").with_extension(std::env::consts::EXE_EXTENSION)
}

/// The option of GCC and Clang that sets the stack size, on systems where linking decides it.
pub fn get_stack_option() -> Option<String> {
    let bytes = os::LINKED_STACK_MIB? << 20;
    Some(if cfg!(windows) { format!("-Wl,--stack,{bytes}") } else { format!("-Wl,-stack_size,{bytes:#x}") })
}

/// Compiles our runtime, with `extra_source` before its fork server. `None` where the system has no fork server.
pub fn compile_runtime(
    job: &BuildJob,
    steps: &StepRunner,
    compiler: &CommandLine,
    extra_source: &str,
) -> Result<Option<PathBuf>, RunnerError> {
    if !os::HAS_FORK_SERVER {
        return Ok(None);
    }
    let coverage = if job.instrumentation == Instrumentation::Coverage { COVERAGE } else { "" };
    let source = job.write_file("runtime.c", &[SYSTEM_CALL, coverage, extra_source, FORK_SERVER].concat())?;
    let object = source.with_extension("o");
    let definitions = [
        format!("-DKAREL_REQUEST={}", os::REQUEST_DESCRIPTOR),
        format!("-DKAREL_REPLY={}", os::REPLY_DESCRIPTOR),
        format!("-DKAREL_COVERAGE={}", os::COVERAGE_DESCRIPTOR),
        format!("-DKAREL_CELLS={CELL_COUNT}"),
    ];
    let command = compiler
        .clone()
        .with(["-O2", "-w", "-fPIE", "-c"])
        .with(definitions)
        .with([&source])
        .with(["-o"])
        .with([&object]);
    Ok(steps.try_step(&command)?.is_none().then_some(object))
}

/// The build whose executable has been linked.
pub fn create_build(job: &BuildJob, steps: &StepRunner, has_runtime: bool) -> Result<Build, RunnerError> {
    let executable = get_executable_path(job);
    if has_runtime {
        os::write_executable(&executable, &std::fs::read(&executable)?)?;
    }
    let plain = CommandLine::new([&executable]);
    let create_sanitized = |symbolizes: bool| {
        let common = format!("symbolize={}:print_stacktrace=1:print_legend=0:color=never", u8::from(symbolizes));
        let address_options = format!("{ADDRESS_SANITIZER_OPTIONS}:{common}");
        plain.clone().with_variable("ASAN_OPTIONS", address_options).with_variable("UBSAN_OPTIONS", common)
    };
    let (command, server_command, max_executions, sites) = match job.instrumentation {
        Instrumentation::Plain => (plain.clone(), plain, Some(MAX_SERVER_EXECUTIONS), Vec::new()),
        // Symbolizing the frames of a report takes far longer than the execution.
        Instrumentation::Sanitizers => (create_sanitized(true), create_sanitized(false), None, Vec::new()),
        Instrumentation::Coverage => {
            let sites =
                sites::read_sites(&executable, job).map_err(|error| job.create_compile_error(&error.to_string()))?;
            (plain.clone(), CommandLine { has_fixed_addresses: true, ..plain }, None, sites)
        }
    };
    let server = has_runtime.then_some(ServerCommand { command: server_command, max_executions });
    Ok(Build { server, sites, ..steps.create_build(command) })
}
