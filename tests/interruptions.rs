//! Signals from a terminal or a scheduler, and shards that did not finish.
#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Child;

use common::{CommandOutput, MINIMAL_INPUT, TestDirectory, wait_until};
use karel_model::ProgressEvent;
use karel_report::render_event;

const STRESS_COMMAND: &str = "karel stress --seed 1 --cases 40 --jobs 1 --time-limit 500";

/// A correct solution. While the file `hold` exists, it blocks in a child process on any input but the minimal one.
const BLOCKING_SCRIPT: &str = r#"input_contains '1 1 0 1' || [ ! -e $TEST_DIRECTORY/hold ] || {
    sh -c 'while [ -e $0 ]; do sleep 0.05; done' $TEST_DIRECTORY/hold & wait
}; solve"#;

/// Runs `compiler.sh`, which the tests make block.
const BLOCKING_COMPILER: &str = r#"CXX="sh compiler.sh $TEST_DIRECTORY/hold""#;

/// Returns the state letter that `ps` shows for `pid`, or `None` if it has exited.
fn get_process_state(pid: u32) -> Option<char> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit_once(") ")?.1.chars().next().filter(|&state| state != 'Z')
}

/// A `karel` process that is waiting for a blocked child.
struct RunningKarel<'a> {
    directory: &'a TestDirectory,
    child: Child,
}

impl<'a> RunningKarel<'a> {
    /// Starts the shell command `line`, and waits until one of its descendants blocks.
    fn start(directory: &'a TestDirectory, line: &str) -> Self {
        directory.write("hold", "");
        // Whoever runs the tests may have signals ignored.
        let child =
            directory.create_shell_command(&format!("ulimit -c 0; exec env --default-signal {line}")).spawn().unwrap();
        wait_until(|| !list_child_states(directory).is_empty());
        Self { directory, child }
    }

    fn start_stress(directory: &'a TestDirectory, prefix: &str, options: &str) -> Self {
        directory.write_script(BLOCKING_SCRIPT);
        Self::start(directory, &format!("{prefix} {STRESS_COMMAND} --family states {options} -- sh solution.sh"))
    }

    fn send_signal(&self, signal: &str) {
        self.directory.run_shell(&format!("kill -{signal} {}", self.child.id())).assert_status(0);
    }

    fn wait(self) -> CommandOutput {
        CommandOutput::wait_for(self.child)
    }

    fn unblock_and_wait(self) -> CommandOutput {
        fs::remove_file(self.directory.join("hold")).unwrap();
        self.wait()
    }
}

/// Returns the states of the blocked children that have not exited. Each has the path of `hold` as an argument.
fn list_child_states(directory: &TestDirectory) -> Vec<char> {
    let argument = format!("\0{}\0", directory.join("hold").display());
    let is_blocked =
        |pid: &u32| fs::read_to_string(format!("/proc/{pid}/cmdline")).is_ok_and(|line| line.contains(&argument));
    let pids = fs::read_dir("/proc").unwrap().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(is_blocked).filter_map(get_process_state).collect()
}

#[test]
fn termination_signal_prints_a_summary_and_leaves_no_processes() {
    for signal in ["INT", "TERM", "HUP"] {
        let directory = TestDirectory::new();
        let process = RunningKarel::start_stress(&directory, "", "--json");
        process.send_signal(signal);
        let summary = process.wait().assert_status(2).parse_json();
        assert_eq!([&summary["format"], &summary["completion"]], ["karel-result", "interrupted"]);
        assert_eq!(list_child_states(&directory), [], "{signal}");
    }
}

#[test]
fn sighup_is_ignored_under_nohup() {
    let directory = TestDirectory::new();
    let process = RunningKarel::start_stress(&directory, "nohup", "--json");
    process.send_signal("HUP");
    assert_eq!(process.unblock_and_wait().assert_status(0).parse_json()["cases"], 40);
}

