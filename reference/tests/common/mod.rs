//! Cases for the tests of more than one engine.

use karel_language::{Case, read};

/// A case from the rows of its board, its lines `X=body`, and its runs as a start and a program.
pub fn build_case(board: &[&str], procedures: &[&str], runs: &[(&str, &str)]) -> Case {
    let mut lines = vec![format!("{} {} {} {}", board.len(), board[0].len(), procedures.len(), runs.len())];
    lines.extend(board.iter().chain(procedures).map(|&line| line.to_owned()));
    lines.extend(runs.iter().map(|(start, program)| format!("{start}\n{program}")));
    read(lines.join("\n").as_bytes()).unwrap()
}
