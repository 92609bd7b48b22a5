//! Constructed families. Each maximizes one quantity, which random cases never do.
//!
//! A constructor fills a [`CaseBuilder`] in one orientation, with names from `A`. It must consume the same choices for
//! both endings, so that the two variants differ only where intended.

pub mod format;
pub mod loops;
pub mod recursion;
mod tour;
pub mod work;

use karel_language::{Board, Case, Name, Pose, SizeLimits};

use crate::choices::Choices;
use crate::variant::Ending;
use crate::{assemble, transform};

/// The parameters of a constructor. `size` is feasible within `limits`.
#[derive(Clone, Copy)]
pub struct Parameters {
    pub size: usize,
    pub ending: Ending,
    pub limits: SizeLimits,
}

pub type Constructor = fn(&mut dyn Choices, Parameters) -> CaseBuilder;

pub struct CaseBuilder {
    board: Board,
    /// The bodies of `A`, `B` and so on.
    bodies: Vec<String>,
    runs: Vec<(Pose, String)>,
    /// Whether a rotation would defeat the purpose of the case.
    has_fixed_orientation: bool,
}

impl CaseBuilder {
    fn new(board: Board, bodies: Vec<String>, runs: Vec<(Pose, String)>) -> Self {
        Self { board, bodies, runs, has_fixed_orientation: false }
    }
}

/// Constructs a case, then randomizes its orientation and the names and order of its procedures.
pub fn build_case(choices: &mut dyn Choices, construct: Constructor, parameters: Parameters) -> Case {
    let turns = choices.choose_below(4);
    let CaseBuilder { board, bodies, runs, has_fixed_orientation } = construct(choices, parameters);
    let mut case = assemble::build_case(board, bodies, runs);
    let fits_transposed =
        case.board.rows() <= parameters.limits.columns && case.board.columns() <= parameters.limits.rows;
    let turns = match (has_fixed_orientation, fits_transposed) {
        (true, _) => 0,
        (false, true) => turns,
        (false, false) => turns / 2 * 2,
    };
    for _ in 0..turns {
        transform::rotate_case(&mut case);
    }
    transform::shuffle_procedures(&mut case, choices);
    case
}

/// The letter of the procedure at `index`.
fn get_procedure_letter(index: usize) -> char {
    Name::new(index).letter()
}

/// The length of [`get_suffix`].
const SUFFIX_LENGTH: usize = 8;

/// The last commands of a run. From any pose, they turn once or enter an infinite loop, depending on `ending`.
fn get_suffix(ending: Ending) -> &'static str {
    match ending {
        Ending::Halts => "in(l)(l)",
        Ending::Inf => "un()us()",
    }
}

/// Generates at most `length` characters of code whose effect on poses is a permutation.
fn generate_permuting_code(choices: &mut dyn Choices, length: usize) -> String {
    let mut text = String::new();
    for _ in 0..4 {
        let snippet = choices.choose_item(&["l", crate::programs::BOUNCE, "l", tour::WRAPPING_MOVE]);
        if text.len() + snippet.len() <= length {
            text.push_str(snippet);
        }
    }
    text
}
