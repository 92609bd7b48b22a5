//! What a language's runtime, or the system's limits, must not do to a verdict.
#![cfg(target_os = "linux")]

mod common;

use common::{CommandOutput, MINIMAL_INPUT, TestDirectory, get_remark, has_remark};
use karel_model::ProgressEvent;
use karel_report::render_event;
use serde_json::json;

/// Runs `shrink --json` with the minimal input on `source`, saved as `name`.
fn run_shrink(name: &str, source: &str, options: &str) -> CommandOutput {
    let directory = TestDirectory::new();
    directory.write("minimal.in", MINIMAL_INPUT);
    directory.write(name, source);
    directory.run_karel(&format!("shrink minimal.in {name} --json {options}"))
}

#[test]
fn low_stack_limit_clamps_the_default_and_rejects_a_larger_option() {
    let directory = TestDirectory::new();
    directory.write_script("solve");
    let run_stress =
        |options| directory.run_shell(&format!("ulimit -s 4096; karel stress --cases 5 {options} -- sh solution.sh"));
    run_stress("").assert_status(0).assert_output_contains(render_event(ProgressEvent::StackClamped(4)));
    run_stress("--stack-limit 5").assert_status(2).assert_output_contains("4 MiB");
}

#[test]
#[ignore = "needs C"]
fn address_dependent_failure_is_found() {
    let directory = TestDirectory::new();
    let source = r#"#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main() {
            if (((size_t)malloc(1) >> 12) % 5 == 0) return puts("done"), 0;
            execlp("karel", "karel", "solve", NULL);
        }"#;
    directory.write("address.c", source);
    let finding = directory.run_karel("stress address.c --jobs 1 --family tiny --cases 50000 --json").expect_finding();
    assert_eq!(finding["verdict"], "nondeterministic");
}

#[test]
#[ignore = "needs C"]
fn solution_may_use_system_call_names_and_a_thread() {
    let source = r#"#include <pthread.h>
        #include <stdio.h>
        int syscall, fork, prctl, wait4;
        void *answer(void *unused) { puts("1 1 n"); return unused; }
        int main() { pthread_t thread; return pthread_create(&thread, 0, answer, 0) || pthread_join(thread, 0); }"#;
    let output = run_shrink("names.c", source, "--memory-limit 32768").assert_status(0);
    assert!(!output.stderr.contains(&render_event(ProgressEvent::ForkServerDisabled)));
    assert_eq!(output.parse_json()["solutions"][0]["lacks_warm_start"], false);
}

#[test]
#[ignore = "needs Python"]
fn python_thread_exception_is_reported_and_not_attributed_to_the_stack() {
    let source = "from threading import Thread\ndef work() -> None:\n    {}['pose']\nThread(target=work).start()";
    let summary = run_shrink("thread.py", source, "").assert_status(1).parse_json();
    let finding = &summary["findings"][0];
    assert_eq!(finding["verdict"], "crash");
    assert!(summary["solutions"][0]["toolchain"].is_string());
    let location = json!({ "file": "thread.py", "line": 3 });
    assert_eq!(
        get_remark(finding, "reported"),
        &json!({ "kind": "exception", "headline": "KeyError: 'pose'", "place": location })
    );
    assert_eq!(get_remark(finding, "ended")["end"], json!({ "exit": 0 }));
    assert!(!has_remark(finding, "larger-stack"));
}

#[test]
#[ignore = "needs Java"]
fn java_thread_exception_is_reported() {
    let source = "class Main { public static void main(String[] a) { new Thread(() -> a[0].length()).start(); } }";
    let finding = run_shrink("thread.java", source, "").expect_finding();
    assert_eq!(finding["verdict"], "crash");
    let diagnostic = get_remark(&finding, "reported");
    assert_eq!(diagnostic["place"], json!({ "file": "thread.java", "line": 1 }));
    assert!(diagnostic["headline"].as_str().unwrap().starts_with("java.lang.ArrayIndexOutOfBoundsException"));
}
