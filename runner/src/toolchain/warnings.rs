//! What GCC and Clang warn of.

use karel_model::SourceLocation;
use regex_lite::Regex;

#[rustfmt::skip]
const UNDEFINED_BEHAVIOUR: &[&str] = &[
    "return-type", "uninitialized", "array-bounds", "aggressive-loop-optimizations", "stringop-overflow", "stringop-overread",
    "format-overflow", "format", "sequence-point", "unsequenced", "shift-count-overflow", "shift-count-negative", "div-by-zero",
    "return-local-addr", "return-stack-address", "dangling-pointer", "use-after-free", "sometimes-uninitialized",
];

#[rustfmt::skip]
const LIKELY_MISTAKES: &[&str] = &[
    "maybe-uninitialized", "parentheses", "type-limits", "overflow", "empty-body", "implicit-fallthrough", "bool-compare",
    "tautological-compare", "logical-not-parentheses", "int-in-bool-context", "unused-value", "memset-elt-size",
    "sizeof-pointer-memaccess", "misleading-indentation",
];

/// Contest code is full of these, and they never explain a failure.
const NOISE: &[&str] = &["unused-result", "unused-variable", "unused-parameter", "missing-field-initializers"];

/// A compiler's warning about a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// The line.
    pub location: SourceLocation,
    /// The compiler's message.
    pub message: String,
    /// Whether the line has undefined behaviour if it runs as the compiler fears.
    pub implies_undefined_behaviour: bool,
    /// Whether the line is seldom meant as it is written.
    pub is_likely_mistake: bool,
}

/// The warnings in what a compiler wrote to standard error.
pub fn parse_warnings(stderr: &str) -> Vec<Warning> {
    let pattern = Regex::new(r"(?mR)^(.+?):(\d+):\d+: warning: (.*) \[-W([\w+-]+)=?\d?\]$").expect("it is well formed");
    let parse_warning = |captures: regex_lite::Captures| {
        let (_, [file, line, message, option]) = captures.extract();
        let location =
            SourceLocation { file: file.to_owned(), line: line.parse().ok().filter(|_| !NOISE.contains(&option))? };
        let (implies_undefined_behaviour, is_likely_mistake) =
            (UNDEFINED_BEHAVIOUR.contains(&option), LIKELY_MISTAKES.contains(&option));
        Some(Warning { location, message: message.to_owned(), implies_undefined_behaviour, is_likely_mistake })
    };
    pattern.captures_iter(stderr).filter_map(parse_warning).collect()
}
