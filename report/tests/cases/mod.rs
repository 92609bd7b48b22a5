//! Inputs for the tests.

use karel_language::{Board, Case};

/// Reads an input.
pub fn parse_case(input: &str) -> Case {
    karel_language::read(input.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

/// A case without barriers. Each element of `runs` is the two lines of a run.
pub fn build_open_case(rows: usize, columns: usize, procedures: &[impl AsRef<str>], runs: &[impl AsRef<str>]) -> Case {
    let lines = procedures.iter().map(AsRef::as_ref).chain(runs.iter().map(AsRef::as_ref));
    let header = format!("{rows} {columns} {} {}\n{}", procedures.len(), runs.len(), Board::open(rows, columns));
    parse_case(&lines.fold(header, |input, line| input + line + "\n"))
}

/// `A` goes two cells ahead and back in 8 steps, and each later letter calls the one before 7 times.
pub fn build_exponential_case(program: &str) -> Case {
    let later = ('B'..='Z').zip('A'..).map(|(name, inner)| format!("{name}={}", inner.to_string().repeat(7)));
    let procedures: Vec<String> = std::iter::once("A=mmllmmll".to_owned()).chain(later).collect();
    build_open_case(2, 6, &procedures, &[format!("1 2 e\n{program}")])
}

/// Every procedure is called at every pose of the largest board, and the innermost call runs `last`.
pub fn build_deepest_case(last: &str) -> Case {
    let forwarders = ('B'..='Z').zip(('C'..='Z').chain(['A'])).map(|(name, next)| format!("{name}={next}"));
    let procedures: Vec<String> = forwarders.chain([format!("A=lie(ib(llub(m)lib({last})(mlB))(mB))(B)")]).collect();
    build_open_case(40, 40, &procedures, &["1 1 e\nB"])
}

/// The maximum number of runs, with the longest programs, on the widest board. No run halts.
pub fn build_widest_case() -> Case {
    let procedure = format!("A={}mA", "llll".repeat(249));
    build_open_case(1, 16_000, &[procedure], &vec![format!("1 1 e\n{}lllA", "llll".repeat(248) + "l"); 1000])
}
