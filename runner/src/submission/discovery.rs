//! Finding the programs in a directory or a zip file of submissions, and their authors.
//!
//! 1. Each first-level directory or zip file belongs to one author.
//! 2. Each source file is read with the files that it builds with. Those that are no programs get no row.
//! 3. Of what an author has left, only the likeliest solutions get rows: see [`Role`].
//! 4. An author with no row gets one that says why.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use karel_model::{SkipReason, SkippedFile};

use super::file_tree::{FileTree, Listing, has_zip_extension, resolve_path};
use super::source::{Boundary, Source, SourceFile, normalize};
use super::{Submission, role::Role};
use crate::error::RunnerError;
use crate::sandbox::Sandbox;
use crate::toolchain::{Runtime, find_toolchain, is_linkable};

/// Directories that accompany submissions. One with no solution is not taken for an author's.
#[rustfmt::skip]
const AUXILIARY_DIRECTORIES: &[&str] = &[
    "include", "lib", "doc", "docs", "test", "tests", "data", "samples", "examples", "scripts", "tools", "feedback",
    "karel-findings",
];

/// A solution that has not been built, or an author who has none.
pub struct Discovered {
    pub name: String,
    pub author: Option<String>,
    pub submission: Result<Submission, RunnerError>,
}

/// A file that may be a solution.
struct Candidate<'a> {
    path: &'a Path,
    /// The directory of its author, if it is in one.
    author_directory: Option<PathBuf>,
    /// `None` for an executable, and for a source that cannot be read.
    source: Option<Source>,
}

/// One directory or zip file of submissions.
struct Collection {
    tree: FileTree,
    listing: Listing,
    /// The directory whose entries are the authors'.
    root: PathBuf,
    /// Whether `root` is one author's project.
    is_project: bool,
}

/// Returns the solutions under `path` in the order of their names, and the files that are no solutions.
pub fn discover_solutions(path: &Path, sandbox: Sandbox) -> Result<(Vec<Discovered>, Vec<SkippedFile>), RunnerError> {
    let collection = Collection::read(path)?;
    let linkable_files = collection.read_linkable_files();
    let mut skipped = collection.listing.skipped.clone();
    let (candidates, part_directories) = collection.select_candidates(&linkable_files, &mut skipped);

    let resolved_paths: Vec<PathBuf> = candidates.iter().map(|it| resolve_path(it.path).unwrap_or_default()).collect();
    let mut rows = Vec::new();
    for candidate in &candidates {
        let is_by_same_author = |other: &Candidate| {
            let has_author = collection.is_project || candidate.author_directory.is_some();
            other.path == candidate.path || (has_author && other.author_directory == candidate.author_directory)
        };
        let others = candidates.iter().zip(&resolved_paths).filter(|(other, _)| !is_by_same_author(other));
        let other_solutions: Vec<PathBuf> = others.map(|(_, resolved)| resolved.clone()).collect();
        let boundary = Boundary {
            other_solutions: &other_solutions,
            is_enforced: sandbox.is_enabled(),
            ..collection.create_boundary(candidate.author_directory.as_deref(), &linkable_files)
        };
        let submission = Submission::read_within(candidate.path, sandbox, &boundary);
        rows.push((candidate.path.to_owned(), candidate.author_directory.clone(), submission));
    }

    let mut unjudged: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for (path, reason) in &skipped {
        let is_whole_submission = matches!(reason, SkipReason::EmptyDirectory) || has_zip_extension(path);
        let is_first_level = path.parent() == Some(&collection.root) && !collection.is_project;
        if let Some(directory) = collection.find_author_directory(path) {
            unjudged.entry(directory.clone()).or_default().extend(path.strip_prefix(directory).map(Path::to_owned));
        } else if is_first_level && is_whole_submission && *reason != SkipReason::Hidden {
            unjudged.entry(path.clone()).or_default();
        }
    }
    for directory in candidates.iter().flat_map(|it| &it.author_directory).chain(&part_directories) {
        unjudged.remove(directory);
    }
    unjudged.retain(|directory, _| !AUXILIARY_DIRECTORIES.iter().any(|name| directory.ends_with(name)));
    for (directory, files) in unjudged {
        let error = match skipped.iter().find(|(path, _)| *path == directory) {
            Some((_, SkipReason::InvalidZip | SkipReason::Unreadable)) => RunnerError::InvalidZip,
            Some((_, SkipReason::TooLarge)) => RunnerError::ZipTooLarge,
            _ => RunnerError::NoSolution { files },
        };
        rows.push((directory.clone(), Some(directory), Err(error)));
    }

    rows.sort_by(|(path, ..), (other, ..)| path.cmp(other));
    skipped.sort();
    let create_row = |(path, directory, submission): (PathBuf, Option<PathBuf>, _)| Discovered {
        name: path.display().to_string(),
        author: directory.as_deref().and_then(get_author_name),
        submission,
    };
    let skipped = skipped.into_iter().map(|(path, reason)| SkippedFile::new(path.to_string_lossy(), reason));
    Ok((rows.into_iter().map(create_row).collect(), skipped.collect()))
}

fn get_author_name(directory: &Path) -> Option<String> {
    let name = if has_zip_extension(directory) { directory.file_stem() } else { directory.file_name() };
    Some(name?.to_string_lossy().into_owned())
}

/// The files that may be linked into a program, by the directory of their author.
type LinkableFiles = HashMap<Option<PathBuf>, Vec<SourceFile>>;

