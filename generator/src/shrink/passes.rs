//! The edits to try on a case, in order. Each accepted edit can cost a solution's whole time limit, so the largest come
//! first.

use std::ops::Range;

use karel_language::{Block, Case, Condition, Heading, Owner, Pose, Program, Run};

use super::edit::Edit;
use crate::transform;

/// Returns the parts of the run at an index that could replace it, each with its start pose. That needs an engine.
pub type SubrunFinder = fn(&Case, usize) -> Vec<Run>;

/// Lists edits of a case.
type Pass = Box<dyn Fn(&Case) -> Vec<Edit>>;

pub fn list_passes(find_subruns: SubrunFinder) -> [Pass; 10] {
    [
        Box::new(remove_runs),
        Box::new(move |case| replace_with_subruns(case, find_subruns)),
        Box::new(remove_procedures),
        Box::new(shrink_board),
        Box::new(delete_commands),
        Box::new(simplify_commands),
        Box::new(replace_blocked_conditions),
        Box::new(simplify_starts),
        Box::new(remove_barriers),
        Box::new(simplify_names),
    ]
}

/// Chunks of `0..count`: halves, then quarters, and so on down to single items.
fn split_into_chunks(count: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(count.div_ceil(2).max(1)), |&size| (size > 1).then(|| size.div_ceil(2)));
    sizes.flat_map(move |size| (0..count).step_by(size).map(move |start| start..count.min(start + size)))
}

fn remove_runs(case: &Case) -> Vec<Edit> {
    let single = (0..case.runs.len()).map(|run| Edit::KeepRuns(run..run + 1));
    single.chain(split_into_chunks(case.runs.len()).map(Edit::DropRuns)).chain([Edit::DropUnreachable]).collect()
}

/// Replaces a run with a part of it. After `remove_runs`, few runs remain.
fn replace_with_subruns(case: &Case, find_subruns: SubrunFinder) -> Vec<Edit> {
    let replace = |index, run| Edit::All(vec![Edit::SetRun(index, run), Edit::DropUnreachable]);
    let list_replacements = |index| find_subruns(case, index).into_iter().map(move |run| replace(index, run));
    (0..case.runs.len().min(2)).flat_map(list_replacements).collect()
}

fn remove_procedures(case: &Case) -> Vec<Edit> {
    let mut edits = vec![Edit::DropUnreachable];
    for procedure in &case.procedures {
        let body = procedure.body.text();
        let callee = procedure.body.calls().map(|(_, name)| name).find(|&name| name != procedure.name);
        let replacements = [String::new(), callee.map_or("l".to_owned(), |name| name.to_string()), body.to_owned()];
        edits.extend(replacements.map(|text| Edit::InlineProcedure(procedure.name, text)));
    }
    // Text that matters although nothing calls it may matter as much in a run, which saves a line.
    let called = transform::list_reachable_names(case);
    for procedure in case.procedures.iter().filter(|procedure| !called.contains(&procedure.name)) {
        let run = Run { start: case.runs[0].start, program: procedure.body.clone() };
        edits.push(Edit::All(vec![Edit::SetRun(0, run), Edit::DropUnreachable]));
    }
    edits
}

/// Crops to the first start's row, and to its column.
fn crop_to_start(case: &Case) -> [Edit; 2] {
    let (row, column) = case.runs[0].start.cell();
    [
        Edit::All(vec![Edit::DropRows(row + 1..case.board.rows()), Edit::DropRows(0..row)]),
        Edit::All(vec![Edit::DropColumns(column + 1..case.board.columns()), Edit::DropColumns(0..column)]),
    ]
}

fn shrink_board(case: &Case) -> Vec<Edit> {
    let (rows, columns) = (case.board.rows(), case.board.columns());
    let mut edits = vec![Edit::All(crop_to_start(case).into())];
    edits.extend(crop_to_start(case).into_iter().chain([Edit::RemoveBarriers(0..rows * columns)]));
    edits.extend(split_into_chunks(rows).map(Edit::DropRows).chain(split_into_chunks(columns).map(Edit::DropColumns)));
    edits
}

