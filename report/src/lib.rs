//! Renders the results and events of `karel_model` as text, HTML, CSV and JSON.
//!
//! Nothing here depends on an engine, and the page's script has none either. Every pose and count
//! is an argument, which callers get from `karel_oracle::explain`.
//!
//! ```
//! use karel_oracle::explain::{build_playback, explain_case};
//!
//! let case = karel_language::read(b"1 3 0 1\n...\n1 1 e\nun(m)\n")?;
//! let text = karel_report::render_explanation(&case, &explain_case(&case)?);
//! assert!(text.contains("1 S o C"));
//!
//! let page = karel_report::render_case_page(&case, "corridor.in", &build_playback(&case, None));
//! assert!(page.starts_with("<!DOCTYPE html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod document;
mod explanation;
mod finding;
mod format;
mod html;
mod json;
mod page;
mod progress;
mod search;
mod testdata;

pub use explanation::{render_call_traces, render_explanation, render_run_explanation};
pub use finding::{build_record, format_divergence, format_note, relocate_record};
pub use format::format_violations;
pub use html::GENERATOR_MARK;
pub use json::{render_error_json, render_json};
pub use page::{render_case_page, render_finding_page};
pub use progress::render_event;
pub use search::{build_batch_document, render_finding_reports, render_summary};
pub use testdata::feedback::build_feedback_document;
pub use testdata::grade::{build_grade_document, render_grade_json};
pub use testdata::judging::{build_judging_document, build_judging_summary, render_judging_csv, render_judging_json};
pub use testdata::package::{build_package_document, format_test_purpose};
pub use testdata::problems::format_problem;
pub use testdata::skipped::format_skipped_files;
pub use testdata::validation::{format_checked_input, render_validation_json};
