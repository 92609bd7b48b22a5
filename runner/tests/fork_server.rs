//! A fork server shows what a new process would, and does serve several executions.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

mod common;

use std::collections::HashSet;

use common::{build_source, create_executor, create_limits, execute_on};
use karel_model::{ExitKind, Limits};
use karel_runner::LaunchMode::{ForkServer, NewProcess};

/// The solution counts its executions in a global, leaves a file, and does what its input says. For
/// `who` it prints its parent's process ID, or in Java its own.
fn assert_like_new_process(name: &str, text: &str) {
    let solution = build_source(name, text).unwrap();
    let mut executor = create_executor(&solution, create_limits(0.3, 512));
    assert!(execute_on(&mut executor, "hang", ForkServer).execution.exit_kind.is_timeout());
    executor.limits = create_limits(10.0, 512);
    let mut execute = |input, launch_mode| execute_on(&mut executor, input, launch_mode).execution;
    for (input, status) in [("one", Some(0)), ("exit", Some(3)), ("die", None), ("thread", Some(0)), ("two", Some(0))] {
        let (served, new) = (execute(input, ForkServer), execute(input, NewProcess));
        assert_eq!((served.exit_kind, &served.stdout), (new.exit_kind, &new.stdout), "{name} {input}");
        assert!(served.created_files == ["left"] && new.created_files == ["left"]);
        if let Some(status) = status {
            assert_eq!((served.exit_kind, served.stdout), (ExitKind::Exit(status), format!("{input} 1 false\n")));
        }
    }
    let process_ids = [ForkServer, ForkServer, NewProcess].map(|launch_mode| execute("who", launch_mode).stderr);
    assert!(process_ids[0] == process_ids[1] && process_ids[1] != process_ids[2], "{name} is not run by one server");
}

const PYTHON: &str = r#"
import builtins, os, sys, threading, time
builtins.runs = getattr(builtins, "runs", 0) + 1
word, found = open(0).read(), os.path.exists("left")
open("left", "w").close()
out = open(1, "w")
def say():
    time.sleep(0.02)
    out.write(f"{word} {runs} {str(found).lower()}\n")
threading.Thread(target=say).start() if word == "thread" else say()
if word == "who": print(os.getppid(), file=sys.stderr)
if word == "exit": sys.exit(3)
if word == "die": raise KeyError
while word == "hang": pass
"#;

#[test]
fn a_forked_rust_program_is_like_a_new_process() {
    let text = r#"static RUNS: std::sync::atomic::AtomicU8 = std::sync::atomic::AtomicU8::new(1);
    fn main() {
        let word = std::io::read_to_string(std::io::stdin()).unwrap();
        let line = format!("{word} {} {}", RUNS.fetch_add(1, std::sync::atomic::Ordering::Relaxed), std::fs::read("left").is_ok());
        std::fs::write("left", "").unwrap();
        std::thread::spawn(move || println!("{line}")).join().unwrap();
        match &word[..] {
            "who" => eprintln!("{}", std::os::unix::process::parent_id()),
            "exit" => std::process::exit(3),
            "die" => std::process::abort(),
            "hang" => loop { std::thread::park() },
            _ => {}
        }
    }"#;
    assert_like_new_process("served.rs", text);
}

#[test]
#[ignore = "needs C++"]
fn a_forked_cpp_program_is_like_a_new_process() {
    let text = r#"#include <iostream>
    #include <string>
    #include <unistd.h>
    std::string word = [] { std::string word; std::cin >> word; return word; }();
    int runs;
    int main() {
        std::cout << word << ' ' << ++runs << (access("left", F_OK) ? " false" : " true") << std::endl;
        fclose(fopen("left", "w"));
        if (word == "who") std::cerr << getppid();
        if (word == "die") abort();
        while (word == "hang") pause();
        return word == "exit" ? 3 : 0;
    }"#;
    assert_like_new_process("served.cpp", text);
}

#[test]
#[ignore = "needs CPython and PyPy"]
fn a_forked_python_is_like_a_new_process() {
    assert_like_new_process("pypy.py", PYTHON);
    // PyPy has no such module, so this runs on CPython.
    assert_like_new_process("cpython.py", &format!("import _symtable{PYTHON}"));
}

#[test]
#[ignore = "needs Java"]
fn a_long_lived_jvm_is_like_a_new_process() {
    let text = r#"public class Served {
        static int runs;
        public static void main(String[] arguments) throws Exception {
            String word = new String(System.in.readAllBytes());
            String line = word + " " + ++runs + " " + !new java.io.File("left").createNewFile();
            Runnable say = () -> { System.out.println(line); System.out.close(); };
            if (word.equals("thread")) new Thread(say).start(); else say.run();
            System.in.close();
            if (word.equals("who")) System.err.println(ProcessHandle.current().pid());
            if (word.equals("exit")) System.exit(3);
            if (word.equals("die")) throw new Error();
            if (word.equals("hang")) Thread.sleep(1 << 30);
        }
    }"#;
    assert_like_new_process("Served.java", text);
}

#[test]
#[ignore = "needs C"]
fn forks_see_many_address_layouts_and_any_global_name_is_free() {
    let text =
        "#include <stdio.h>\nint syscall, fork, read, close, wait4;\nint main() { int local; printf(\"%p\", &local); }";
    let solution = build_source("layouts.c", text).unwrap();
    let mut executor = create_executor(&solution, Limits::default());
    let addresses: HashSet<String> =
        (0..400).map(|_| execute_on(&mut executor, "", ForkServer).execution.stdout).collect();
    assert!((5..40).contains(&addresses.len()), "{addresses:?}");
}

#[test]
#[ignore = "needs C"]
fn what_a_fork_starts_ends_with_it() {
    let text = "#include <stdio.h>\n#include <unistd.h>\n\
                int main() { int child = fork(); if (child) return printf(\"%d\", child) < 0; setsid(); pause(); }";
    let solution = build_source("leaves.c", text).unwrap();
    let mut executor = create_executor(&solution, Limits::default());
    let child = execute_on(&mut executor, "", ForkServer).execution.stdout;
    assert!(child.parse::<u32>().is_ok() && !std::path::Path::new("/proc").join(child).exists());
}

#[test]
#[ignore = "needs Java"]
fn a_long_lived_jvm_prints_nothing_after_an_exit_and_misses_no_hook() {
    let bodies = [
        ("try { out.print(1); System.exit(0); } finally { out.flush(); }", ""),
        ("try { out.print(1); System.exit(0); } catch (Throwable error) { out.flush(); }", ""),
        ("try { out.print(1); Runtime.getRuntime().halt(0); } finally { out.close(); }", ""),
        ("out.print(1); out.flush(); try { System.exit(0); } finally { out.print(2); out.flush(); }", "1"),
        ("Runtime.getRuntime().addShutdownHook(new Thread(out::flush)); out.print(1);", "1"),
        ("out.print(1);", ""),
    ];
    for (body, expected) in bodies {
        let text = format!(
            "import java.io.*; public class Main {{ public static void main(String[] arguments) {{ \
             PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out)); {body} }} }}"
        );
        let solution = build_source("Main.java", &text).unwrap();
        let mut executor = create_executor(&solution, Limits::default());
        for launch_mode in [NewProcess, ForkServer, ForkServer] {
            assert_eq!(
                execute_on(&mut executor, "", launch_mode).execution.stdout,
                expected,
                "{body} in {launch_mode:?}"
            );
        }
    }
}
