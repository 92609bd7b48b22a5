//! Each kind of evidence localizes an injected fault to its line.
#![cfg(target_os = "linux")]

mod common;

use common::{TestDirectory, create_c_solution, find_variant, get_remark};
use karel_testdata::package::ACCEPTED_SOLUTION;
use serde_json::Value;

/// Shrinks `input` on `source`, asserts that the line of the first suspect contains `expected`, and returns the finding.
#[track_caller]
fn assert_top_suspect(name: &str, source: &str, input: &str, expected: &str) -> Value {
    let directory = TestDirectory::new();
    directory.write(name, source);
    directory.write("case.in", input);
    let finding = directory.run_karel(&format!("shrink case.in {name} --json --time-limit 1")).expect_finding();
    let line = finding["suspects"][0]["line"].as_u64().unwrap_or_else(|| panic!("no suspect in {}", finding["report"]));
    assert!(
        source.lines().nth(line as usize - 1).unwrap().contains(expected),
        "{}",
        finding["report"].as_str().unwrap()
    );
    assert_eq!(directory.read(name), source);
    finding
}

/// Returns the contents of the first evidence with `tag` on any suspect of `finding`.
fn find_evidence<'a>(finding: &'a Value, tag: &str) -> Option<&'a Value> {
    finding["details"]["suspects"].as_array().unwrap().iter().find_map(|suspect| find_variant(&suspect["clues"], tag))
}

const TURN_INPUT: &str = "1 1 0 1\n.\n1 1 n\nlll\n";

/// Correct on programs of turns alone, once `TURNS` is filled in with a statement that counts them.
const TURN_SOLUTION: &str = r#"#include <stdio.h>
int main() {
    int rows, columns, procedures, runs, row, column;
    char text[200], heading;
    scanf("%d %d %d %d", &rows, &columns, &procedures, &runs);
    for (int line = 0; line < rows + procedures; ++line) scanf("%s", text);
    while (runs--) {
        scanf("%d %d %c %s", &row, &column, &heading, text);
        int turns = heading == 'w' ? 1 : heading == 's' ? 2 : heading == 'e' ? 3 : 0;
        for (char* at = text; *at; ++at)
            turns += *at == 'l';
        TURNS
        printf("%d %d %c\n", row, column, "nwse"[turns % 4]);
    }
}
"#;

#[test]
#[ignore = "needs C"]
fn crash_and_hang_are_localized() {
    assert_top_suspect(
        "null.c",
        &TURN_SOLUTION.replace("TURNS", "if (turns == 3) *(volatile int *)0 = 1;"),
        TURN_INPUT,
        "volatile",
    );
    let hangs = TURN_SOLUTION.replace("TURNS", "for (volatile int left = turns; left == 3; left = left * 1) {}");
    assert_top_suspect("hangs.c", &hangs, TURN_INPUT, "volatile");
}

#[test]
#[ignore = "needs C++"]
fn wrong_answer_is_localized_to_the_line_whose_mutation_fixes_it() {
    let wrong = ACCEPTED_SOLUTION.replace("(pose + 1) & 3", "(pose - 1) & 3");
    let finding = assert_top_suspect("wrong.cpp", &wrong, "1 1 0 1\n.\n1 1 n\nl\n", "(pose - 1)");
    assert!(finding["suspects"].as_array().unwrap().len() <= 5);
}

#[test]
#[ignore = "needs Java"]
fn java_source_is_mutated_despite_its_declarations() {
    // It has arrays, generic types, constants and final fields, none of which may be edited freely.
    let source = include_str!("../benches/faults/training/shared-loops-move-distances/Main.java");
    let directory = TestDirectory::new();
    directory.write("Main.java", source.replace("Math.min(total, 40)", "Math.min(total, rows)"));
    directory.write("case.in", "1 3 1 1\n...\nA=mm\n1 1 e\nAub()\n");
    let finding = directory.run_karel("shrink case.in Main.java --json").expect_finding();
    assert!(find_evidence(&finding, "mends").is_some(), "{}", finding["report"]);
}

