//! A source file with the headers and modules that it refers to.
//!
//! The compiler sees only a copy of these files. They are found by reading the text, since asking
//! the compiler would let the text choose what the compiler reads.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use karel_model::SourceLocation;

use super::file_tree::{FileTree, resolve_path};
use crate::error::RunnerError;
use crate::toolchain::{Language, Toolchain, find_toolchain, has_header_extension};

/// The files beyond this number are left out of the snapshot.
const MAX_FILE_COUNT: usize = 1000;

/// One file of a submission, as it was when it was read.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// As the user would name it.
    pub path: PathBuf,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// The files of a program in a language that we build.
#[derive(Clone)]
pub struct Source {
    /// The main file, and then its dependencies.
    pub files: Vec<SourceFile>,
    /// The path of each of `files`, relative to the deepest directory that holds them all.
    pub relative_paths: Vec<PathBuf>,
    pub(crate) toolchain: &'static dyn Toolchain,
    /// The indexes in `files` of those that no other refers to, and that the compiler must be given.
    pub(crate) linked_indexes: Vec<usize>,
    /// The files that it refers to and that are not its own.
    pub(crate) denied_paths: Vec<PathBuf>,
}

/// Which files a source may count as its own.
pub struct Boundary<'a> {
    pub tree: &'a FileTree,
    /// Its author's directory, or the directory of submissions that it is in, or its own.
    pub root: &'a Path,
    /// The headers under `root`, and the sources there that are no programs.
    pub linkable_files: &'a [SourceFile],
    /// The canonical paths of other authors' solutions.
    pub other_solutions: &'a [PathBuf],
    /// Whether headers may be outside `root`, as in `../library`. That is so for a file that the user named.
    pub allows_outside_headers: bool,
    /// `false` without a sandbox, when a source may refer to any file.
    pub is_enforced: bool,
}

impl Boundary<'_> {
    fn allows(&self, main_path: &Path, dependency: &Path, toolchain: &dyn Toolchain) -> io::Result<bool> {
        if !self.is_enforced {
            return Ok(true);
        }
        let (main_path, dependency) = (resolve_path(main_path)?, resolve_path(dependency)?);
        let belongs_to = |other: &PathBuf| {
            let directory = get_directory(other);
            dependency == *other || (dependency.starts_with(directory) && !main_path.starts_with(directory))
        };
        // A named file may be a link into another directory.
        let is_beside_named_file = self.allows_outside_headers && dependency.starts_with(get_directory(&main_path));
        let is_in_reach = toolchain.can_link(&dependency)
            && (dependency.starts_with(resolve_path(self.root)?)
                || is_beside_named_file
                || (self.allows_outside_headers && has_header_extension(&dependency)));
        Ok(is_in_reach && !self.other_solutions.iter().any(belongs_to))
    }
}

impl SourceFile {
    /// Whether it has the entry point of a program.
    pub(crate) fn is_program(&self) -> bool {
        find_toolchain(&self.path).is_some_and(|toolchain| toolchain.is_program(&self.decode_text()))
    }

    pub(crate) fn is_header(&self) -> bool {
        has_header_extension(&self.path)
    }

    /// Its contents as text.
    pub fn decode_text(&self) -> std::borrow::Cow<'_, str> {
        karel_language::decode(&self.bytes)
    }
}

