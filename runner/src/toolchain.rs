//! Turning a source into something to start, with the options that contest judges use.
//!
//! A language is one file under `toolchain/` that implements [`Toolchain`], and its line in [`TOOLCHAINS`].
//! One that needs only a compile and a run command is a row of `assets/languages.yaml`.

mod c_family;
mod java;
mod job;
mod jvm;
mod kotlin;
mod linking;
mod native;
mod python;
mod rust;
mod sites;
mod table;
mod warnings;

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

pub use job::BuildJob;
use karel_model::{Note, ToolchainFallback};
pub use table::LanguageTableError;
use table::TableToolchain;
pub use warnings::Warning;

use crate::command_line::{CommandLine, ServerCommand};
use crate::coverage::Site;
use crate::error::RunnerError;
use crate::executor::Instrumentation;
use crate::sandbox::Access;
use crate::submission::SourceFile;

#[rustfmt::skip]
static TOOLCHAINS: &[&dyn Toolchain] = &[
    &c_family::C,
    &c_family::CPP,
    &rust::Rust,
    &python::Python,
    &java::Java,
    &kotlin::Kotlin,
];

static BUILT_IN_ROWS: LazyLock<Vec<TableToolchain>> = LazyLock::new(table::load_built_in_rows);

/// The file that [`load_languages`] read, and its rows.
static USER_TABLE: OnceLock<(PathBuf, Vec<TableToolchain>)> = OnceLock::new();

/// Everything that is particular to one language.
pub trait Toolchain: Sync {
    /// The facts that the other crates need.
    fn language(&self) -> &'static Language;

    /// The relative paths that the file at `path`, with this `text`, may include or import. Most need not exist.
    fn list_references(&self, path: &Path, text: &str) -> Vec<PathBuf>;

    /// The index of one of `candidates` that must be built with the files of `program`, which do not refer to it.
    fn find_linked_file(&self, _program: &[SourceFile], _candidates: &[&SourceFile]) -> Option<usize> {
        None
    }

    /// The extensions of the files that can only be included.
    fn header_extensions(&self) -> &'static [&'static str] {
        self.language().header_extensions
    }

    /// Whether the file at `path` can be a part of a program in this language.
    fn can_link(&self, path: &Path) -> bool {
        let has_same_language = |other: &dyn Toolchain| other.language().name == self.language().name;
        find_toolchain(path).map_or_else(|| has_extension(path, self.header_extensions()), has_same_language)
    }

    /// Whether a file with this `text` is a whole program, and not only a part of one.
    fn is_program(&self, text: &str) -> bool;

    /// Makes the plain build, or one of [`Language::instrumentations`].
    fn build(&self, job: &BuildJob) -> Result<Build, RunnerError>;
}

/// A language that we build.
pub struct Language {
    /// As messages name it.
    pub name: &'static str,
    /// Of a main file.
    pub extensions: &'static [&'static str],
    /// Of files that can only be included.
    pub header_extensions: &'static [&'static str],
    /// The environment variables that change how it is built.
    pub variables: &'static [&'static str],
    /// The builds that it has besides the plain one.
    pub instrumentations: &'static [Instrumentation],
    /// What executes it, which decides how many cases a search can afford.
    pub runtime: Runtime,
    /// The grammar for mutation and localization, if it has one.
    pub syntax: Option<Syntax>,
    /// Whether a judge needs the file as plain UTF-8, to which we convert it before compiling.
    pub is_transcoded: bool,
    /// Polygon's name for its compiler, or empty if that is not known.
    pub polygon_type: &'static str,
}

/// What executes a language's programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Runtime {
    Native,
    Interpreter,
    VirtualMachine,
}

impl Runtime {
    /// The hits after which an ordinary case's trace is truncated, to keep coverage-guided search fast.
    pub fn get_work_limit(self) -> u64 {
        match self {
            Self::Native => 3_000_000,
            Self::Interpreter => 100_000,
            Self::VirtualMachine => 500_000,
        }
    }
}

/// The grammars that mutation knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Syntax {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    Kotlin,
}

/// Something to start.
pub struct Build {
    pub command: CommandLine,
    pub server: Option<ServerCommand>,
    pub access: Access,
    /// Empty unless it has coverage.
    pub sites: Vec<Site>,
    pub info: BuildInfo,
}

/// What a toolchain reports about a source.
#[derive(Clone, Default)]
pub struct BuildInfo {
    /// The compiler with its options, or the interpreter.
    pub toolchain: Option<String>,
    /// Why that is not the one that judges use, if the source needed another.
    pub fallback: Option<ToolchainFallback>,
    /// The compiler's warnings.
    pub warnings: Vec<Warning>,
    /// The name under which the main file was compiled, where the language dictates it.
    pub compiled_file_name: Option<String>,
    /// The name that the file must have for a judge to compile and start it, where the language dictates it.
    pub required_file_name: Option<String>,
    /// What to tell the user if it exceeds the time limit on real work.
    pub timeout_note: Option<Note>,
    /// What to tell the user if it exceeds its runtime's recursion limit.
    pub recursion_note: Option<Note>,
    /// Files of the plain build that its variants reuse.
    pub(crate) support_directory: Option<PathBuf>,
}

