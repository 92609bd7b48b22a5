//! Rendering the result of `karel validate`.

use karel_language::printable;
use karel_model::{CheckedInput, Validation, Validity, json};

use crate::format::format_violations;
use crate::json::render_json;

/// Formats the name and the validity of `input` as one line.
pub fn format_checked_input(input: &CheckedInput) -> String {
    let name = printable(&input.name);
    match &input.validity {
        Validity::Valid => format!("{name}: valid"),
        Validity::Invalid(error) => format!("{name}: {error}"),
        Validity::OutOfBounds(violations) => format!("{name}: beyond the bounds: {}", format_violations(violations)),
        Validity::Unreadable(error) => format!("cannot read {name}: {}", printable(error)),
    }
}

/// Renders a `karel-validation` object.
pub fn render_validation_json(validation: &Validation) -> String {
    render_json(&json::Validation {
        format: "karel-validation".to_owned(),
        version: 1,
        valid: validation.is_valid(),
        files: validation.inputs.iter().map(build_file_json).collect(),
        skipped: validation.skipped.clone(),
    })
}

fn build_file_json(input: &CheckedInput) -> json::ValidatedFile {
    let (line, column, error) = match &input.validity {
        Validity::Valid => (None, None, None),
        Validity::Invalid(error) => (Some(error.line), Some(error.column), Some(error.cause.clone())),
        Validity::OutOfBounds(violations) => {
            (None, None, Some(format!("beyond the bounds: {}", format_violations(violations))))
        }
        Validity::Unreadable(error) => (None, None, Some(error.clone())),
    };
    json::ValidatedFile { name: input.name.clone(), valid: error.is_none(), line, column, error }
}
