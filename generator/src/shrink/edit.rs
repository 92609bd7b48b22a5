//! The edits that the shrinker tries. They are cheap to list; the case is built only when one is tried.

use std::ops::Range;

use karel_language::{Case, Name, Owner, Run};

use crate::transform;

pub enum Edit {
    KeepRuns(Range<usize>),
    DropRuns(Range<usize>),
    /// Gives a run another start and program.
    SetRun(usize, Run),
    DropUnreachable,
    /// Removes a procedure, and replaces each call of it with the text.
    InlineProcedure(Name, String),
    Splice(Owner, Range<usize>, String),
    /// Several edits at once.
    All(Vec<Edit>),
    DropRows(Range<usize>),
    DropColumns(Range<usize>),
    /// Frees these cells, counted row by row.
    RemoveBarriers(Range<usize>),
    Rotate,
    /// Names the procedures from `A` in the order that they are first called, and sorts them.
    CanonicalizeNames,
    Rename(Name, Name),
}

impl Edit {
    /// The edited case, which may well be invalid.
    pub fn apply(&self, case: &Case) -> Option<Case> {
        let mut edited = case.clone();
        self.apply_in_place(&mut edited).map(|()| edited)
    }

    fn apply_in_place(&self, case: &mut Case) -> Option<()> {
        match self {
            Self::KeepRuns(runs) => case.runs = case.runs[runs.clone()].to_vec(),
            Self::DropRuns(runs) => drop(case.runs.drain(runs.clone())),
            Self::SetRun(index, run) => case.runs[*index] = run.clone(),
            Self::DropUnreachable => transform::drop_unreachable(case),
            Self::InlineProcedure(name, text) => transform::inline_procedure(case, *name, text),
            Self::Splice(owner, span, text) => {
                *case.program_mut(*owner) = case.program(*owner).spliced(span.clone(), text)?
            }
            Self::All(edits) => edits.iter().try_for_each(|edit| edit.apply_in_place(case))?,
            Self::DropRows(rows) => transform::crop_board(case, rows, &(0..0))?,
            Self::DropColumns(columns) => transform::crop_board(case, &(0..0), columns)?,
            Self::RemoveBarriers(cells) => {
                let columns = case.board.columns();
                cells.clone().for_each(|cell| case.board.set_free(cell / columns, cell % columns, true));
            }
            Self::Rotate => transform::rotate_case(case),
            Self::CanonicalizeNames => {
                let mut order = transform::list_reachable_names(case);
                let uncalled: Vec<Name> = case
                    .procedures
                    .iter()
                    .map(|procedure| procedure.name)
                    .filter(|name| !order.contains(name))
                    .collect();
                order.extend(uncalled);
                transform::rename_procedures(case, |name| {
                    Name::new(order.iter().take_while(|&&other| other != name).count())
                });
                case.procedures.sort_by_key(|procedure| procedure.name);
            }
            Self::Rename(old, new) => transform::rename_procedures(case, |name| if name == *old { *new } else { name }),
        }
        Some(())
    }
}