impl Source {
    /// Reads `path` and whatever it refers to or is linked with, at any depth, within `boundary`.
    pub(super) fn read(
        path: &Path,
        toolchain: &'static dyn Toolchain,
        boundary: &Boundary,
    ) -> Result<Self, RunnerError> {
        let (mut files, mut linked_indexes, mut denied_paths) =
            (vec![boundary.tree.read(path)?], Vec::new(), Vec::new());
        let is_allowed = |dependency: &Path| boundary.allows(path, dependency, toolchain).unwrap_or(false);
        let is_program = files[0].is_program();
        let mut unlinked: Vec<&SourceFile> =
            boundary.linkable_files.iter().filter(|file| is_program && toolchain.can_link(&file.path)).collect();
        let mut seen = BTreeSet::from([normalize(path)]);
        let mut next_index = 0;
        while files.len() < MAX_FILE_COUNT {
            let Some(file) = files.get(next_index) else {
                unlinked.retain(|file| !seen.contains(&normalize(&file.path)));
                let index = (!unlinked.is_empty()).then(|| toolchain.find_linked_file(&files, &unlinked)).flatten();
                let Some(file) = index.map(|index| unlinked.remove(index)) else { break };
                if is_allowed(&file.path) {
                    seen.insert(normalize(&file.path));
                    linked_indexes.extend((!file.is_header()).then_some(files.len()));
                    files.push(file.clone());
                }
                continue;
            };
            let directories = [get_directory(&file.path), get_directory(path)];
            let references = toolchain.list_references(&file.path, &file.decode_text());
            let relative_references = references.iter().filter(|reference| reference.is_relative());
            let candidates: BTreeSet<PathBuf> = relative_references
                .flat_map(|reference| directories.map(|directory| normalize(&directory.join(reference))))
                .collect();
            for candidate in candidates.into_iter().filter(|candidate| boundary.tree.is_small_file(candidate)) {
                if files.len() == MAX_FILE_COUNT || !seen.insert(candidate.clone()) {
                    continue;
                }
                if is_allowed(&candidate) {
                    files.extend(boundary.tree.read(&candidate));
                } else {
                    denied_paths.push(candidate);
                }
            }
            next_index += 1;
        }
        Ok(Self { relative_paths: list_relative_paths(&files)?, files, toolchain, linked_indexes, denied_paths })
    }

    /// The file that the user named.
    pub fn main_file(&self) -> &SourceFile {
        &self.files[0]
    }

    /// What it is written in.
    pub fn language(&self) -> &'static Language {
        self.toolchain.language()
    }

    /// Writes a copy of every file under `directory`, arranged as the originals are. Returns the main file's path.
    pub(crate) fn write_copy(&self, directory: &Path) -> io::Result<PathBuf> {
        for (file, relative_path) in self.files.iter().zip(&self.relative_paths) {
            let path = directory.join(relative_path);
            fs::create_dir_all(get_directory(&path))?;
            match self.language().is_transcoded {
                true => fs::write(path, file.decode_text().as_bytes())?,
                false => fs::write(path, &file.bytes)?,
            }
        }
        Ok(directory.join(&self.relative_paths[0]))
    }

    /// The directory that holds all the files, if the main file is at `main_path`.
    pub(crate) fn find_base_directory(&self, main_path: &Path) -> PathBuf {
        normalize(&main_path.join(PathBuf::from_iter(self.relative_paths[0].iter().map(|_| ".."))))
    }

    /// Rewrites the paths in `text` that lead into the copy at `main_copy`, so that they name the user's files.
    pub(crate) fn restore_paths(&self, text: &str, main_copy: &Path) -> String {
        let paths = [main_copy, &self.main_file().path];
        let directories =
            [paths.map(|path| get_directory(path).join("")), paths.map(|path| self.find_base_directory(path).join(""))];
        directories.iter().fold(text.to_owned(), |text, [copy, original]| {
            text.replace(&*copy.to_string_lossy(), &original.to_string_lossy())
        })
    }

    /// The location that a compiler or a runtime names, if it is in one of these files. Runtimes may
    /// give only the last part of a path, and know the main file as `main_alias`.
    pub(crate) fn find_own_location(
        &self,
        location: &SourceLocation,
        main_alias: Option<&str>,
    ) -> Option<SourceLocation> {
        let path = normalize(Path::new(&location.file));
        let file = match self.files.iter().find(|file| normalize(&file.path).ends_with(&path)) {
            Some(file) => file,
            None if path.file_name() == main_alias.map(AsRef::as_ref).or(self.main_file().path.file_name()) => {
                self.main_file()
            }
            None => return None,
        };
        (location.line > 0).then(|| SourceLocation { file: file.path.display().to_string(), line: location.line })
    }
}

fn list_relative_paths(files: &[SourceFile]) -> io::Result<Vec<PathBuf>> {
    let paths = files.iter().map(|file| Ok(normalize(&std::path::absolute(&file.path)?)));
    let paths = paths.collect::<io::Result<Vec<PathBuf>>>()?;
    let is_common = |ancestor: &&Path| paths.iter().all(|path| path.starts_with(ancestor));
    let base_length = paths[0].ancestors().skip(1).find(is_common).map_or(0, |base| base.iter().count());
    Ok(paths.iter().map(|path| path.iter().skip(base_length).collect()).collect())
}

fn get_directory(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Resolves `.` and `..` in the text of `path`.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normalized = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalized.file_name().is_some() => _ = normalized.pop(),
            _ => normalized.push(component),
        }
    }
    normalized
}
