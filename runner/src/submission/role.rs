//! Telling an author's solutions from the helper scripts beside them.

use std::path::Path;

use super::Source;
use crate::toolchain::{Runtime, reads_stdin};

/// The words of a name such as `gen_tests.py`, `run.sh` or `EngineTest.java`.
#[rustfmt::skip]
const HELPER_WORDS: &[&str] = &[
    "gen", "generate", "generator", "test", "tests", "tester", "conftest", "run", "build", "compile", "make", "configure",
    "setup", "gradlew", "mvnw", "check", "checker", "compare", "stress", "bench", "benchmark", "plot", "visualize",
    "validate", "validator", "random", "cases", "data", "input", "inputs", "all",
];

/// How likely a file is to be a solution. Only an author's files with the highest role are judged,
/// so that an only file is judged whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It cannot be a solution: it reads no input, or has no entry point.
    Helper,
    /// It could be one, but is named like a helper.
    LikelyHelper,
    Solution,
}

impl Role {
    /// Classifies the file at `path`, which is an executable if it has no `source`. Unless it `has_author`,
    /// the files beside it may be other people's, so only strong evidence counts.
    pub fn classify(path: &Path, source: Option<&Source>, has_author: bool) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let words: Vec<&str> = stem.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let is_helper_word = |word: &&str| HELPER_WORDS.contains(word);
        let has_helper_name = matches!(words[..], ["gen" | "generate" | "test", ..])
            || (!words.is_empty() && words.iter().all(is_helper_word));
        let default = if has_helper_name && has_author { Self::LikelyHelper } else { Self::Solution };
        let Some(source) = source else { return default };
        let has_input = source.files.iter().any(|file| reads_stdin(&file.decode_text()));
        let is_incomplete = match source.language().runtime {
            Runtime::Interpreter => !has_input,
            _ => !source.files.iter().any(super::SourceFile::is_program),
        };
        if (has_author && is_incomplete) || (has_helper_name && !has_input) { Self::Helper } else { default }
    }
}
