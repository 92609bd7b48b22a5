//! Rendering the results about test data.

pub mod feedback;
pub mod grade;
pub mod judging;
mod mutation;
pub mod package;
pub mod problems;
pub mod skipped;
pub mod solutions;
pub mod validation;
