//! What a user submitted. It is read once, and everything later uses that snapshot.

mod discovery;
mod file_tree;
mod role;
mod source;

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

pub(crate) use discovery::{Discovered, discover_solutions};
use file_tree::{FileTree, find_enclosing_zip, has_zip_extension, resolve_path};
use source::Boundary;
pub(crate) use source::normalize;
pub use source::{Source, SourceFile};

use walkdir::WalkDir;

use crate::command_line::CommandLine;
use crate::error::RunnerError;
use crate::os;
use crate::sandbox::{Sandbox, find_program};
use crate::toolchain::{find_toolchain, is_linkable};
use crate::walk::{classify_directory, is_hidden};
use crate::workspace::Mirror;

/// A source with its own headers and modules, an executable, or a command.
#[derive(Clone)]
pub struct Submission {
    /// The file or the command, as the user gave it.
    pub name: String,
    /// The arguments that name it on our command line.
    pub arguments: Vec<OsString>,
    pub(crate) content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    Source(Source),
    Executable(SourceFile),
    Command {
        command: CommandLine,
        mirror: Arc<Mirror>,
        /// The contents of the files that it names.
        named_files: Vec<Vec<u8>>,
    },
    /// Code that is linked into our own process.
    InProcess,
}

impl Submission {
    /// Reads a source file, known by its extension, an executable, or a directory or zip file that holds one solution.
    pub fn read_file(path: &Path, sandbox: Sandbox) -> Result<Self, RunnerError> {
        if !is_collection(path) {
            return Self::read_named_file(path, sandbox, &[]);
        }
        let (mut rows, _) = discover_solutions(path, sandbox)?;
        rows.retain(|row| !row.submission.as_ref().is_err_and(RunnerError::is_missing_solution));
        match <[Discovered; 1]>::try_from(rows) {
            Ok([row]) => row.submission,
            Err(rows) => Err(RunnerError::NotOneSolution {
                path: path.to_owned(),
                names: rows.into_iter().map(|row| row.name).collect(),
            }),
        }
    }

    /// Reads a file that the user named. It cannot use `other_solutions`, which are canonical paths.
    pub(crate) fn read_named_file(
        path: &Path,
        sandbox: Sandbox,
        other_solutions: &[PathBuf],
    ) -> Result<Self, RunnerError> {
        let mut tree = FileTree::default();
        let zip_entries = find_enclosing_zip(path).map(|zip_path| tree.list(zip_path)).transpose()?;
        let root = &find_source_root(path, &tree);
        let directories = [root.clone(), normalize(&root.join("../include"))];
        let nearby_paths: Vec<PathBuf> = match zip_entries {
            Some(listing) => {
                let paths = listing.files.iter().map(|path| normalize(path));
                paths.filter(|path| directories.iter().any(|directory| path.starts_with(directory))).collect()
            }
            None if is_linkable(path) => {
                directories.iter().flat_map(|directory| list_nearby_files(directory)).collect()
            }
            None => Vec::new(),
        };
        let toolchain = find_toolchain(path);
        let is_relevant = |path: &&PathBuf| toolchain.is_some_and(|it| it.can_link(path)) && tree.is_small_file(path);
        let files = nearby_paths.iter().filter(is_relevant).flat_map(|path| tree.read(path));
        let linkable_files: Vec<SourceFile> = files.filter(|file| !file.is_program()).collect();
        let boundary = Boundary {
            tree: &tree,
            root,
            linkable_files: &linkable_files,
            other_solutions,
            allows_outside_headers: true,
            is_enforced: sandbox.is_enabled(),
        };
        Self::read_within(path, sandbox, &boundary)
    }

    fn read_within(path: &Path, sandbox: Sandbox, boundary: &Boundary) -> Result<Self, RunnerError> {
        let tree = boundary.tree;
        if !tree.is_zip_entry(path) {
            path.metadata().map_err(|error| RunnerError::Unreadable { path: path.to_owned(), error })?;
        }
        let content = match find_toolchain(path) {
            Some(toolchain) => Content::Source(Source::read(path, toolchain, boundary)?),
            None if !os::is_executable(path) && !tree.is_executable(path) => {
                return Err(RunnerError::UnknownKind(path.to_owned()));
            }
            None if sandbox.is_enabled() || tree.is_zip_entry(path) => Content::Executable(tree.read(path)?),
            // Unconfined, an executable may use the files around it, so it runs where it is.
            None => Self::from_command(&[std::path::absolute(path)?.into()])?.content,
        };
        Ok(Self { name: path.display().to_string(), arguments: vec![path.into()], content })
    }