#[test]
#[ignore = "needs Python"]
fn exception_is_localized_to_user_code() {
    let source = "import json\n\ndef parse():\n    return json.loads('{')\n\nparse()\n";
    assert_top_suspect("throws.py", source, TURN_INPUT, "json.loads");
}

#[test]
#[ignore = "needs Python"]
fn infinite_loop_is_not_mistaken_for_recursion() {
    let source = "def run(depth):\n    if depth:\n        turns = 0\n        while turns < 4:\n            run(depth - 1)\n\nrun(1)\n";
    assert_top_suspect("spins.py", source, TURN_INPUT, "while");
}

#[test]
#[ignore = "needs Python"]
fn recursion_limit_is_reported_without_a_fix() {
    let directory = TestDirectory::new();
    let source = r#"import subprocess, sys
text = sys.stdin.buffer.read()
def karel(*words):
    return subprocess.run(["karel", *words], input=text, capture_output=True)
def descend(left):
    return descend(left - 1) if left > 0 else 0
descend(5000 * karel("validate", "-", "--max-depth", "30").returncode)
sys.stdout.buffer.write(karel("solve").stdout)
"#;
    directory.write("shallow.py", source);
    directory.write(
        "deep.in",
        directory.run_karel("gen --seed 1 --family depth --size 32 --ending halts").assert_status(0).stdout,
    );
    let finding = directory.run_karel("shrink deep.in shallow.py --json").expect_finding();
    assert_eq!(get_remark(&finding, "reported")["kind"], "recursion-limit");
    let has_evidence = ["recursion", "mends", "mends-some"].map(|tag| find_evidence(&finding, tag).is_some());
    assert_eq!(has_evidence, [true, false, false], "{}", finding["report"]);
}

