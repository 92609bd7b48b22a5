//! Submissions as people hand them in: several files, zip files, other languages, feedback and the build cache.
#![cfg(target_os = "linux")]

mod common;

use std::io::{Cursor, Write};

use common::{CommandOutput, MINIMAL_INPUT, TestDirectory, collect_field, create_c_solution};
use karel_model::{ProgressEvent, SkipReason};
use karel_report::render_event;
use serde_json::{Value, json};

const SCRIPT: &str = "#!/bin/sh\necho 1 1 n\n";
const KOTLIN_SOLUTION: &str = include_str!("solutions/karel.kt");
const C_MAIN: &str = "#include <stdio.h>\nconst char *answer(void);\nint main() { puts(answer()); }\n";
const C_LIBRARY: &str = "const char *answer(void) { return \"1 1 n\"; }\n";

/// Creates a directory with `files` and the test `data/1.in`, whose answer is `1 1 n`.
fn create_directory(files: &[(&str, &str)]) -> TestDirectory {
    let directory = TestDirectory::with_files(files);
    directory.write("data/1.in", MINIMAL_INPUT);
    directory
}

fn create_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Returns `[name, verdict]` for each row of `judging`.
fn list_verdicts(judging: &Value) -> Value {
    judging["solutions"].as_array().unwrap().iter().map(|row| json!([row["name"], row["verdict"]])).collect()
}

fn find_skip_reason(judging: &Value, path: &str) -> Option<SkipReason> {
    let file = judging["skipped_solutions"].as_array().unwrap().iter().find(|file| file["path"] == path)?;
    serde_json::from_value(file["reason"].clone()).ok()
}

/// Runs `karel` with the programs under `$KAREL_TEST_TOOLCHAINS`, if that is set, first in `$PATH`.
fn run_with_toolchains(directory: &TestDirectory, arguments: &str) -> CommandOutput {
    directory.run_shell(&format!("PATH=${{KAREL_TEST_TOOLCHAINS:+$KAREL_TEST_TOOLCHAINS/bin:}}$PATH karel {arguments}"))
}

#[test]
fn every_author_in_a_zip_file_has_a_row() {
    let directory = create_directory(&[]);
    let inner = create_zip(&[("project/solve", SCRIPT.as_bytes()), ("project/run_tests.sh", b"#!/bin/sh\nexit 1\n")]);
    let nested = (0..3).fold(inner.clone(), |zip, _| create_zip(&[("again.zip", &zip)]));
    let oversized = vec![b' '; (16 << 20) + 1];
    let class = create_zip(&[
        ("export/ada/../solve", SCRIPT.as_bytes()),
        ("export/ada/env/pyvenv.cfg", b""),
        ("export/ada/env/bin/pip", SCRIPT.as_bytes()),
        ("export/ada/cmake-build-debug/probe.c", b"int main() {}"),
        ("export/bo.zip", &inner),
        ("export/cy/report.pdf", b"%PDF"),
        ("export/di.zip", b"truncated"),
        ("export/ed.zip", &nested),
        ("export/flo/main.c", &oversized),
        ("__MACOSX/export/._ada", b""),
    ]);
    directory.write("class.zip", class);
    let judging = directory.run_karel("judge data class.zip --json").assert_status(2).parse_json();
    assert_eq!(collect_field(&judging["solutions"], "author"), json!(["ada", "bo", "cy", "di", "ed", "flo"]));
    let verdicts = json!(["accepted", "accepted", "not judged", "not judged", "not judged", "not judged"]);
    assert_eq!(collect_field(&judging["solutions"], "verdict"), verdicts);
    for (path, expected) in [
        ("ada/env", SkipReason::InstalledPackages),
        ("ada/cmake-build-debug", SkipReason::BuildDirectory),
        ("bo.zip/project/run_tests.sh", SkipReason::Helper),
        ("di.zip", SkipReason::InvalidZip),
        ("ed.zip/again.zip/again.zip", SkipReason::TooLarge),
        ("flo/main.c", SkipReason::TooLarge),
    ] {
        assert_eq!(find_skip_reason(&judging, &format!("class.zip/export/{path}")), Some(expected), "{path}");
    }
    let table = directory.run_karel("judge data class.zip --csv").stdout;
    assert!(table.lines().any(|record| record.contains(",\"cy\",") && record.contains("report.pdf")), "{table}");

    // A row's name is a path that every command accepts, as a replay command needs.
    let name = judging["solutions"][1]["name"].as_str().unwrap();
    assert_eq!(name, "class.zip/export/bo.zip/project/solve");
    directory.run_karel(&format!("shrink data/1.in {name}")).assert_status(0);
    directory.run_karel("shrink data/1.in class.zip/export/ada").assert_status(0);
    directory.run_karel("shrink data/1.in class.zip").assert_status(2).assert_output_contains(name);
    directory.run_karel("judge data class.zip/missing.c").assert_status(2).assert_output_contains("missing.c");
}

