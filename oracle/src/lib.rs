//! The test oracle: differential and metamorphic checks of the engines, measures, bounds, recipes and known faults. It
//! uses no files or processes.
//!
//! ```
//! use karel_model::{Execution, Verdict, judge_execution};
//! use karel_oracle::certified_answers;
//!
//! let case = karel_language::read(b"1 1 0 1\n.\n1 1 n\nue()\n")?;
//! let failure = judge_execution(&Execution::from_stdout("1 1 n\n"), &certified_answers(&case)?);
//! assert_eq!(failure.map(|failure| failure.verdict), Some(Verdict::MissedInf));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answers;
mod bounds;
mod compare;
pub mod explain;
mod faults;
mod features;
pub mod fuzz_targets;
mod hill_climb;
mod measure;
mod recipe;
mod relations;
mod subruns;
mod workload;

pub use answers::{
    EngineMismatch, certified_answers, certify_with_engines, format_stepper_answers, solve_with_fixpoint,
    solve_with_stepper,
};
pub use bounds::BoundsExt;
pub use compare::{CheckSet, DifferentialTester, Engine, EngineError, EngineInstance, Query, check_relation, engines};
pub use faults::{FAULTS, Fault};
pub use features::{Feature, extract_features};
pub use karel_model::judge_output;
pub use measure::{MeasureExt, count_max_steps, get_stack_depth};
pub use recipe::{RecipeExt, create_minimal_case, has_case_within_bounds, solve_from_poses};
pub use relations::apply_relation;
pub use subruns::find_subruns;
pub use workload::{create_test, has_little_work, is_tiny};
