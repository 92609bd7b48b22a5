//! The Karel language: cases, syntax, reading, printing and validity.
//!
//! Nothing here moves, turns or tests a condition. Engines that shared such code would share its
//! mistakes, so each writes its own.
//!
//! ```
//! use karel_language::{read, validate};
//!
//! let typed = "Sample Input 1\r\n1 2 1 1\r\n..\r\nR = lll\r\n1 1 N\r\nR u b (m)";
//! let case = read(typed.as_bytes())?;
//! assert_eq!(case.to_string(), "1 2 1 1\n..\nR=lll\n1 1 n\nRub(m)\n");
//! assert!(validate(typed.as_bytes()).is_err());
//! # Ok::<(), karel_language::ReadError>(())
//! ```

mod board;
mod case;
mod error;
mod limits;
mod pose;
mod program;
mod read;
mod steps;
mod syntax;
mod text;
mod validate;

pub use board::Board;
pub use case::{Case, Fragment, Owner, Procedure, Run, Site};
pub use error::ReadError;
pub use limits::{MAX_INPUT_BYTES, SizeLimits};
pub use pose::{Answer, Heading, Pose, print_answers};
pub use program::{Program, SyntaxError};
pub use read::{decode, read, read_bytes};
pub use steps::Steps;
pub use syntax::{Block, Command, Condition, Name, Node};
pub use text::{grouped, is_unprintable, printable};
pub use validate::validate;
