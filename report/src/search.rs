//! Rendering the result of a search.

mod batch;
mod summary;

pub use batch::build_batch_document;
pub use summary::{render_finding_reports, render_summary};
