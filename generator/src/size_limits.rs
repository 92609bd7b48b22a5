//! Fitting cases to size limits that are smaller than the contest's.

use karel_language::{Case, Program, SizeLimits};

use crate::transform::{crop_board, inline_procedure};

/// Truncates whatever exceeds `limits`. It keeps the first runs and the last one, in which the variants of a family
/// differ.
pub fn clamp_case(case: &mut Case, limits: SizeLimits) {
    let (rows, columns, runs) = (case.board.rows(), case.board.columns(), case.runs.len());
    if rows > limits.rows || columns > limits.columns {
        crop_board(case, &(limits.rows.min(rows)..rows), &(limits.columns.min(columns)..columns));
    }
    if limits.runs == 1 {
        case.runs.truncate(1);
    } else if runs > limits.runs {
        case.runs.drain(limits.runs - 1..runs - 1);
    }
    while let Some(extra) = case.procedures.get(limits.procedures) {
        let replacement = case.procedures[..limits.procedures].get(extra.name.index() % limits.procedures.max(1));
        inline_procedure(case, extra.name, &replacement.map_or("m".to_owned(), |procedure| procedure.name.to_string()));
    }
    for program in case.programs_mut().filter(|program| program.text().len() > limits.length) {
        let prefix = (1..=limits.length).rev().find_map(|length| Program::new(&program.text()[..length]).ok());
        *program = prefix.unwrap_or_else(|| Program::new("m").expect("`m` is a valid program"));
    }
}

pub fn count_poses(limits: SizeLimits) -> usize {
    4 * limits.rows * limits.columns
}

/// The number of poses that face a free cell, on the largest board without barriers.
pub fn count_unblocked_poses(limits: SizeLimits) -> usize {
    count_poses(limits) - 2 * (limits.rows + limits.columns)
}
