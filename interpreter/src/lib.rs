//! The production engine: memoized, with an explicit stack, and with no cap on steps or depth.
//!
//! What a procedure or a loop does depends only on the pose it starts from, so each such pair is
//! run once and its end remembered. Meeting a pair that is still being run means that the run
//! never ends. Time is therefore linear in code size times poses.
//!
//! ```
//! let case = karel_language::read(b"1 3 1 2\n...\nA=mA\n1 1 e\nub(m)\n1 1 e\nA\n")?;
//! let answers = karel_interpreter::solve(&case);
//! assert_eq!(karel_language::print_answers(&answers), "1 3 e\ninf\n");
//! # Ok::<(), karel_language::ReadError>(())
//! ```

mod analysis;
mod budget;
mod certificate;
mod code;
mod coverage;
mod grid;
mod ledger;
mod machine;
mod memo;
mod profile;
mod replay;
mod situations;
mod solve;
mod sweep;
mod work;

pub use analysis::{Analysis, Fact, FactId, Lasso, Link, Outcome};
pub use budget::TooLarge;
pub use certificate::{Certificate, certificate, prove};
pub use coverage::executed_commands;
pub use ledger::Cost;
pub use profile::{Profile, profile};
pub use replay::{Action, Event};
pub use situations::{Memory, Situation, situations};
pub use solve::{Interpreter, solve, solve_soon};
pub use work::memoized_steps;
