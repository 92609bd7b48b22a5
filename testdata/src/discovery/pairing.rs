//! Classifying files as inputs or answers by their paths, and pairing them.
//!
//! A file's role is in its extension (`1.in`, `1.ans`), or else in a word of its path
//! (`input1.txt`, `out/1.txt`). A file with neither (`01`, `1.dat`) is an input if an answer is
//! named after it. Exact names are matched first, so that a loose match never takes their files.

use std::collections::HashMap;

use karel_model::{SkipReason, SkippedFile};

use super::listing::ListedFile;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];

/// In order of precedence, for an input that has several answers.
const ANSWER_WORDS: [&str; 8] = ["ans", "answer", "answers", "expected", "out", "outp", "output", "outputs"];

/// These mean an answer only as an extension.
const ANSWER_EXTENSIONS: [&str; 5] = ["a", "sol", "ok", "res", "exp"];

const PLAIN_EXTENSIONS: [&str; 2] = ["txt", "dat"];

/// Words that only one of the two paths may have, as in `tests/1.in` and `answers/1.txt.ans`.
const IGNORED_WORDS: [&str; 4] = ["txt", "dat", "test", "tests"];

/// An input, with its answer if it has one.
pub struct FilePair {
    /// The input's path, without an extension such as `.in`.
    pub name: String,
    pub input: ListedFile,
    pub answer: Option<ListedFile>,
}

#[derive(Default)]
pub struct Pairing {
    pub pairs: Vec<FilePair>,
    pub answers_without_input: Vec<ListedFile>,
    pub skipped: Vec<SkippedFile>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// With its precedence: its index in `ANSWER_WORDS`.
    Answer(usize),
    /// A plain-text file whose path states no role.
    Unknown,
}

struct ClassifiedFile {
    file: ListedFile,
    role: Role,
    /// The path without an extension that states a role or plain text.
    stem: String,
    /// Whether the extension states the role, which makes it certain.
    has_role_extension: bool,
}

fn parse_role(word: &str) -> Option<Role> {
    if INPUT_WORDS.contains(&word) {
        return Some(Role::Input);
    }
    ANSWER_WORDS.iter().position(|&known| known == word).map(Role::Answer)
}

/// Splits `path` into lowercase sequences of letters and of digits.
fn split_words(path: &str) -> Vec<String> {
    let characters: Vec<char> = path.to_lowercase().chars().collect();
    let chunks = characters.chunk_by(|character, next| {
        (character.is_alphabetic(), character.is_numeric()) == (next.is_alphabetic(), next.is_numeric())
    });
    chunks.filter(|chunk| chunk[0].is_alphanumeric()).map(String::from_iter).collect()
}

impl ClassifiedFile {
    /// Returns `None` if the extension of `file` is not that of a test file.
    fn new(file: &ListedFile) -> Option<Self> {
        let (stem, extension) = match file.path.rsplit_once('.') {
            Some((stem, extension)) if !extension.contains('/') && extension.parse::<u64>().is_err() => {
                (stem, Some(extension.to_lowercase()))
            }
            _ => (file.path.as_str(), None),
        };
        let classify = |role, has_role_extension| {
            Some(Self { file: file.clone(), role, stem: stem.to_owned(), has_role_extension })
        };
        if let Some(extension) = extension.as_deref() {
            let extension_role = ANSWER_EXTENSIONS.contains(&extension).then_some(Role::Answer(ANSWER_WORDS.len()));
            if let Some(role) = parse_role(extension).or(extension_role) {
                return classify(role, true);
            } else if !PLAIN_EXTENSIONS.contains(&extension) {
                return None;
            }
        }
        classify(split_words(stem).iter().rev().find_map(|word| parse_role(word)).unwrap_or(Role::Unknown), false)
    }

