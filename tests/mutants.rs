//! `grade --mutants`, and `package --accepted` with and without `--mutants`.
#![cfg(target_os = "linux")]

mod common;

use common::{TestDirectory, create_c_solution};

/// Correct on programs of turns alone.
const TURN_SOLUTION: &str = "import sys
tokens = sys.stdin.read().split()
row, column, heading, program = tokens[-4:]
print(row, column, 'nwse'[('nwse'.index(heading) + len(program)) % 4])
";

#[test]
#[ignore = "needs C"]
fn survivor_passes_the_data_and_fails_its_input() {
    let directory = TestDirectory::with_files(&[("data/1.in", "1 1 0 1\n.\n1 1 n\nlm\n"), ("data/1.ans", "1 1 w\n")]);
    directory.write("correct.c", create_c_solution("", ""));
    let grade =
        directory.run_karel("grade data correct.c --mutants --json --html grade.html").assert_status(1).parse_json();
    let report = &grade["mutation"][0];
    let survivors = report["survivors"].as_array().unwrap();
    let [total, killed, unresolved] = ["total", "killed", "unresolved"].map(|key| report[key].as_u64().unwrap());
    assert!(killed > 0 && !survivors.is_empty(), "{report}");
    assert_eq!(total, killed + unresolved + survivors.len() as u64);
    for survivor in [&survivors[0], &survivors[survivors.len() - 1]] {
        let [source, input, edited] = ["source", "input", "edited"].map(|key| survivor[key].as_str().unwrap());
        assert_eq!(
            directory.read(source).lines().nth(survivor["line"].as_u64().unwrap() as usize - 1).unwrap().trim(),
            edited
        );
        directory.run_karel(&format!("judge data {source}")).assert_status(0);
        directory.run_karel(&format!("judge {input} {source}")).assert_status(1);
        assert!(directory.read("grade.html").contains(&format!("correct.c:{}", survivor["line"])));
    }
}

#[test]
#[ignore = "needs C"]
fn accepted_solution_is_filed_and_its_mutants_are_analysed() {
    let directory = TestDirectory::new();
    directory.write("correct.c", create_c_solution("", ""));
    let arguments = "--seed 1 --max-rows 6 --max-columns 6 --max-procedures 4 --accepted correct.c --mutants";
    directory
        .run_karel(&format!("package problem {arguments}"))
        .assert_status(0)
        .assert_output_contains("mutants are killed");
    assert_eq!(directory.read("problem/submissions/accepted/correct.c"), directory.read("correct.c"));
    directory.run_karel("judge problem correct.c").assert_status(0);
}

#[test]
#[ignore = "needs Python"]
fn package_is_not_written_if_an_accepted_solution_fails() {
    let directory = TestDirectory::with_files(&[("turns.py", TURN_SOLUTION)]);
    let arguments = "--seed 1 --max-rows 6 --max-columns 6 --max-procedures 4 --accepted turns.py";
    directory
        .run_karel(&format!("package problem {arguments}"))
        .assert_status(2)
        .assert_output_contains("turns.py is given as accepted");
    assert!(!directory.join("problem").exists());
}
