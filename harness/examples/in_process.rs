//! Tests an interpreter in this process: `cargo run -p karel-harness --example in_process`.

use karel_harness::{Error, SearchOptions, stress_function};

fn main() -> Result<(), Error> {
    let summary = stress_function("my interpreter", solve, &SearchOptions::new(1))?;
    print!("{}{}", summary.reports(), summary.overview());
    Ok(())
}

/// Stands for your interpreter. Its fault is to assume that no board has over 32 columns.
fn solve(input: &str) -> String {
    let case = karel_language::read(input.as_bytes()).expect("every input is valid");
    let mut visited = [false; 32];
    for run in &case.runs {
        visited[usize::from(run.start.column)] = true;
    }
    karel_language::print_answers(&karel_interpreter::solve(&case))
}
