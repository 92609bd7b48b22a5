//! Builds a case from the program text that a family generates.

use karel_language::{Board, Case, Name, Pose, Procedure, Program, Run};

/// Parses well-formed `text`. A program cannot be empty, so empty text becomes `m`.
pub fn build_program(text: String) -> Program {
    Program::new(if text.is_empty() { "m".to_owned() } else { text }).expect("the commands are well formed")
}

/// Builds the case in which the procedures `A`, `B` and so on have `bodies`.
pub fn build_case(board: Board, bodies: Vec<String>, runs: Vec<(Pose, String)>) -> Case {
    let procedure = |(index, body)| Procedure { name: Name::new(index), body: build_program(body) };
    let run = |(start, text)| Run { start, program: build_program(text) };
    Case {
        board,
        procedures: bodies.into_iter().enumerate().map(procedure).collect(),
        runs: runs.into_iter().map(run).collect(),
    }
}
