//! Independent Karel the Robot engines: second opinions on the production interpreter.
//!
//! | Engine | Method | Says `inf` when |
//! |---|---|---|
//! | [`Stepper`] | Walks the text, one step at a time | It observes a repeat before its fuel runs out |
//! | [`Fixpoint`] | Solves for all poses at once, bottom-up | The least fixpoint leaves the answer undefined |
//! | [`check`] | Verifies a certificate, without search | A chain of claims closes on itself |
//!
//! Engines that share a mistake agree on it. So each has its own code to move, turn and test a
//! condition, and this crate never depends on the interpreter.

mod checker;
mod fixpoint;
mod stepper;

pub use checker::{Cause, Entry, Expected, Place, Rejection, check};
pub use fixpoint::Fixpoint;
pub use stepper::{Stepper, StepperResult};
