//! The commands that a finding gives do what they say, and shards merge only if they belong together.
#![cfg(target_os = "linux")]

mod common;

use std::path::Path;

use common::{MINIMAL_INPUT, TestDirectory, get_remark};
use serde_json::{Value, json};

/// Runs the shell command `line`, with `--json` in place of its `%`, and returns the finding.
#[track_caller]
fn run_for_finding(directory: &TestDirectory, line: &str) -> Value {
    directory.run_shell(&line.replace('%', "--json")).expect_finding()
}

#[track_caller]
fn assert_replays(directory: &TestDirectory, finding: &Value, verdict: &str) {
    assert_eq!(finding["verdict"], verdict);
    directory
        .run_shell(finding["replay"].as_str().unwrap())
        .assert_status(1)
        .assert_output_contains(format!(": {verdict}\n"));
}

fn create_directory_with_input() -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write("minimal.in", MINIMAL_INPUT);
    directory
}

#[test]
fn origin_command_prints_the_original_for_either_variant() {
    let directory = TestDirectory::new();
    for (output_directory, fault) in [("halts", "s/.* [nesw]$/inf/"), ("endless", "s/inf/1 1 n/")] {
        // The largest cases come first, and their endings are not drawn.
        directory.write_script(&format!("if input_contains '40 40 '; then solve; else solve | sed '{fault}'; fi"));
        let finding = run_for_finding(
            &directory,
            &format!("karel stress % --family corners --cases 20 --seed 1 --out {output_directory} -- sh solution.sh"),
        );
        let original = Path::new(finding["input"].as_str().unwrap()).with_file_name("original.in");
        assert_eq!(
            directory.run_shell(finding["origin"].as_str().unwrap()).assert_status(0).stdout,
            directory.read(original)
        );
    }
}

#[test]
fn replay_command_keeps_any_path_and_the_limits() {
    let directory = create_directory_with_input();
    directory.write("odd", "#!/bin/sh\nif [ $(ulimit -s) = 3072 ]; then echo inf; else exec karel solve; fi\n");
    let name = r#""$(printf 'it\047s \377 $odd')""#;
    let command_line = format!("karel shrink % minimal.in {name} --stack-limit 3 --out=-results");
    assert_replays(
        &directory,
        &run_for_finding(&directory, &format!("cp odd {name}; chmod +x {name}; {command_line}")),
        "false inf",
    );
}

#[test]
fn flaky_failure_replays() {
    let directory = create_directory_with_input();
    directory.write_script("cd $TEST_DIRECTORY; echo >>runs; [ $(($(wc -l <runs) % 4)) = 0 ] && echo inf || solve");
    let finding =
        run_for_finding(&directory, "karel stress % --seed 1 --cases 20 --jobs 1 --no-sandbox -- sh solution.sh");
    // Two executions calibrate the start-up time, and the third passes.
    directory.write("runs", "");
    assert_replays(&directory, &finding, "nondeterministic");
}

#[test]
fn merged_finding_replays_after_being_moved() {
    let directory = TestDirectory::new();
    directory.write_script("echo inf");
    directory.run_karel("stress --seed 1 --cases 4 --shard 1/1 --out first -- sh solution.sh").assert_status(1);
    assert_replays(
        &directory,
        &run_for_finding(&directory, "mv first 'my results'; karel merge % 'my results'"),
        "false inf",
    );
}

#[test]
fn version_1_finding_replays_after_being_moved() {
    let (directory, stored) =
        (TestDirectory::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/version-1"));
    let line = format!("cp -r '{}' 'my results'; karel merge % 'my results'", stored.display());
    assert_replays(&directory, &run_for_finding(&directory, &line), "crash");
}

#[test]
fn shards_of_different_programs_with_one_name_do_not_merge() {
    for solution in ["./program", "-- sh program", "-- program"] {
        let directory = TestDirectory::new();
        for shard in 1..=2 {
            directory.write("program", format!("#!/bin/sh\nexec karel solve # version {shard}\n"));
            directory.run_shell("mkdir -p bin; chmod +x program; cp program bin").assert_status(0);
            if solution == "-- program" {
                directory.run_shell("rm program").assert_status(0);
            }
            let command_line = format!("karel stress --seed 1 --cases 4 --shard {shard}/2 {solution}");
            directory.run_shell(&format!("PATH=$TEST_DIRECTORY/bin:$PATH {command_line}")).assert_status(0);
        }
        directory.run_karel("merge karel-findings").assert_status(2).assert_output_contains("`source`");
    }
}

#[test]
#[ignore = "needs C++"]
fn compiler_variables_are_applied_and_replayed() {
    let directory = create_directory_with_input();
    directory
        .write("flags.cpp", "#include <stdio.h>\nint main() { puts(__cplusplus == 201402 ? ANSWER : \"1 1 n\"); }");
    let line = r#"CXX='c++ -std=c++14' CXXFLAGS="-DANSWER='\"inf\"'" karel shrink % minimal.in flags.cpp"#;
    assert_replays(&directory, &run_for_finding(&directory, line), "false inf");
}

#[test]
#[ignore = "needs PyPy"]
fn python_interpreter_is_replayed() {
    let directory = create_directory_with_input();
    directory.write("which.py", "import sys\nprint('inf' if sys.implementation.name == 'cpython' else '1 1 n')");
    assert_replays(
        &directory,
        &run_for_finding(&directory, "PYTHON=python3 karel shrink % minimal.in which.py"),
        "false inf",
    );
}

#[test]
#[ignore = "needs C"]
fn sanitizer_finding_is_reported_and_replayed() {
    let directory = create_directory_with_input();
    let overflow = "char *volatile row = malloc(9); volatile char cell = row[9];";
    directory.write(
        "past.c",
        format!("#include <stdio.h>\n#include <stdlib.h>\nint main() {{ {overflow} puts(\"1 1 n\"); }}"),
    );
    let finding = run_for_finding(&directory, "karel shrink % minimal.in past.c");
    let diagnostic = get_remark(&finding, "reported");
    assert_eq!(diagnostic["headline"], "AddressSanitizer: heap-buffer-overflow");
    assert_eq!(diagnostic["place"], json!({ "file": "past.c", "line": 3 }));
    assert_replays(&directory, &finding, "undefined behaviour");
}

#[test]
fn replay_command_escapes_format_controls() {
    let directory = create_directory_with_input();
    directory.write_submission("a\u{202e}b", "echo inf");
    let finding = run_for_finding(&directory, "karel shrink % minimal.in a\u{202e}b");
    assert!(finding["replay"].as_str().unwrap().is_ascii(), "{}", finding["replay"]);
    assert_replays(&directory, &finding, "false inf");
}
