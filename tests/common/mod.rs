//! Running the `karel` binary in a temporary directory, and inspecting its output.
#![allow(dead_code, reason = "each test file uses only some of the helpers")]

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const KAREL: &str = env!("CARGO_BIN_EXE_karel");

/// The smallest valid input. Its answer is `1 1 n`.
pub const MINIMAL_INPUT: &str = "1 1 0 1\n.\n1 1 n\nm\n";

/// The start of a solution in `sh`: `$input` is the input, `solve` prints its correct answers, and
/// `input_contains` searches it for a pattern.
const SCRIPT_PRELUDE: &str = r#"#!/bin/sh
input=$(cat)
solve() { echo "$input" | karel solve; }
input_contains() { case $input in *$1*) ;; *) return 1;; esac; }
"#;

const WAIT_TIMEOUT: Duration = Duration::from_secs(120);

/// The exit status and the output of a finished process.
pub struct CommandOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    /// Runs `command` to completion.
    pub fn capture(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    /// Waits for `child` to exit.
    pub fn wait_for(child: Child) -> Self {
        child.wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub fn assert_status(self, expected: i32) -> Self {
        assert_eq!(self.status, expected, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that either stream contains `expected`: a path, an option or another value, or a
    /// typed message. Wording belongs in the snapshots of `messages.rs`.
    #[track_caller]
    pub fn assert_output_contains(self, expected: impl Display) -> Self {
        let Self { stdout, stderr, .. } = &self;
        let expected = expected.to_string();
        assert!(stdout.contains(&expected) || stderr.contains(&expected), "no {expected:?} in:\n{stdout}\n{stderr}");
        self
    }

    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }

    /// Asserts exit status 1, and returns the first finding in the output of `--json`.
    #[track_caller]
    pub fn expect_finding(self) -> Value {
        let finding = self.assert_status(1).parse_json()["findings"][0].take();
        assert!(finding.is_object(), "the result has no finding");
        finding
    }
}

impl From<std::process::Output> for CommandOutput {
    fn from(output: std::process::Output) -> Self {
        let decode = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code().unwrap(), stdout: decode(output.stdout), stderr: decode(output.stderr) }
    }
}

/// A temporary working directory. Every path that its methods take is relative to it.
pub struct TestDirectory(tempfile::TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Creates a directory with `files`, each a path and its contents.
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let directory = Self::new();
        files.iter().for_each(|(path, contents)| directory.write(path, contents));
        directory
    }

    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.join(path)).unwrap()
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.join(path).parent().unwrap()).unwrap();
        fs::write(self.join(path), contents).unwrap();
    }

    /// Writes `solution.sh`: [`SCRIPT_PRELUDE`], then `script`.
    pub fn write_script(&self, script: &str) {
        self.write("solution.sh", format!("{SCRIPT_PRELUDE}{script}\n"));
    }

    /// Writes an executable solution at `path`: [`SCRIPT_PRELUDE`], then `script`.
    #[cfg(unix)]
    pub fn write_submission(&self, path: &str, script: &str) {
        self.write_executable(path, &format!("{SCRIPT_PRELUDE}{script}\n"));
    }

    #[cfg(unix)]
    pub fn write_executable(&self, path: &str, contents: &str) {
        self.write(path, contents);
        fs::set_permissions(self.join(path), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Creates a `karel` command with `arguments`, which are split as a shell would.
    pub fn create_karel_command(&self, arguments: &str) -> Command {
        self.create_command(KAREL, shlex::split(arguments).unwrap())
    }

    /// Creates a command that runs `line` in a shell.
    pub fn create_shell_command(&self, line: &str) -> Command {
        self.create_command("sh", vec!["-c".to_owned(), line.to_owned()])
    }

    pub fn run_karel(&self, arguments: &str) -> CommandOutput {
        CommandOutput::capture(&mut self.create_karel_command(arguments))
    }

    pub fn run_shell(&self, line: &str) -> CommandOutput {
        CommandOutput::capture(&mut self.create_shell_command(line))
    }

    /// `karel` is in `$PATH`, which lets a sandboxed solution start it. Commands also get `$TEST_DIRECTORY`.
    fn create_command(&self, program: &str, arguments: Vec<String>) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let directories =
            Path::new(KAREL).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command.env("PATH", std::env::join_paths(directories).unwrap());
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.args(arguments).current_dir(self.0.path()).env("TEST_DIRECTORY", self.0.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// A correct solution in C, with `start_code` at the start of `main` and `result_code` after each run.
pub fn create_c_solution(start_code: &str, result_code: &str) -> String {
    include_str!("../solutions/base.c").replace("/*START_HOOK*/", start_code).replace("/*RESULT_HOOK*/", result_code)
}

/// Returns the sorted paths of the `.in` files in `directory`, which must have at least one.
pub fn list_inputs(directory: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let mut inputs: Vec<_> = paths.filter(|path| path.extension() == Some("in".as_ref())).collect();
    inputs.sort();
    assert!(!inputs.is_empty(), "{} has no inputs", directory.display());
    inputs
}

/// Polls `condition` until it holds or [`WAIT_TIMEOUT`] elapses, and returns whether it held.
#[must_use]
pub fn poll_until(condition: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + WAIT_TIMEOUT;
    while !condition() {
        if Instant::now() > deadline {
            return false;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}

#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    assert!(poll_until(condition), "`condition` did not hold within {WAIT_TIMEOUT:?}");
}

/// Returns an array with the value of `key` in each object of the array `objects`.
pub fn collect_field(objects: &Value, key: &str) -> Value {
    objects.as_array().unwrap().iter().map(|object| object[key].clone()).collect()
}

/// Returns the contents of the first element of `variants`, an array of serialized enum values, that has `tag`.
pub fn find_variant<'a>(variants: &'a Value, tag: &str) -> Option<&'a Value> {
    variants.as_array().unwrap().iter().find_map(|variant| variant.get(tag).or((variant == tag).then_some(variant)))
}

/// Returns the contents of the remark of `finding` that has `tag`, and panics if there is none.
#[track_caller]
pub fn get_remark<'a>(finding: &'a Value, tag: &str) -> &'a Value {
    let remarks = &finding["details"]["remarks"];
    find_variant(remarks, tag).unwrap_or_else(|| panic!("no {tag:?} in {remarks}"))
}

pub fn has_remark(finding: &Value, tag: &str) -> bool {
    find_variant(&finding["details"]["remarks"], tag).is_some()
}