/// A `b` that has to be false needs a second cell. A heading that is false does not.
fn replace_blocked_conditions(case: &Case) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (owner, program) in case.programs().filter(|_| case.board.rows() * case.board.columns() <= 4) {
        for (offset, _) in program.text().match_indices('b') {
            let on_one_cell = |heading: Heading| {
                let test = Edit::Splice(owner, offset..offset + 1, heading.letter().to_string());
                Edit::All(crop_to_start(case).into_iter().chain([test]).collect())
            };
            edits.extend(Heading::ALL.map(on_one_cell));
        }
    }
    edits
}

fn remove_barriers(case: &Case) -> Vec<Edit> {
    let columns = case.board.columns();
    let has_barrier =
        |cells: &Range<usize>| cells.clone().any(|cell| !case.board.is_free(cell / columns, cell % columns));
    split_into_chunks(case.board.rows() * columns).filter(has_barrier).map(Edit::RemoveBarriers).collect()
}

/// Every block of a program, outermost first.
fn iter_blocks(program: &Program) -> impl Iterator<Item = Block<'_>> {
    [program.block()].into_iter().chain(program.nodes().flat_map(|node| node.command.blocks()))
}

fn delete_commands(case: &Case) -> Vec<Edit> {
    let mut deletions: Vec<(Owner, Range<usize>)> = Vec::new();
    for (owner, program) in case.programs() {
        for block in iter_blocks(program) {
            let spans: Vec<_> = block.into_iter().map(|node| node.span).collect();
            deletions.push((owner, block.span()));
            deletions.extend(
                split_into_chunks(spans.len()).map(|chunk| (owner, spans[chunk.start].start..spans[chunk.end - 1].end)),
            );
        }
        // Turns cancel in fours, and a loop that needs its turns may do with two fewer.
        for turns in ["llll", "ll"] {
            deletions
                .extend(program.text().match_indices(turns).map(|(offset, _)| (owner, offset..offset + turns.len())));
        }
    }
    deletions.retain(|(_, span)| !span.is_empty());
    deletions.sort_by_key(|(_, span)| std::cmp::Reverse(span.len().ilog2()));
    deletions.into_iter().map(|(owner, span)| Edit::Splice(owner, span, String::new())).collect()
}

fn simplify_commands(case: &Case) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (owner, program) in case.programs() {
        for node in program.nodes() {
            let calls = program
                .calls()
                .filter(|(offset, _)| node.span.contains(offset))
                .take(1)
                .map(|(_, name)| name.to_string());
            let inner = node.command.blocks().map(|block| block.text().to_owned());
            let simpler = calls.chain(inner).chain(["m", "l", "ll", "lll"].map(str::to_owned));
            let fitting = simpler.filter(|text| text.len() <= node.span.len());
            edits.extend(fitting.map(|text| Edit::Splice(owner, node.span.clone(), text)));
            if node.span.len() > 1 {
                let condition = node.span.start + 1..node.span.start + 2;
                edits.extend(
                    Condition::LETTERS.map(|letter| Edit::Splice(owner, condition.clone(), letter.to_string())),
                );
            }
        }
    }
    edits
}

fn simplify_starts(case: &Case) -> Vec<Edit> {
    let rotate_by = |turns| Edit::All((0..turns).map(|_| Edit::Rotate).collect());
    let mut edits: Vec<Edit> = (1..4).map(rotate_by).collect();
    for (index, run) in case.runs.iter().enumerate() {
        let ((row, column), heading) = (run.start.cell(), run.start.heading);
        let cells = [(0, 0), (0, column), (row, 0), (row.saturating_sub(1), column), (row, column.saturating_sub(1))];
        let moved = cells.map(|(row, column)| Pose::new(row, column, heading));
        let poses = moved.into_iter().chain(Heading::ALL.map(|heading| Pose::new(row, column, heading)));
        edits.extend(poses.map(|start| Edit::SetRun(index, Run { start, program: run.program.clone() })));
    }
    edits
}

fn simplify_names(case: &Case) -> Vec<Edit> {
    let single_renames =
        case.procedures.iter().filter_map(|procedure| Some(Edit::Rename(procedure.name, case.unused_name()?)));
    [Edit::CanonicalizeNames].into_iter().chain(single_renames).collect()
}
