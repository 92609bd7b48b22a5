//! Sources as people write them build, and run as they do on a judge.
#![cfg(target_os = "linux")]

mod common;

use std::collections::BTreeSet;

use common::{build_file, build_files, build_source, create_limits, execute, get_verdict};
use karel_model::{ExitKind, Limits, ToolchainFallback, Verdict};
use karel_runner::{Control, Executor, Instrumentation, LaunchMode, Quiet, RunnerError, Sandbox, Solution, Trace};

const JAVA_MAIN: &str = r#"public static void main(String[] a) { System.out.println("1 1 n"); }"#;

fn is_accepted(name: &str, text: &str, limits: Limits) -> bool {
    get_verdict(&build_source(name, text).unwrap(), limits).is_none()
}

#[test]
fn rust_is_compiled_and_its_errors_are_the_compilers() {
    assert!(is_accepted("my-solution.v2.rs", r#"fn main() { println!("1 1 n") }"#, Limits::default()));
    let error = build_source("broken.rs", "fn main() { nowhere() }").err().unwrap().to_string();
    assert!(error.contains("cannot find function `nowhere`"), "{error}");
}

#[test]
#[ignore = "needs C, C++, Python and Java"]
fn every_language_runs_within_a_small_memory_limit() {
    let sources = [
        ("a.c", "#include <stdio.h>\nint main() { puts(\"1 1 n\"); }".to_owned()),
        ("a.cpp", "#include <cstdio>\nint main() { std::puts(\"1 1 n\"); }".to_owned()),
        ("a.py", "print('1 1 n')".to_owned()),
        ("a.java", format!("class Main {{ {JAVA_MAIN} }}")),
    ];
    for (name, text) in sources {
        assert!(is_accepted(name, &text, create_limits(10.0, 128)), "{name}");
        assert!(matches!(build_source(name, "this is not( a program"), Err(RunnerError::Compile { .. })), "{name}");
    }
}

#[test]
#[ignore = "needs C++"]
fn cpp_17_is_tried_where_cpp_20_fails() {
    let older = build_source("older.cpp", "int concept; int main() {}").unwrap();
    assert!(
        older.build_info().fallback == Some(ToolchainFallback::OlderStandard)
            && older.build_info().toolchain.as_ref().unwrap().contains("gnu++17")
    );
    assert!(
        build_source("newer.cpp", "consteval int f() { return 0; } int main() { return f(); }")
            .unwrap()
            .build_info()
            .fallback
            .is_none()
    );
}

#[test]
#[ignore = "needs Java"]
fn javac_names_the_public_class() {
    let text = format!(
        "package p;\n// public class Old {{\nclass Helper {{ char c = '{{'; }}\n\
         @SuppressWarnings(\"all\") final public class Karel {{ {JAVA_MAIN} }}"
    );
    let solution = build_source("any name.java", &text).unwrap();
    assert_eq!(
        (solution.build_info().required_file_name.as_deref(), get_verdict(&solution, Limits::default())),
        (Some("Karel.java"), None)
    );
}

#[test]
#[ignore = "needs Java"]
fn java_has_the_judges_stack_and_property() {
    let text = r#"class Deep {
        static int recurse(int n) { return n == 0 ? 0 : 1 + recurse(n - 1); }
        public static void main(String[] a) { System.out.println(System.getProperty("ONLINE_JUDGE")); recurse(8_000_000); }
    }"#;
    let solution = build_source("Deep.java", text).unwrap();
    let execution = execute(&solution, Limits::default());
    assert!(execution.stdout == "true\n" && execution.stderr.contains("StackOverflowError"));
    assert_eq!(execute(&solution, Limits { stack_mib: Some(1024), ..Limits::default() }).exit_kind, ExitKind::Exit(0));
}

#[test]
#[ignore = "needs PyPy"]
fn python_runs_on_pypy_where_that_is_installed() {
    let solution = build_source("asks.py", "import __pypy__\nprint('1 1 n')").unwrap();
    assert!(
        solution.build_info().toolchain.as_ref().unwrap().starts_with("PyPy")
            && get_verdict(&solution, Limits::default()).is_none()
    );
}

#[test]
#[ignore = "needs C"]
fn stacks_are_the_judges() {
    let threaded = "#define _GNU_SOURCE\n#include <pthread.h>\n#include <stdio.h>\n\
        void *size(void *_) { pthread_attr_t a; size_t s; pthread_getattr_np(pthread_self(), &a);\n\
        pthread_attr_getstacksize(&a, &s); printf(\"%zu\", s >> 20); return 0; }\n\
        int main() { pthread_t t; return pthread_create(&t, 0, size, 0) || pthread_join(t, 0); }";
    assert_eq!(execute(&build_source("threaded.c", threaded).unwrap(), create_limits(10.0, 32_768)).stdout, "2");

    let endless = "int recurse(volatile char *p) { volatile char a[999]; a[0] = *p; return recurse(a) + a[1]; }\n\
                   int main() { return recurse(\"\"); }";
    let endless = build_source("endless.c", endless).unwrap();
    assert_eq!(
        (execute(&endless, create_limits(10.0, 64)).exit_kind, get_verdict(&endless, create_limits(10.0, 64))),
        (ExitKind::StackOverflow, Some(Verdict::Crash))
    );
}

#[test]
#[ignore = "needs C"]
fn pages_that_forks_share_count_once() {
    let text = "#include <stdio.h>\n#include <string.h>\n#include <sys/wait.h>\n#include <unistd.h>\n\
        char big[150 << 20];\n\
        int main() { memset(big, 1, sizeof big); for (int i = 0; i < 2; i++) if (!fork()) { usleep(200000); return big[5]; }\n\
        while (wait(0) > 0); puts(\"1 1 n\"); }";
    let solution = build_source("shared.c", text).unwrap();
    assert_eq!(get_verdict(&solution, create_limits(10.0, 200)), None);
    assert_eq!(get_verdict(&solution, create_limits(10.0, 100)), Some(Verdict::MemoryLimit));
}

#[test]
#[ignore = "needs C and Python"]
fn a_solutions_files_are_its_own_headers_and_modules_at_any_depth() {
    for (main, text, parts) in [
        ("whole.c", "#include <stdio.h>\n#include \"a.h\"\nint main() {}", [("a.h", "#include \"b.h\""), ("b.h", "")]),
        ("whole.py", "import os, first", [("first.py", "import second"), ("second.py", "")]),
        ("whole.rs", "mod one;\nfn main() {}", [("one.rs", "include!(\"two.rs\");"), ("two.rs", "fn two() {}")]),
    ] {
        let solution =
            build_files(&[(main, text), parts[0], parts[1], ("unrelated.txt", "")], Sandbox::detect()).unwrap();
        let names: Vec<_> =
            solution.source().unwrap().files.iter().map(|file| file.path.file_name().unwrap()).collect();
        assert_eq!(names, [main, parts[0].0, parts[1].0]);
        // The files have been deleted, so every build and execution uses the snapshot.
        assert_eq!(execute(&solution, Limits::default()).exit_kind, ExitKind::Exit(0));
        assert_eq!(
            solution.prepare_build(Instrumentation::Coverage, &|_| Control::Continue).unwrap(),
            karel_runner::HAS_FORK_SERVER
        );
    }
}

#[test]
fn a_compile_error_is_short_and_names_utf_16() {
    let error =
        build_source("many.rs", &format!("fn main() {{{}}}", "nowhere();\n".repeat(100))).err().unwrap().to_string();
    assert!(error.lines().count() < 50 && error.contains("nowhere") && error.ends_with("more lines]"), "{error}");
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("wide.cpp");
    std::fs::write(&path, b"\xff\xfei\0n\0t\0").unwrap();
    assert!(build_file(&path, Sandbox::detect()).err().unwrap().to_string().contains("UTF-16"));
}

#[test]
#[ignore = "needs Java"]
fn jvm_worker_outlives_each_way_to_exit_and_flush() {
    let text = r#"import java.io.*;
        class Main { public static void main(String[] a) throws IOException {
            System.err.print(java.lang.management.ManagementFactory.getRuntimeMXBean().getName());
            PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
            out.println("1 1 n");
            int mode = System.in.read();
            if (mode == 'c') out.close();
            if (mode == 'h' || mode == 's') Runtime.getRuntime().addShutdownHook(new Thread(out::flush));
            if (mode == 'h') Runtime.getRuntime().halt(3);
            if (mode == 'e') { out.flush(); Runtime.getRuntime().exit(0); }
            if (mode == 't') try { out.flush(); System.exit(0); } catch (Throwable thrown) { System.exit(1); }
        } }"#;
    let solution = build_source("Main.java", text).unwrap();
    let mut executor = common::create_executor(&solution, Limits::default());
    let mut process_names = BTreeSet::new();
    for mode in ["c", "h", "s", "e", "t", "c"] {
        let warm = common::execute_on(&mut executor, mode, LaunchMode::ForkServer).execution;
        let expected = if mode == "h" { ("", ExitKind::Exit(3)) } else { ("1 1 n\n", ExitKind::Exit(0)) };
        assert_eq!((&warm.stdout[..], warm.exit_kind), expected, "{mode}");
        process_names.insert(warm.stderr);
    }
    assert_eq!(process_names.len(), 1, "{process_names:?}");
}

/// Returns the lines of `solution` that execute on `input`, and the trace. The execution must pass unless it is truncated.
fn trace_lines(solution: &Solution, input: &str, work_limit: u64) -> (BTreeSet<u32>, Trace) {
    assert!(solution.prepare_build(Instrumentation::Coverage, &|_| Control::Continue).unwrap());
    let mut executor = Executor::new(solution, Instrumentation::Coverage, &Quiet);
    (executor.limits, executor.work_limit) = (Limits::default(), work_limit);
    let result = common::execute_on(&mut executor, input, LaunchMode::ForkServer);
    let trace = result.trace.clone().unwrap();
    assert!(trace.is_truncated || result.is_pass(), "{:?}", result.execution);
    let lines = trace.hits.iter().flat_map(|hit| &solution.sites()[hit.site as usize].lines);
    (lines.copied().collect(), trace)
}

#[test]
#[ignore = "needs Java"]
fn java_coverage_has_the_executed_lines_and_stops_at_the_work_limit() {
    let text = r#"class Main { public static void main(String[] a) throws Exception {
        int mode = System.in.read(), sum = 0;
        switch (mode) { case 'a': case 'b': case 'c':
            sum += 1000; break;
            default: sum = 2; }
        switch (mode * 1000) { case 97000: case 5:
            sum++; }
        try { sum /= mode - 'z'; }
        catch (ArithmeticException error) {
            sum = 0; }
        finally { while (mode == 'w') sum++; }
        System.out.println("1 1 n");
    } }"#;
    let solution = build_source("any name.java", text).unwrap();
    let find_branch_lines = |input| &trace_lines(&solution, input, u64::MAX).0 & &BTreeSet::from([4, 5, 7, 10, 12]);
    assert_eq!(find_branch_lines("a"), [4, 7, 12].into());
    assert_eq!(find_branch_lines("z"), [5, 10, 12].into());
    let (lines, trace) = trace_lines(&solution, "w", 1000);
    assert_eq!((trace.is_truncated, trace.work, lines.contains(&12)), (true, 1001, false));
}
