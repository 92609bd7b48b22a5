//! Loading the solutions and their faults. `README.md` describes the files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use strum::{Display, VariantArray};

/// A language of the benchmark. It displays as in the score tables.
#[derive(Clone, Copy, PartialEq, Eq, Display, VariantArray)]
pub enum Language {
    C,
    #[strum(to_string = "C++")]
    Cpp,
    Java,
    Python,
    Rust,
}

impl Language {
    pub fn get_file_name(self) -> &'static str {
        match self {
            Self::C => "solution.c",
            Self::Cpp => "solution.cpp",
            Self::Java => "Main.java",
            Self::Python => "solution.py",
            Self::Rust => "solution.rs",
        }
    }
}

/// The source of a correct or a faulty solution.
pub struct Source {
    pub language: Language,
    pub text: String,
}

impl Source {
    /// Writes the source into `directory`, and returns its path.
    pub fn write_to(&self, directory: &Path) -> Result<PathBuf> {
        let path = directory.join(self.language.get_file_name());
        fs::write(&path, &self.text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}

/// A correct solution with one fault applied.
pub struct Fault {
    /// `SOLUTION/FAULT`
    pub name: String,
    pub kind: String,
    pub correct: Source,
    pub faulty: Source,
    /// The edited lines, counted from 1.
    pub lines: Vec<usize>,
    pub witness_path: PathBuf,
}

#[derive(Deserialize)]
struct FaultRecord {
    name: String,
    kind: String,
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
struct Edit {
    line: usize,
    correct: String,
    faulty: String,
}

/// Loads the faults of every solution in `half_directory`, ordered by solution.
pub fn load_faults(half_directory: &Path) -> Result<Vec<Fault>> {
    let entries = fs::read_dir(half_directory).with_context(|| format!("cannot list {}", half_directory.display()))?;
    let mut directories = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    directories.sort();
    let mut faults = Vec::new();
    for directory in directories.iter().filter(|path| path.is_dir()) {
        faults.extend(load_solution(directory).with_context(|| format!("cannot load {}", directory.display()))?);
    }
    Ok(faults)
}

fn load_solution(directory: &Path) -> Result<Vec<Fault>> {
    let has_source = |language: &&Language| directory.join(language.get_file_name()).exists();
    let &language = Language::VARIANTS.iter().find(has_source).context("it has no source file")?;
    let text = fs::read_to_string(directory.join(language.get_file_name()))?;
    let records: Vec<FaultRecord> = serde_json::from_slice(&fs::read(directory.join("faults.json"))?)?;
    let create_fault = |FaultRecord { name, kind, edits }| {
        Ok(Fault {
            faulty: Source { language, text: apply_edits(&text, &edits).with_context(|| format!("in `{name}`"))? },
            correct: Source { language, text: text.clone() },
            lines: edits.iter().map(|edit| edit.line).collect(),
            witness_path: directory.join(format!("witnesses/{name}.in")),
            name: format!("{}/{name}", directory.file_name().unwrap_or_default().display()),
            kind,
        })
    };
    records.into_iter().map(create_fault).collect()
}

fn apply_edits(text: &str, edits: &[Edit]) -> Result<String> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    for Edit { line: line_number, correct, faulty } in edits {
        let line = lines.get_mut(line_number.wrapping_sub(1)).with_context(|| format!("no line {line_number}"))?;
        ensure!(line.trim() == correct, "line {line_number} differs from `correct`");
        let indentation = line.len() - line.trim_start().len();
        line.replace_range(indentation.., faulty);
    }
    Ok(lines.join("\n") + "\n")
}
