//! Building and executing small solutions.
#![allow(dead_code, reason = "each test file uses only some of the helpers")]

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use karel_language::{Answer, Heading, Pose};
use karel_model::{Execution, Limits, Test, Verdict};
use karel_runner::{
    ExecutionResult, Executor, Host, Instrumentation, LaunchMode, Quiet, RunnerError, Sandbox, Solution, Submission,
};

/// A test with this `input`, whose answer is `1 1 n`.
pub fn create_test(input: &str) -> Test {
    Test { input: input.into(), expected: vec![Answer::Halts(Pose { row: 0, column: 0, heading: Heading::North })] }
}

pub fn create_limits(seconds: f64, memory_mib: u64) -> Limits {
    Limits { time: Duration::from_secs_f64(seconds), memory_mib, stack_mib: None }
}

/// The memory limit is that of an executor, which leaves the job count alone.
pub fn create_host(sandbox: Sandbox) -> Arc<Host> {
    Host::new(create_limits(10.0, 1), sandbox, 256.try_into().unwrap(), &Quiet).into()
}

pub fn create_executor(solution: &Solution, limits: Limits) -> Executor<'_> {
    let mut executor = Executor::new(solution, Instrumentation::Plain, &Quiet);
    executor.limits = limits;
    executor
}

pub fn execute_on(executor: &mut Executor, input: &str, launch_mode: LaunchMode) -> ExecutionResult {
    let result = executor.execute_within(&create_test(input), launch_mode, Duration::MAX).unwrap();
    assert_eq!(result.launch_mode, launch_mode);
    result
}

pub fn execute(solution: &Solution, limits: Limits) -> Execution {
    execute_on(&mut create_executor(solution, limits), "", LaunchMode::NewProcess).execution
}

pub fn get_verdict(solution: &Solution, limits: Limits) -> Option<Verdict> {
    execute_on(&mut create_executor(solution, limits), "", LaunchMode::NewProcess).verdict()
}

pub fn build_command(arguments: &[&str], sandbox: Sandbox) -> Solution {
    let arguments: Vec<_> = arguments.iter().map(Into::into).collect();
    Solution::build(Submission::from_command(&arguments).unwrap(), create_host(sandbox), &Quiet).unwrap()
}

pub fn build_file(path: &Path, sandbox: Sandbox) -> Result<Solution, RunnerError> {
    Solution::build(Submission::read_file(path, sandbox)?, create_host(sandbox), &Quiet)
}

/// Builds the first of `files`, each a name and its text. They are deleted before it is executed.
pub fn build_files(files: &[(&str, &str)], sandbox: Sandbox) -> Result<Solution, RunnerError> {
    let directory = tempfile::Builder::new().prefix("sources with spaces").tempdir().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        fs::write(&path, text).unwrap();
        #[cfg(unix)]
        if text.starts_with("#!/bin/sh") {
            fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        }
    }
    build_file(&directory.path().join(files[0].0), sandbox)
}

pub fn build_source(name: &str, text: &str) -> Result<Solution, RunnerError> {
    build_files(&[(name, text)], Sandbox::detect())
}