#[test]
fn command_gets_the_nearest_passing_input() {
    let directory = TestDirectory::new();
    directory.write("case.in", TURN_INPUT);
    let finding = directory.run_karel(r#"shrink case.in --json -- sh -c 'karel solve | sed s/e/w/'"#).expect_finding();
    let inputs = get_remark(&finding, "nearest-right");
    directory.write("near.in", inputs[1].as_str().unwrap());
    assert!(!directory.run_karel("solve near.in").stdout.contains('e'));
    assert!(inputs[0].as_str().unwrap().len().abs_diff(inputs[1].as_str().unwrap().len()) <= 1);
}

/// A correct solution, which copies its input through two buffers to `karel solve`.
const BUFFERING_SOLUTION: &str = r#"#include <stdio.h>
char text[65536];
char first_row[64];
int main(void) {
    unsigned length = 0;
    for (int next; (next = getchar()) != EOF;) text[length++] = next;
    sscanf(text, "%*d %*d %*d %*d %s", first_row);
    FILE *solver = popen("karel solve", "w");
    fputs(text, solver);
    return pclose(solver) != 0;
}
"#;

/// Returns an input with an empty board of `row_count` rows and 40 columns.
fn create_wide_input(row_count: usize) -> String {
    format!("{row_count} 40 0 1\n{}1 1 n\nm\n", (".".repeat(40) + "\n").repeat(row_count))
}

#[test]
#[ignore = "needs C"]
fn integer_overflow_is_localized_by_widening_its_type() {
    let source = BUFFERING_SOLUTION.replace("unsigned length", "unsigned char length");
    let finding = assert_top_suspect("narrow.c", &source, &create_wide_input(7), "unsigned char length");
    assert_eq!(find_evidence(&finding, "mends").unwrap()["edited"], "unsigned length = 0;");
}

#[test]
#[ignore = "needs C"]
fn buffer_overflow_is_localized_by_enlarging_its_array() {
    let source = BUFFERING_SOLUTION.replace("first_row[64]", "first_row[32]");
    let finding = assert_top_suspect("short.c", &source, &create_wide_input(1), "first_row[32]");
    assert_eq!(find_evidence(&finding, "mends").unwrap()["edited"], "char first_row[64];");
}

const NULL_DEREFERENCE: &str = "int main(void) {\n    volatile int *pointer = 0;\n    return *pointer;\n}\n";

#[test]
#[ignore = "needs C"]
fn line_directive_does_not_move_a_suspect() {
    for name in ["bundled.c", "other.c"] {
        let source = format!("int unused;\n\n\n#line 1 \"{name}\"\n{NULL_DEREFERENCE}");
        let finding = assert_top_suspect("bundled.c", &source, TURN_INPUT, "return *pointer");
        assert_eq!(finding["suspects"][0]["file"], "bundled.c");
    }
}

/// A fault of `create_c_solution`, and an input that shows it.
const WRONG_TURN: [&str; 2] = ["(pose + 1) & 3", "(pose - 1) & 3"];
const ONE_TURN_INPUT: &str = "1 1 0 1\n.\n1 1 n\nl\n";

#[test]
#[ignore = "needs C"]
fn source_that_includes_or_executes_itself_is_localized() {
    let restart =
        r#"if (!getenv("RESTARTED")) { setenv("RESTARTED", "1", 1); execl("/proc/self/exe", "solution", NULL); }"#;
    let restarting = create_c_solution(restart, "");
    let including =
        format!("#ifndef AGAIN\n#define AGAIN\n#include __FILE__\n#else\n{}#endif\n", create_c_solution("", ""));
    for source in [restarting, including] {
        assert_top_suspect("wrong.c", &source.replace(WRONG_TURN[0], WRONG_TURN[1]), ONE_TURN_INPUT, WRONG_TURN[1]);
    }
}

#[test]
#[ignore = "needs Python"]
fn fault_in_an_imported_module_is_localized() {
    let main = "import sys\nfrom turning import turn\nrow, column, heading, program = sys.stdin.read().split()[-4:]\nprint(row, column, turn(heading, program.count('l')))\n";
    let module = "def turn(heading, count):\n    return 'nwse'[('nwse'.index(heading) - count) % 4]\n";
    let directory =
        TestDirectory::with_files(&[("main.py", main), ("turning.py", module), ("case.in", ONE_TURN_INPUT)]);
    let suspect = &directory.run_karel("shrink case.in main.py --json").expect_finding()["suspects"][0];
    assert_eq!((&suspect["file"], &suspect["line"]), (&"turning.py".into(), &2.into()));
}

#[test]
fn rust_source_is_mutated() {
    let correct = include_str!("../benches/faults/training/turn-summaries-divergence/solution.rs");
    let source = correct.replace("(pose + count) % 4", "(pose * count) % 4");
    let finding = assert_top_suspect("wrong.rs", &source, ONE_TURN_INPUT, "pose * count");
    assert!(find_evidence(&finding, "mends").is_some(), "{}", finding["report"]);
}

#[test]
#[ignore = "needs C"]
fn edit_is_not_offered_if_another_input_still_fails() {
    // The second fault shows only on large boards, so fixing the turn does not make it correct.
    let source = create_c_solution("", "if (rows > 10) pose ^= 1;").replace(WRONG_TURN[0], WRONG_TURN[1]);
    let directory = TestDirectory::with_files(&[("turns.c", &source), ("case.in", ONE_TURN_INPUT)]);
    let finding = directory.run_karel("shrink case.in turns.c --json").expect_finding();
    assert_eq!(["mends", "mends-some"].map(|tag| find_evidence(&finding, tag).is_some()), [false, true]);
}

#[test]
#[ignore = "needs C"]
fn finding_without_a_suspect_says_why() {
    let source =
        format!("#ifndef __OPTIMIZE__\n#error needs optimization\n#endif\n{}", create_c_solution("", "pose ^= 1;"));
    let directory = TestDirectory::with_files(&[("wrong.c", &source), ("case.in", TURN_INPUT)]);
    let finding = directory.run_karel("shrink case.in wrong.c --json").expect_finding();
    assert_eq!(get_remark(&finding, "no-suspect"), "build-failed");
}