#[test]
#[ignore = "needs C, C++, Python and Java"]
fn files_that_build_together_are_one_solution() {
    let java_main =
        "package p;\nimport q.*;\npublic class Main { public static void main(String[] a) { Helper.print(); } }";
    let directory = create_directory(&[
        ("class/c/main.c", C_MAIN),
        ("class/c/lib.c", C_LIBRARY),
        ("class/c/lib_old.c", C_LIBRARY),
        ("class/c/other.c", "int main() { return 1; }"),
        ("class/cpp/src/main.cpp", "#include \"robot.h\"\nint main() { Robot().print(); }"),
        ("class/cpp/src/impl.cpp", "#include <cstdio>\n#include \"robot.h\"\nvoid Robot::print() { puts(\"1 1 n\"); }"),
        ("class/cpp/include/robot.h", "struct Robot { void print(); };"),
        ("class/java/src/p/Main.java", java_main),
        (
            "class/java/src/q/Helper.java",
            "package q;\npublic class Helper { public static void print() { System.out.println(\"1 1 n\"); } }",
        ),
        ("class/python/main.py3", "from robot.cli import run\nrun()\n"),
        ("class/python/robot/__init__.py", ""),
        ("class/python/robot/cli.py", "def run():\n    input()\n    print('1 1 n')\n"),
        ("class/python/robot/unused.py", "SIZE = 40\n"),
        ("class/python/gen_tests.py", "print(int(input()))\n"),
        ("class/python/venv/lib/six.py", "print(input())\n"),
        ("class/unlinked/main.c", C_MAIN),
    ]);
    let judging = directory.run_karel("judge data class --json").assert_status(1).parse_json();
    let expected = json!([
        ["class/c/main.c", "accepted"],
        ["class/c/other.c", "crash"],
        ["class/cpp/src/main.cpp", "accepted"],
        ["class/java/src/p/Main.java", "accepted"],
        ["class/python/main.py3", "accepted"],
        ["class/unlinked/main.c", "compile error"],
    ]);
    assert_eq!(list_verdicts(&judging), expected);
    assert_eq!(find_skip_reason(&judging, "class/python/gen_tests.py"), Some(SkipReason::Helper));
    for solution in ["class/c/main.c", "class/cpp", "class/cpp/src/main.cpp", "class/java/src/p/Main.java"] {
        directory.run_karel(&format!("shrink data/1.in {solution}")).assert_status(0);
    }
    directory.run_shell("cd class/c && karel judge ../../data main.c").assert_status(0);
}

#[test]
#[ignore = "needs C"]
fn suspect_is_found_in_a_linked_file() {
    let main = format!("int adjust(int pose);\n{}", create_c_solution("", "pose = adjust(pose);"));
    let library = "int adjust(int pose) {\n    return pose + 1;\n}\n";
    let directory = create_directory(&[("main.c", &main), ("lib.c", library)]);
    let finding = directory.run_karel("shrink data/1.in main.c --json").expect_finding();
    let suspects = finding["suspects"].as_array().unwrap();
    assert!(suspects.iter().any(|suspect| suspect["file"] == "lib.c" && suspect["line"] == 2), "{}", finding["report"]);
}

