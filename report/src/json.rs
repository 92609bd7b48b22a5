//! Printing JSON documents.

use karel_model::json;
use serde::Serialize;

/// Serializes one of the model's documents as indented JSON, with a final newline.
pub fn render_json(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("the model's documents are plain data") + "\n"
}

/// Renders the `karel-error` object that `--json` prints when a command fails with `message`.
pub fn render_error_json(message: &str) -> String {
    render_json(&json::Error { format: "karel-error".to_owned(), version: 1, error: message.to_owned() })
}
