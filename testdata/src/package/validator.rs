//! The validators and the checker that a package includes.

use karel_model::{Bounds, Measure, Subtask};

use super::template::replace_once;

const INPUT_VALIDATOR: &str = include_str!("../../assets/input_validator.cpp");

/// A C++11 program that exits with 42 if an answer file is well-formed, given the path of its input.
pub const ANSWER_VALIDATOR: &str = include_str!("../../assets/answer_validator.cpp");

/// A C++17 program that compares an output with an answer, as checkers made with testlib do.
pub const TESTLIB_CHECKER: &str = include_str!("../../assets/check.cpp");

/// The static measures, in the order of the fields of the validator's `Limits`.
const LIMIT_FIELDS: [Measure; 9] = {
    use Measure::{Branches, Columns, Commands, Length, Loops, Nesting, Procedures, Rows, Runs};
    [Rows, Columns, Procedures, Runs, Length, Nesting, Commands, Loops, Branches]
};

/// Returns a C++11 program that exits with 42 if its standard input is valid, and with 43 if not. With the
/// arguments `--group N` it checks the bounds of that one of `subtasks` too. It cannot check bounds on runs.
pub fn render_input_validator(bounds: Bounds, subtasks: &[Subtask]) -> String {
    let render_row = |bounds: Bounds| {
        format!("    {{{}}},\n", LIMIT_FIELDS.map(|measure| bounds.get_static_max(measure).to_string()).join(", "))
    };
    let all_bounds = [bounds].into_iter().chain(subtasks.iter().map(|subtask| bounds.intersect(subtask.bounds)));
    replace_once(INPUT_VALIDATOR, &render_row(Bounds::default()), &all_bounds.map(render_row).collect::<String>())
}

/// Returns the input validator with the exit statuses of testlib: 0 if the input is valid, and 3 if not.
pub fn render_testlib_validator(bounds: Bounds, subtasks: &[Subtask]) -> String {
    replace_once(&render_input_validator(bounds, subtasks), "kValid = 42, kInvalid = 43", "kValid = 0, kInvalid = 3")
}