#[test]
fn sigtstp_suspends_the_solution() {
    let directory = TestDirectory::new();
    let process = RunningKarel::start_stress(&directory, "", "--json");
    process.send_signal("TSTP");
    // A shell that is caught starting a program waits for it uninterruptibly.
    let is_suspended = |state: &char| ['T', 'D'].contains(state);
    wait_until(|| {
        get_process_state(process.child.id()) == Some('T') && list_child_states(&directory).iter().all(is_suspended)
    });
    process.send_signal("CONT");
    assert_eq!(process.unblock_and_wait().assert_status(0).parse_json()["cases"], 40);
}

#[test]
fn sigquit_kills_the_solution() {
    let directory = TestDirectory::new();
    let mut process = RunningKarel::start_stress(&directory, "TMPDIR=$TEST_DIRECTORY", "");
    process.send_signal("QUIT");
    assert_eq!(process.child.wait().unwrap().code(), None);
    wait_until(|| list_child_states(&directory).is_empty());
}

#[test]
fn ignored_sigchld_has_no_effect() {
    let directory = TestDirectory::new();
    directory.write_script("solve");
    directory.run_shell(&format!("env --ignore-signal=CHLD {STRESS_COMMAND} -- sh solution.sh")).assert_status(0);
}

#[test]
fn slow_compilation_is_reported_and_its_interruption_is_not_a_compile_error() {
    let directory = TestDirectory::new();
    directory.write("minimal.in", MINIMAL_INPUT);
    directory.write("solution.cpp", "");
    directory.write("compiler.sh", "mktemp; sleep 500; :");
    let mut process =
        RunningKarel::start(&directory, &format!("{BLOCKING_COMPILER} karel shrink minimal.in solution.cpp --json"));
    let mut note = String::new();
    BufReader::new(process.child.stderr.as_mut().unwrap()).read_line(&mut note).unwrap();
    assert_eq!(note, format!("{}\n", render_event(ProgressEvent::StillCompiling(Path::new("solution.cpp")))));
    process.send_signal("INT");
    assert_eq!(process.wait().assert_status(2).parse_json()["error"], karel_runner::RunnerError::Cancelled.to_string());
    assert_eq!(list_child_states(&directory), []);
}

#[test]
fn interrupted_shard_blocks_merge_despite_an_earlier_result() {
    let directory = TestDirectory::new();
    let finish_shard =
        |shard: &str| RunningKarel::start_stress(&directory, "", shard).unblock_and_wait().assert_status(0);
    finish_shard("--shard 1/2");
    for signal in ["TERM", "KILL"] {
        finish_shard("--shard 2/2");
        assert_eq!(directory.run_karel("merge karel-findings --json").assert_status(0).parse_json()["cases"], 40);
        let mut process = RunningKarel::start_stress(&directory, "TMPDIR=$TEST_DIRECTORY", "--shard 2/2");
        process.send_signal(signal);
        assert_eq!(process.child.wait().unwrap().code(), (signal == "TERM").then_some(2));
        directory.run_karel("merge karel-findings").assert_status(2).assert_output_contains("2/2");
        // SIGKILL leaves the blocked child behind.
        fs::remove_file(directory.join("hold")).unwrap();
        wait_until(|| list_child_states(&directory).is_empty());
    }
}

#[test]
fn interrupted_compiler_leaves_no_files() {
    let directory = TestDirectory::new();
    directory.write("temporary/kept", "");
    directory.write("solution.cpp", "");
    directory.write("compiler.sh", "mktemp; sleep 500; :");
    let process = RunningKarel::start(
        &directory,
        &format!("TMPDIR=$TEST_DIRECTORY/temporary {BLOCKING_COMPILER} karel stress solution.cpp"),
    );
    process.send_signal("INT");
    process.wait().assert_status(2);
    assert_eq!(std::fs::read_dir(directory.join("temporary")).unwrap().count(), 1);
}
