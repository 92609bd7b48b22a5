//! Parts of a run that the shrinker can substitute for the whole run.

use karel_interpreter::{Analysis, solve_soon};
use karel_language::{Answer, Case, Fragment, Program, Run};

use karel_model::panics;

/// The maximum number of calls and loops to return, spaced evenly over those that a run enters.
const MAX_ENTERED_FRAGMENTS: usize = 12;

/// The calls and loops that the run at `run_index` enters, and suffixes of its program, each with the pose at which the
/// run reaches it.
pub fn find_subruns(case: &Case, run_index: usize) -> Vec<Run> {
    // The interpreter may be the component that is failing.
    panics::catch(|| [list_entered_fragments(case, run_index), list_suffixes(case, run_index)].concat())
        .unwrap_or_default()
}

fn list_entered_fragments(case: &Case, run_index: usize) -> Vec<Run> {
    let mut analysis = Analysis::memoized(case);
    // If the run is too large to measure, the fragments that have completed are used.
    let _ = analysis.try_measure(run_index, case.runs[run_index].start);
    let stride = analysis.facts().count().div_ceil(MAX_ENTERED_FRAGMENTS).max(1);
    let text = |fragment| match fragment {
        Fragment::Procedure(name) => name.to_string(),
        Fragment::Loop(site) => case.command_text(site).to_owned(),
    };
    let facts = analysis.facts().step_by(stride);
    facts.filter_map(|fact| Some(Run { start: fact.start, program: Program::new(text(fact.fragment)).ok()? })).collect()
}

/// Suffixes of the program: without all commands but the last, then without half as many, and so on.
fn list_suffixes(case: &Case, run_index: usize) -> Vec<Run> {
    let Run { start, program } = &case.runs[run_index];
    let ends: Vec<usize> = program.block().into_iter().map(|node| node.span.end).collect();
    let skip_commands = |count: usize| {
        let (skipped, rest) = program.text().split_at(ends[count - 1]);
        let runs = vec![Run { start: *start, program: Program::new(skipped).ok()? }];
        let prefix_case = Case { board: case.board.clone(), procedures: case.procedures.clone(), runs };
        let Answer::Halts(start) = solve_soon(&prefix_case).ok()?[0] else { return None };
        Some(Run { start, program: Program::new(rest).ok()? })
    };
    let counts = std::iter::successors(Some(ends.len() - 1), |count| Some(count / 2));
    counts.take_while(|&count| count > 0).filter_map(skip_commands).collect()
}
