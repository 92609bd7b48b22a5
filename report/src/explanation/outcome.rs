//! The outcome of a run in a sentence or two, for both the text and the page.

use karel_language::{Case, Fragment, Owner, Steps, grouped};
use karel_model::{Cycle, RunOutcome};

use crate::format::{format_count, truncate_line};

/// The maximum number of characters quoted from a loop.
const MAX_QUOTE_CHARS: usize = 16;

/// Describes where a run of `case` halts, or why it does not.
pub fn format_outcome(case: &Case, outcome: &RunOutcome) -> String {
    match *outcome {
        RunOutcome::Halts { pose, steps, call_depth } => {
            let depth = match call_depth {
                ..2 => String::new(),
                depth => format!(" Calls nest {} deep.", grouped(depth.into())),
            };
            format!("It halts at {pose} after {}.{depth}", format_steps(steps))
        }
        RunOutcome::Inf(ref cycle) => format_cycle(case, cycle),
    }
}

fn format_cycle(case: &Case, cycle: &Cycle) -> String {
    let (fragment, pose) = cycle.first_links[0];
    let (steps_before, name) = (format_steps(cycle.steps_before), format_fragment(case, fragment));
    let period = if cycle.period == 1.into() { "step".to_owned() } else { format_steps(cycle.period) };
    let action = if matches!(fragment, Fragment::Procedure(_)) { "is called" } else { "starts a round" };
    let (length, conclusion) = match cycle.call_count {
        0 => (format_count(cycle.link_count as u64, "round"), "so the loop never stops"),
        call_count => (format_count(call_count as u64, "call"), "and none of these calls returns"),
    };
    format!(
        "It never ends. After {steps_before}, {name} {action} at {pose}. \
         That happens again, at the same pose, every {period} ({length}), {conclusion}."
    )
}

/// "A", or "the loop ub(m) in A".
fn format_fragment(case: &Case, fragment: Fragment) -> String {
    match fragment {
        Fragment::Procedure(name) => name.to_string(),
        Fragment::Loop(site) => {
            let location = match site.owner {
                Owner::Procedure(name) => format!(" in {name}"),
                Owner::Run(_) => String::new(),
            };
            format!("the loop {}{location}", truncate_line(case.command_text(site), MAX_QUOTE_CHARS))
        }
    }
}

fn format_steps(steps: Steps) -> String {
    format!("{steps} step{}", if steps.exact() == Some(1) { "" } else { "s" })
}
