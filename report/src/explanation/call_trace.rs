//! Rendering `karel explain --trace`.

use karel_language::{Case, Fragment};
use karel_model::{CallTrace, TracedCall};

/// Deeper calls are indented no further.
const MAX_INDENTED_DEPTH: usize = 30;

/// Renders a line for each call and loop in `traces`, which has an element for each run of `case`.
pub fn render_call_traces(case: &Case, traces: &[CallTrace]) -> String {
    let mut text = String::new();
    for (number, (run, trace)) in (1..).zip(case.runs.iter().zip(traces)) {
        text += &format!("Run {number}: {} -> {}\n", run.start, trace.answer);
        text.extend(trace.calls.iter().map(|call| render_call(case, call)));
        if trace.is_truncated {
            text += &format!("  ... (only the first {} are shown)\n", trace.calls.len());
        }
    }
    text
}

fn render_call(case: &Case, &TracedCall { depth, fragment, start, end, is_repeated }: &TracedCall) -> String {
    let name = match fragment {
        Fragment::Procedure(name) => name.to_string(),
        Fragment::Loop(site) => case.command_text(site).to_owned(),
    };
    let indent = "  ".repeat(1 + depth.min(MAX_INDENTED_DEPTH));
    format!("{indent}{name}: {start} -> {end}{}\n", if is_repeated { " (repeated)" } else { "" })
}
