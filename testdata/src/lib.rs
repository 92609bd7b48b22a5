//! Test data: discovering tests in a directory or zip file, judging solutions on them, grading them,
//! selecting new ones, and writing those as a problem package.

mod discovery;
mod error;
mod feedback;
mod grade;
mod judging;
mod mutants;
pub mod package;
mod select;
mod set_cover;
mod suggestions;
mod survivor;
mod test_set;
mod validate;

pub use error::Error;
pub use feedback::collect_feedback;
pub use grade::{GradeOptions, grade_tests};
pub use judging::{JudgeOptions, judge};
pub use package::{PackageOptions, create_package};
pub use test_set::TestSet;
pub use validate::{is_collection, validate_collection, validate_input};