#[test]
#[ignore = "needs C"]
fn package_files_a_solution_with_its_dependencies_as_plain_text() {
    let main = format!("\u{feff}{}", C_MAIN.replace('\n', "\r\n"));
    let directory = TestDirectory::with_files(&[("wrong/still.c", &main), ("wrong/lib.c", C_LIBRARY)]);
    directory.run_karel("package problem wrong --seed 1 --tests 3 --max-depth 100").assert_status(0);
    assert_eq!(directory.read("problem/submissions/wrong_answer/still/main.c"), C_MAIN);
    assert_eq!(directory.read("problem/submissions/wrong_answer/still/lib.c"), C_LIBRARY);
}

#[test]
#[ignore = "needs C"]
fn feedback_page_has_only_its_authors_results() {
    let directory = create_directory(&[
        ("class/grace/karel.c", &create_c_solution("", "pose ^= 1;")),
        ("class/linus/karel.c", "int main() { return undeclared_name; }"),
        ("class/niklaus/report.pdf", "%PDF"),
    ]);
    directory.run_karel("judge data class --feedback pages").assert_status(1);
    let authors = ["grace", "linus", "niklaus"];
    for (author, expected) in authors.into_iter().zip(["1 1 n", "undeclared_name", "report.pdf"]) {
        let page = directory.read(format!("pages/{author}.html"));
        assert!(page.contains(expected), "{page}");
        assert!(authors.iter().all(|other| page.contains(other) == (*other == author)), "{page}");
    }
    assert!(directory.read("pages/grace.html").contains("class/grace/karel.c:"), "the page has no suspect");
    directory.write("pages/linus.html", "the coach's own notes");
    directory.run_karel("judge data class --feedback pages").assert_status(2);
    assert_eq!(directory.read("pages/linus.html"), "the coach's own notes");
}

#[test]
#[ignore = "needs C and C++"]
fn newer_language_version_is_used_where_the_default_fails() {
    let directory = create_directory(&[
        ("new/a.c", "int puts(const char *);\nint main() { bool ok = true; puts(\"1 1 n\"); return !ok; }"),
        (
            "new/b.cpp",
            "#include <cstdio>\n#include <cstddef>\n#include <utility>\nint main() { puts(\"1 1 n\"); std::to_underlying(std::byte()); }",
        ),
        ("new/c.rs", "fn main() { if let Some(x) = Some(1) && x > 0 { println!(\"1 1 n\") } }"),
    ]);
    let judging = directory.run_karel("judge data new --json").assert_status(0).parse_json();
    for (row, expected) in judging["solutions"].as_array().unwrap().iter().zip(["gnu2x", "gnu++2b", "2024"]) {
        assert!(row["toolchain"].as_str().unwrap().contains(expected), "{row}");
    }
}

#[test]
fn language_table_adds_and_overrides_rows() {
    let table = "shell:\n  files: '*.shell'\n  compile: 'sh -n {mainfile}'\n  run: 'sh {mainfile}'\n\
                 go:\n  compile: 'absent-compiler {files}'\n";
    let directory = create_directory(&[
        ("table.yaml", table),
        ("all/a.shell", "echo 1 1 n"),
        ("all/b.shell", "if"),
        ("all/c.go", "func main() {}"),
    ]);
    let judging = directory.run_karel("judge data all --languages table.yaml --json").assert_status(1).parse_json();
    assert_eq!(collect_field(&judging["solutions"], "verdict"), json!(["accepted", "compile error", "not judged"]));
    assert!(judging["solutions"][2]["message"].as_str().unwrap().contains("absent-compiler"));

    directory.write("data/2.in", MINIMAL_INPUT.replace('m', "l"));
    let finding = directory.run_karel("shrink data/2.in all/a.shell --languages table.yaml --json").expect_finding();
    directory.run_shell(finding["replay"].as_str().unwrap()).assert_status(1);

    for (invalid_table, expected) in [
        ("a: {files: '*.a'}", "`run`"),
        ("a: {files: '*.a', run: '{program}'}", "{binary}"),
        ("a: {file: '*.a'}", "`file`"),
        ("- a", "line 1"),
    ] {
        directory.write("table.yaml", invalid_table);
        directory.run_karel("judge data all --languages table.yaml").assert_status(2).assert_output_contains(expected);
    }
}