    /// The keys that an input and its answer share, from the strictest to the loosest.
    const KEY_FUNCTIONS: [fn(&Self) -> Vec<String>; 3] = [
        |member| vec![member.stem.clone()],
        |member| vec![member.stem.to_lowercase()],
        |member| {
            let mut words = split_words(&member.stem);
            words.retain(|word| parse_role(word).is_none() && !IGNORED_WORDS.contains(&word.as_str()));
            words
        },
    ];

    fn is_answer(&self) -> bool {
        matches!(self.role, Role::Answer(_))
    }

    fn is_numbered(&self) -> bool {
        self.stem.rsplit('/').next().is_some_and(|name| name.parse::<u64>().is_ok())
    }

    fn into_pair(self, answer: Option<ListedFile>) -> FilePair {
        let name = if self.has_role_extension { self.stem } else { self.file.path.clone() };
        FilePair { name, input: self.file, answer }
    }
}

/// Pairs the `files`. `read_file` is called only for those whose paths are ambiguous.
pub fn pair_files(files: Vec<ListedFile>, read_file: impl Fn(&ListedFile) -> Option<Vec<u8>>) -> Pairing {
    let mut pairing = Pairing::default();
    let (mut unpaired, mut unrecognized) = (Vec::new(), Vec::new());
    for file in files {
        match ClassifiedFile::new(&file) {
            Some(classified) => unpaired.push(classified),
            None => unrecognized.push(file),
        }
    }
    for get_key in ClassifiedFile::KEY_FUNCTIONS {
        let mut groups: HashMap<Vec<String>, Vec<ClassifiedFile>> = HashMap::new();
        for classified in unpaired {
            groups.entry(get_key(&classified)).or_default().push(classified);
        }
        unpaired = groups.into_values().flat_map(|group| pairing.extract_pair(group)).collect();
    }
    unpaired.sort_by(|first, second| first.file.path.cmp(&second.file.path));
    for classified in unpaired {
        let read_contents = || read_file(&classified.file);
        let is_case = || read_contents().is_some_and(|bytes| karel_language::read(&bytes).is_ok());
        // The `a.out` of a compiler is not an answer.
        let is_text = || read_contents().is_none_or(|bytes| !karel_language::decode(&bytes).contains('\0'));
        let has_test_name =
            classified.has_role_extension || classified.stem.ends_with(|last: char| last.is_ascii_digit());
        match classified.role {
            Role::Answer(_) if has_test_name && is_text() => pairing.answers_without_input.push(classified.file),
            Role::Input if has_test_name => pairing.pairs.push(classified.into_pair(None)),
            _ if classified.is_numbered() || is_case() => pairing.pairs.push(classified.into_pair(None)),
            _ => unrecognized.push(classified.file),
        }
    }
    for file in unrecognized {
        let reason = if read_file(&file).is_some() { SkipReason::NotATest } else { SkipReason::Unreadable };
        pairing.skipped.push(SkippedFile::new(file.path, reason));
    }
    pairing
}

impl Pairing {
    /// Extracts a pair from `group`, whose files share a key, if it has exactly one input and an answer.
    /// Returns the remaining files.
    fn extract_pair(&mut self, mut group: Vec<ClassifiedFile>) -> Vec<ClassifiedFile> {
        group.sort_by(|first, second| (first.role, &first.file.path).cmp(&(second.role, &second.file.path)));
        let count_role = |role| group.iter().filter(|member| member.role == role).count();
        let input_role = if count_role(Role::Input) > 0 { Role::Input } else { Role::Unknown };
        if count_role(input_role) != 1 || !group.iter().any(ClassifiedFile::is_answer) {
            return group;
        }
        let input =
            group.extract_if(.., |member| member.role == input_role).next().expect("`group` has exactly one input");
        let mut answers = group.extract_if(.., |member| member.is_answer()).map(|member| member.file);
        self.pairs.push(input.into_pair(answers.next()));
        self.skipped.extend(answers.map(|file| SkippedFile::new(file.path, SkipReason::SecondAnswer)));
        group
    }
}
