//! `assert_correct`, as the test of a user's crate calls it.

use std::panic::catch_unwind;

use karel_harness::assert_correct;
use karel_language::{print_answers, read};

fn solve_input(input: &str) -> String {
    print_answers(&karel_interpreter::solve(&read(input.as_bytes()).unwrap()))
}

/// Findings are saved under the working directory, which all threads share, so this is the only test in the file.
#[test]
fn assert_correct_panics_only_for_a_wrong_function() {
    let directory = tempfile::tempdir().unwrap();
    std::env::set_current_dir(&directory).unwrap();

    assert_correct("correct", solve_input);
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);

    let payload = catch_unwind(|| assert_correct("wrong", |input| solve_input(input).replace("inf", "1 1 n")));
    let message = payload.unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("wrong") && message.contains("missed inf"), "{message}");
    assert_eq!(directory.path().join("karel-findings").read_dir().unwrap().count(), 1);
}