#[test]
#[ignore = "needs Go, Mono and Node.js"]
fn built_in_table_languages_build_from_several_files() {
    let directory = create_directory(&[
        ("class/cs/Program.cs", "class Program { static void Main() { System.Console.WriteLine(Robot.Answer); } }"),
        ("class/cs/Robot.cs", "static class Robot { public const string Answer = \"1 1 n\"; }"),
        ("class/go/main.go", "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(answer()) }\n"),
        ("class/go/robot.go", "package main\nfunc answer() string { return \"1 1 n\\n\" }\n"),
        ("class/js/main.js", "require('fs').readFileSync(0);\nconsole.log(require('./robot').answer);\n"),
        ("class/js/robot.js", "exports.answer = '1 1 n';\n"),
    ]);
    let judging = run_with_toolchains(&directory, "judge data class --json").assert_status(0).parse_json();
    assert_eq!(collect_field(&judging["solutions"], "author"), json!(["cs", "go", "js"]));
}

/// Asserts that `solution` passes a few cases, and that the JVM worker agrees with a new process.
fn assert_passes_in_worker(directory: &TestDirectory, solution: &str) {
    let output =
        run_with_toolchains(directory, &format!("stress {solution} --seed 1 --cases 8 --family tiny --jobs 1 --json"));
    let output = output.assert_status(0);
    assert!(!output.stderr.contains(&render_event(ProgressEvent::ForkServerDisabled)), "{}", output.stderr);
}

#[test]
#[ignore = "needs Kotlin and Java 25"]
fn kotlin_and_compact_java_run_in_the_worker() {
    let (solver, main) = KOTLIN_SOLUTION.split_at(KOTLIN_SOLUTION.find("fun main").unwrap());
    let java =
        "void main() throws Exception { new ProcessBuilder(\"karel\", \"solve\").inheritIO().start().waitFor(); }";
    let directory = TestDirectory::with_files(&[("karel.kt", main), ("solver.kt", solver), ("my-solution.java", java)]);
    assert_passes_in_worker(&directory, "karel.kt");
    assert_passes_in_worker(&directory, "my-solution.java");
}

#[test]
#[ignore = "needs C"]
fn unchanged_source_is_not_compiled_again() {
    let directory = create_directory(&[]);
    // The executable prints when it was compiled, and its own path.
    directory.write_executable("tools/bin/stamping-cc", "#!/bin/sh\nexec cc -DSTAMP=\\\"$(date +%s%N)\\\" \"$@\"\n");
    let source = "#include <stdio.h>\nint main() { fputs(STAMP __FILE__, stderr); return 1; }";
    directory.write("stamp.c", source);
    let read_stderr = || {
        let line = "XDG_CACHE_HOME=$PWD/cache CC=$PWD/tools/bin/stamping-cc karel shrink data/1.in stamp.c --json";
        let finding = directory.run_shell(&format!("rm -rf karel-findings; {line}")).expect_finding();
        directory.read(std::path::Path::new(finding["input"].as_str().unwrap()).with_file_name("stderr.txt"))
    };
    let first = read_stderr();
    assert_eq!(first.trim_start_matches(char::is_numeric).trim(), "stamp.c");
    assert_eq!(read_stderr(), first);
    directory.write("stamp.c", format!("{source}\n"));
    let edited = read_stderr();
    assert_ne!(edited, first);
    directory.run_shell("for entry in cache/karel/builds/*; do echo >> $entry; done").assert_status(0);
    assert_ne!(read_stderr(), edited, "a corrupt entry was used");

    let script = format!("! ls {0} && ! touch {0}/planted && solve", directory.join("cache/karel/builds").display());
    directory.write_submission("accesses-cache", &script);
    directory.run_shell("XDG_CACHE_HOME=$PWD/cache karel judge data accesses-cache").assert_status(0);
}
