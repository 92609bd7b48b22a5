//! Reasons why a solution could not be executed. What a solution does wrong is a verdict, not an error.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use karel_model::BuildFailure;

use crate::toolchain::{LanguageTableError, list_language_names};

/// A solution could not be found, built or executed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum RunnerError {
    #[error("cannot read {path}: {error}")]
    Unreadable { path: PathBuf, error: io::Error },
    #[error("{0} has over {max} files; give a directory inside it", max = crate::walk::MAX_ENTRIES)]
    TooManyFiles(PathBuf),
    #[error("there is no file or directory {0}; to run a command, put it after `--`")]
    CommandWithoutSeparator(PathBuf),
    #[error(
        "{0} is not executable, and is not source code in {languages}; to run a command, put it after `--`",
        languages = list_language_names()
    )]
    UnknownKind(PathBuf),
    #[error("nothing can be run: {}", describe_files(files))]
    NoSolution { files: Vec<PathBuf> },
    #[error("nothing can be run: it is not a readable zip file")]
    InvalidZip,
    #[error("nothing can be run: the zip file exceeds the limits on its expanded size or its nesting")]
    ZipTooLarge,
    #[error("{path} must hold one solution, but has {}", if names.is_empty() { "none".to_owned() } else { names.join(", ") })]
    NotOneSolution { path: PathBuf, names: Vec<String> },
    #[error("{language} needs {program}, which is not installed; install it, or add its directory to PATH")]
    MissingProgram { program: String, language: &'static str },
    #[error("{path} is not a valid table of languages: {error}")]
    InvalidLanguageTable { path: PathBuf, error: Box<LanguageTableError> },
    #[error("cannot start {program}: {error}")]
    Start { program: String, error: io::Error },
    #[error("${0} cannot be split into arguments: check its quotes")]
    InvalidVariable(&'static str),
    #[error("{path} does not compile:\n{}", truncate_message(message))]
    Compile { path: PathBuf, message: String },
    #[error("the temporary directory {0} is full; free some space, or set TMPDIR to another directory")]
    TemporaryDirectoryFull(PathBuf),
    #[error("the temporary directory {0} is mounted noexec; set TMPDIR to a directory that allows execution")]
    TemporaryDirectoryNoexec(PathBuf),
    #[error("this system allows a stack of {0} MiB at most; raise `ulimit -Hs`, or pass --stack-limit {0}")]
    StackUnavailable(u64),
    #[error("running solutions needs {0}")]
    Unsupported(&'static str),
    #[error(
        "this system has no sandbox, which needs Linux with Landlock, so karel runs no more than one solution \
         and no mutants; pass --no-sandbox to run them with your rights"
    )]
    SandboxUnavailable,
    /// New processes may still work.
    #[error("the solution's server did not start")]
    NoServer,
    #[error("no answer within {} s, and a function cannot be stopped", limit.as_secs_f64())]
    FunctionTimeout { input: Vec<u8>, limit: Duration },
    #[error("interrupted")]
    Cancelled,
    #[error("cannot run the solution: {0}")]
    Io(io::Error),
}

impl RunnerError {
    /// Whether it says that an author submitted nothing that can be run.
    pub fn is_missing_solution(&self) -> bool {
        matches!(self, Self::NoSolution { .. } | Self::InvalidZip | Self::ZipTooLarge)
    }

    /// This error as the reason in a solution's row.
    pub fn to_build_failure(&self) -> BuildFailure {
        match self {
            Self::Compile { message, .. } => BuildFailure::CompileError(message.clone()),
            other => BuildFailure::CannotStart(other.to_string()),
        }
    }
}

fn describe_files(files: &[PathBuf]) -> String {
    const MAX_NAMED_FILES: usize = 5;
    let names: Vec<_> = files.iter().take(MAX_NAMED_FILES).map(|file| file.to_string_lossy()).collect();
    let suffix =
        if files.len() > names.len() { format!(" and {} more", files.len() - names.len()) } else { String::new() };
    match files {
        [] => "it is empty".to_owned(),
        _ => format!("there is no program in a known language, only {}{suffix}", names.join(", ")),
    }
}

/// One mistake can produce thousands of lines of compiler output.
fn truncate_message(message: &str) -> String {
    const MAX_LINES: usize = 40;
    let lines: Vec<&str> = message.lines().collect();
    let start = karel_model::find_first_error_line(message).saturating_sub(MAX_LINES / 2);
    let shown = &lines[start..lines.len().min(start + MAX_LINES)];
    match lines.len() - shown.len() {
        0 => message.to_owned(),
        omitted_count => format!("{}\n[{omitted_count} more lines]", shown.join("\n")),
    }
}

/// The runner writes only under the temporary directory, so that is the file system that is full.
impl From<io::Error> for RunnerError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                Self::TemporaryDirectoryFull(std::env::temp_dir())
            }
            _ => Self::Io(error),
        }
    }
}