impl Collection {
    fn read(path: &Path) -> Result<Self, RunnerError> {
        let mut tree = FileTree::default();
        let listing = tree.list(path)?;
        let mut root = path.to_owned();
        // Zipping a directory puts all its contents under its name.
        if has_zip_extension(path)
            && let Some(first_name) = listing.files.first().and_then(|file| file.strip_prefix(path).ok()?.iter().next())
            && first_name != "src"
            && let wrapper = path.join(first_name)
            && listing.files.iter().all(|file| file.starts_with(&wrapper) && *file != wrapper)
            && listing.files.iter().any(|file| file.parent() != Some(&wrapper))
        {
            root = wrapper;
        }
        let source_directory = root.join("src");
        let is_project = listing.files.iter().any(|file| file.starts_with(&source_directory));
        Ok(Self { tree, listing, root, is_project })
    }

    fn find_author_directory(&self, path: &Path) -> Option<PathBuf> {
        let mut names = path.strip_prefix(&self.root).ok().filter(|_| !self.is_project)?.iter();
        names.next().filter(|_| names.next().is_some()).map(|name| self.root.join(name))
    }

    /// A program outside every author's directory may also use the directories that have no program.
    fn read_linkable_files(&self) -> LinkableFiles {
        let (mut files, mut program_directories) = (LinkableFiles::new(), HashSet::new());
        for path in self.listing.files.iter().filter(|path| is_linkable(path) && self.tree.is_small_file(path)) {
            let (Ok(file), directory) = (self.tree.read(path), self.find_author_directory(path)) else { continue };
            match file.is_program() {
                true => _ = program_directories.insert(directory),
                false => files.entry(directory).or_default().push(file),
            }
        }
        let libraries =
            files.iter().filter(|(directory, _)| directory.is_some() && !program_directories.contains(*directory));
        let mut library_files: Vec<SourceFile> = libraries.flat_map(|(_, files)| files.clone()).collect();
        library_files.sort_by(|file, other| file.path.cmp(&other.path));
        files.entry(None).or_default().extend(library_files);
        files
    }

    fn create_boundary<'a>(&'a self, author_directory: Option<&'a Path>, files: &'a LinkableFiles) -> Boundary<'a> {
        Boundary {
            tree: &self.tree,
            root: author_directory.unwrap_or(&self.root),
            linkable_files: files.get(&author_directory.map(Path::to_owned)).map_or(&[], Vec::as_slice),
            other_solutions: &[],
            allows_outside_headers: false,
            is_enforced: true,
        }
    }

    /// Returns the files that get a row, and adds the others to `skipped`. Also returns the first-level
    /// directories that hold a part of a program outside them, and so are not an author's.
    fn select_candidates(
        &self,
        linkable_files: &LinkableFiles,
        skipped: &mut Vec<(PathBuf, SkipReason)>,
    ) -> (Vec<Candidate<'_>>, HashSet<PathBuf>) {
        let mut candidates = Vec::new();
        let (mut parts, mut part_directories) = (HashSet::new(), HashSet::new());
        for path in &self.listing.files {
            let author_directory = self.find_author_directory(path);
            let boundary = self.create_boundary(author_directory.as_deref(), linkable_files);
            let source = find_toolchain(path).and_then(|toolchain| Source::read(path, toolchain, &boundary).ok());
            let own_parts = source.as_ref().map(list_parts).unwrap_or_default();
            let is_top_level = author_directory.is_none();
            candidates.push(Candidate { path, author_directory, source });
            parts.extend(own_parts.into_iter().map(|part| (part, is_top_level)));
        }
        candidates.retain(|Candidate { path, author_directory, .. }| {
            let is_top_level_part = parts.contains(&(normalize(path), true));
            part_directories.extend(author_directory.clone().filter(|_| is_top_level_part));
            let reason = match find_toolchain(path) {
                _ if is_top_level_part || parts.contains(&(normalize(path), false)) => SkipReason::PartOfSolution,
                None if !self.tree.is_executable(path) => SkipReason::NotASolution,
                _ => return true,
            };
            skipped.push((path.to_path_buf(), reason));
            false
        });

        let get_group =
            |candidate: &Candidate| candidate.author_directory.clone().filter(|it| !part_directories.contains(it));
        let classify = |candidate: &Candidate| {
            Role::classify(
                candidate.path,
                candidate.source.as_ref(),
                self.is_project || candidate.author_directory.is_some(),
            )
        };
        let mut best_roles = HashMap::new();
        for candidate in &candidates {
            let best_role = best_roles.entry(get_group(candidate)).or_insert(Role::Helper);
            *best_role = classify(candidate).max(*best_role);
        }
        candidates.retain(|candidate| {
            let is_best = classify(candidate) == best_roles[&get_group(candidate)];
            skipped.extend((!is_best).then(|| (candidate.path.to_owned(), SkipReason::Helper)));
            is_best
        });
        (candidates, part_directories)
    }
}

/// The files that belong to `source`: its dependencies that are no programs, and the executables built from it.
fn list_parts(source: &Source) -> Vec<PathBuf> {
    let path = &source.main_file().path;
    let dependencies = source.files[1..].iter().filter(|file| !file.is_program()).map(|file| file.path.clone());
    let executables = [path.with_extension(""), path.with_file_name("a.out")];
    let is_compiled = source.language().runtime == Runtime::Native;
    dependencies.chain(executables.into_iter().filter(|_| is_compiled)).map(|path| normalize(&path)).collect()
}