impl Build {
    pub fn new(command: CommandLine, access: Access) -> Self {
        Self { command, server: None, access, sites: Vec::new(), info: BuildInfo::default() }
    }
}

/// The toolchain for the extension of `path`. Case matters only where it tells two apart, as `.C` is C++.
pub fn find_toolchain(path: &Path) -> Option<&'static dyn Toolchain> {
    let extension = path.extension()?.to_str()?;
    let find = |extension: &str| iter_toolchains().find(|it| it.language().extensions.contains(&extension));
    find(extension).or_else(|| find(&extension.to_ascii_lowercase()))
}

/// Every toolchain, in order of precedence.
fn iter_toolchains() -> impl Iterator<Item = &'static dyn Toolchain> {
    let upcast = |row: &'static TableToolchain| row as &dyn Toolchain;
    let user_rows = USER_TABLE.get().into_iter().flat_map(|(_, rows)| rows);
    user_rows.map(upcast).chain(TOOLCHAINS.iter().copied()).chain(BUILT_IN_ROWS.iter().map(upcast))
}

/// Adds the table of languages at `path`, whose rows take precedence over ours, for the rest of this process.
///
/// # Panics
///
/// If a table has already been loaded.
pub fn load_languages(path: &Path) -> Result<(), RunnerError> {
    let bytes = std::fs::read(path).map_err(|error| RunnerError::Unreadable { path: path.to_owned(), error })?;
    let rows = table::load_user_rows(&karel_language::decode(&bytes))
        .map_err(|error| RunnerError::InvalidLanguageTable { path: path.to_owned(), error: error.into() })?;
    assert!(USER_TABLE.set((path.to_owned(), rows)).is_ok(), "`load_languages` is called at most once");
    Ok(())
}

/// The `path` that was given to [`load_languages`].
pub fn get_languages_path() -> Option<&'static Path> {
    USER_TABLE.get().map(|(path, _)| path.as_path())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

pub fn has_header_extension(path: &Path) -> bool {
    TOOLCHAINS.iter().any(|toolchain| has_extension(path, toolchain.header_extensions()))
}

/// Whether the file at `path` is a header, or a source that a compiler may link with others.
pub fn is_linkable(path: &Path) -> bool {
    has_header_extension(path) || find_toolchain(path).is_some_and(|it| it.language().runtime != Runtime::Interpreter)
}

/// Whether `text` seems to read standard input, in any language.
pub fn reads_stdin(text: &str) -> bool {
    #[rustfmt::skip]
    const IDENTIFIERS: &[&str] = &[
        "stdin", "Stdin", "STDIN", "cin", "scanf", "getchar", "getchar_unlocked", "gets", "fileinput", "readln", "readLine",
        "ReadLine", "OpenStandardInput", "Scan", "Scanf",
    ];
    const FRAGMENTS: &[&str] =
        &["open(0", "read(0", "Sync(0", "System.in", "System.`in`", "Console.In", "FileDescriptor.in"];
    let calls_input = text
        .match_indices("input(")
        .any(|(index, _)| !text[..index].ends_with(|it: char| it.is_alphanumeric() || it == '_'));
    calls_input
        || FRAGMENTS.iter().any(|fragment| text.contains(fragment))
        || list_identifiers(text).any(|identifier| IDENTIFIERS.contains(&identifier))
}

/// "C, C++ or Rust".
pub fn list_language_names() -> String {
    let mut seen_names = std::collections::BTreeSet::new();
    let names: Vec<&str> =
        iter_toolchains().map(|toolchain| toolchain.language().name).filter(|name| seen_names.insert(*name)).collect();
    let (last, others) = names.split_last().expect("there are toolchains");
    format!("{} or {last}", others.join(", "))
}

/// The strings in `text` that could be paths, which also covers a name that reaches `#include` through a macro.
fn list_quoted_paths(text: &str) -> impl Iterator<Item = PathBuf> {
    let strings = text.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
    strings.filter(|string| string.contains('.')).map(PathBuf::from)
}

/// The identifiers and keywords of `text`, in order.
fn list_identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// Whether `text` has `main` before an opening parenthesis.
fn has_main_function(text: &str) -> bool {
    let code = linking::strip_comments_and_literals(text);
    let mut parts = code.split('(');
    parts.next_back();
    parts.any(|before| before.trim_end().ends_with("main") && list_identifiers(before).last() == Some("main"))
}