    /// A program, looked up in `$PATH`, and its arguments. No shell reads them.
    pub fn from_command(arguments: &[OsString]) -> Result<Self, RunnerError> {
        let program = arguments.first().ok_or_else(|| RunnerError::UnknownKind(PathBuf::new()))?;
        let mut named_paths: Vec<PathBuf> = arguments.iter().map(PathBuf::from).filter(|path| path.is_file()).collect();
        if named_paths.is_empty() {
            named_paths.extend(find_program(program));
        }
        let content = Content::Command {
            command: CommandLine::new(arguments.iter().map(anchor_path)),
            mirror: Arc::new(std::env::current_dir().map(Mirror::read).unwrap_or_default()),
            named_files: named_paths.iter().flat_map(std::fs::read).collect(),
        };
        let name = CommandLine::new(arguments).to_display_string();
        Ok(Self { name, arguments: [&["--".into()], arguments].concat(), content })
    }

    /// The source, if it was given as one.
    pub fn source(&self) -> Option<&Source> {
        match &self.content {
            Content::Source(source) => Some(source),
            _ => None,
        }
    }

    /// Whether it is a command after `--`.
    pub fn is_command(&self) -> bool {
        self.arguments.first().is_some_and(|argument| argument == "--")
    }

    /// Whether it runs in a process of its own.
    pub fn is_external(&self) -> bool {
        !matches!(self.content, Content::InProcess)
    }

    /// The bytes of all its files, by which two versions of it are told apart.
    pub fn concatenate_files(&self) -> Vec<u8> {
        match &self.content {
            Content::Source(source) => source.files.iter().flat_map(|file| &file.bytes).copied().collect(),
            Content::Executable(file) => file.bytes.clone(),
            Content::Command { named_files, .. } => named_files.concat(),
            Content::InProcess => Vec::new(),
        }
    }

    /// The environment variables that are set and that change how it is built.
    pub fn list_build_variables(&self) -> Vec<(&'static str, OsString)> {
        let names = self.source().map_or(&[][..], |source| source.language().variables);
        let read = |&name| Some((name, std::env::var_os(name).filter(|value| !value.is_empty())?));
        names.iter().filter_map(read).collect()
    }
}

/// Whether `path` is a directory or a zip file, which may itself be inside a zip file.
pub fn is_collection(path: &Path) -> bool {
    let is_file_entry =
        || FileTree::default().list(path).is_ok_and(|listing| listing.files == [path] || listing.files.is_empty());
    match find_enclosing_zip(path) {
        Some(_) => has_zip_extension(path) || (find_toolchain(path).is_none() && !is_file_entry()),
        None => path.is_dir(),
    }
}

/// The directory of `path`, or the one that its package is relative to if it declares one, as in Java.
fn find_source_root(path: &Path, tree: &FileTree) -> PathBuf {
    let directory = path.parent().unwrap_or(path);
    let find_package_path = || {
        let file = tree.read(Some(path).filter(|path| find_toolchain(path).is_some())?).ok()?;
        let text = file.decode_text();
        let name = text.lines().find_map(|line| line.strip_prefix("package "))?.trim().trim_end_matches(';');
        let package_path: PathBuf = name.split('.').collect();
        resolve_path(directory).ok()?.ends_with(&package_path).then_some(package_path)
    };
    normalize(&directory.join(PathBuf::from_iter(find_package_path().unwrap_or_default().iter().map(|_| ".."))))
}

/// The files under `directory`, its own first. The search is bounded, as that may be a home directory.
fn list_nearby_files(directory: &Path) -> Vec<PathBuf> {
    const MAX_ENTRY_COUNT: usize = 2000;
    let get_order = |entry: &walkdir::DirEntry| (entry.file_type().is_dir(), entry.file_name().to_owned());
    let is_listed = |entry: &walkdir::DirEntry| {
        !is_hidden(&entry.file_name().to_string_lossy())
            && !(entry.file_type().is_dir() && classify_directory(entry.path()).is_some())
    };
    let entries = WalkDir::new(Path::new(".").join(directory)).min_depth(1).sort_by_key(get_order).into_iter();
    entries.filter_entry(is_listed).flatten().take(MAX_ENTRY_COUNT).map(|entry| normalize(entry.path())).collect()
}

/// Makes a command's `argument` absolute if it is a path that the mirror of the current directory lacks.
/// The mirror has other directories around it, and on Windows it has no links.
fn anchor_path(argument: &OsString) -> OsString {
    let leaves_directory = Path::new(argument).components().any(|component| component == Component::ParentDir);
    let may_be_missing = leaves_directory || (cfg!(windows) && argument.to_string_lossy().contains(['.', '/', '\\']));
    let path = std::path::absolute(argument).ok().filter(|path| may_be_missing && path.exists());
    path.map_or(argument.clone(), OsString::from)
}
