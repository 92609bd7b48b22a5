//! Finding the files that a program is built with although it does not name them, as `lib.c` beside `main.c`.
//!
//! A file is linked only if it defines something that the program lacks, so that drafts and other
//! people's files in the same directory stay out.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::list_identifiers;
use crate::submission::SourceFile;

/// Returns `text` with a space for each comment and each string or character literal.
pub fn strip_comments_and_literals(text: &str) -> String {
    let (mut code, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['/', '"', '\'']) {
        code += &rest[..start];
        rest = &rest[start..];
        let length = match rest.as_bytes() {
            [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'/', ..] => 1,
            _ => measure_literal(rest.as_bytes()),
        };
        code.push(' ');
        rest = &rest[length..];
    }
    code + rest
}

/// The length of the literal that starts `bytes`, or 1 if its line does not close it, as in `1'000`.
fn measure_literal(bytes: &[u8]) -> usize {
    const MAX_CHARACTER_LITERAL_BYTES: usize = 8;
    let bytes = if bytes[0] == b'"' { bytes } else { &bytes[..bytes.len().min(MAX_CHARACTER_LITERAL_BYTES)] };
    let mut index = 1;
    while let Some(&byte) = bytes.get(index).filter(|&&byte| byte != b'\n') {
        if byte == bytes[0] {
            return index + 1;
        }
        index += if byte == b'\\' { 2 } else { 1 };
    }
    1
}

/// The types that `code` declares, and its unindented functions and variables, in Java, Kotlin, Go or C#.
pub fn list_declared_names(code: &str) -> BTreeSet<&str> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let alternatives = [
            r"\b(?:enum\s+class|class|struct|enum|interface|record|object|typealias|type)[ \t]+(\w+)",
            r"^(?:\w+ )*(?:fun|func) (?:\([^)]*\) )?[^(\n]*?(\w+)[(\[]",
            r"^(?:\w+ )*(?:val|var|const) (\w+)",
            r"^(?:var|const) \(([^)]*)\)",
        ];
        Regex::new(&format!("(?m){}", alternatives.join("|"))).expect("the pattern is well formed")
    });
    let groups = PATTERN.captures_iter(code).filter_map(|captures| captures.iter().skip(1).flatten().next());
    groups.flat_map(|group| group.as_str().lines().filter_map(|line| list_identifiers(line).next())).collect()
}

/// The index of the first of `candidates` that declares a name which `program` uses and does not declare.
pub fn find_declaring_file(program: &[SourceFile], candidates: &[&SourceFile]) -> Option<usize> {
    let code: String = program.iter().map(|file| strip_comments_and_literals(&file.decode_text()) + "\n").collect();
    let missing_names = &list_identifiers(&code).collect::<BTreeSet<_>>() - &list_declared_names(&code);
    let declares_missing_name = |file: &SourceFile| {
        !list_declared_names(&strip_comments_and_literals(&file.decode_text())).is_disjoint(&missing_names)
    };
    // Of `Board.java` and its draft `BoardOld.java`, the one that is named as the class comes first.
    let is_named_as_class =
        |file: &SourceFile| missing_names.contains(&*file.path.file_stem().unwrap_or_default().to_string_lossy());
    let indexes = (0..candidates.len()).filter(|&index| declares_missing_name(candidates[index]));
    indexes.min_by_key(|&index| !is_named_as_class(candidates[index]))
}

/// The functions with external linkage at the top level of a C or C++ file.
#[derive(Debug, Default, PartialEq)]
struct Functions {
    declared_names: BTreeSet<String>,
    defined_names: BTreeSet<String>,
    /// The text before each definition's body, which tells overloads apart.
    signatures: BTreeSet<String>,
}

impl Functions {
    fn parse(text: &str) -> Self {
        let code = strip_comments_and_literals(&text.replace("\\\r\n", " ").replace("\\\n", " "));
        let lines = code.lines().filter(|line| !line.trim_start().starts_with('#'));
        let (mut functions, mut statement, mut depth) = (Self::default(), String::new(), 0_usize);
        for character in lines.flat_map(|line| line.chars().chain([' '])) {
            match character {
                '{' if depth > 0 => depth += 1,
                '}' if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                '{' | '}' | ';' => {
                    let is_scope =
                        statement.trim() == "extern" || list_identifiers(&statement).any(|it| it == "namespace");
                    depth = usize::from(character == '{' && !is_scope);
                    functions.add_statement(&std::mem::take(&mut statement), character == '{');
                }
                _ => statement.push(character),
            }
        }
        functions
    }

    fn add_statement(&mut self, statement: &str, has_body: bool) {
        let Some((prefix, _)) = statement.split_once('(').filter(|(prefix, _)| !prefix.contains('=')) else { return };
        let words: Vec<&str> = list_identifiers(prefix).collect();
        let is_internal = words.iter().any(|word| ["static", "inline", "template", "typedef"].contains(word));
        match words.last().filter(|_| !is_internal) {
            Some(&name) if has_body => {
                self.defined_names.insert(name.to_owned());
                self.signatures.insert(statement.split_whitespace().collect());
            }
            Some(&name) => _ = self.declared_names.insert(name.to_owned()),
            None => {}
        }
    }
}

/// The paths in the quoted `#include` directives of `text`, and in its macros.
pub fn list_included_paths(text: &str) -> Vec<PathBuf> {
    let directives = text.lines().filter(|line| line.trim_start_matches([' ', '\t', '\u{feff}']).starts_with('#'));
    directives.flat_map(super::list_quoted_paths).collect()
}

/// The index of the one of `candidates` that the C or C++ `program` needs next: a header in another
/// directory, or a translation unit.
pub fn find_c_dependency(program: &[SourceFile], candidates: &[&SourceFile]) -> Option<usize> {
    let texts: Vec<_> = program.iter().map(SourceFile::decode_text).collect();
    let mut missing_headers: Vec<PathBuf> = texts.iter().flat_map(|text| list_included_paths(text)).collect();
    missing_headers.retain(|header| !program.iter().any(|file| file.path.file_name() == header.file_name()));
    let is_missing_header =
        |file: &&SourceFile| file.is_header() && missing_headers.iter().any(|it| file.path.ends_with(it));
    if let Some(index) = candidates.iter().position(is_missing_header) {
        return Some(index);
    }

    let own = Functions::parse(&texts.join("\n"));
    let missing_names = &own.declared_names - &own.defined_names;
    let headers: Vec<_> = program.iter().zip(&texts).filter(|(file, _)| file.is_header()).collect();
    if missing_names.is_empty() && headers.is_empty() {
        return None;
    }
    let has_header_stem =
        |file: &SourceFile| headers.iter().any(|(header, _)| header.path.file_stem() == file.path.file_stem());
    let is_needed = |file: &SourceFile| {
        let text = file.decode_text();
        let (functions, included_paths) = (Functions::parse(&text), list_included_paths(&text));
        // Methods and variables have no prototype at the top level.
        let implements_header = headers.iter().any(|(header, header_text)| {
            let mut words = list_identifiers(header_text);
            included_paths.iter().any(|path| path.file_name() == header.path.file_name())
                && match functions.defined_names.is_empty() {
                    true => has_header_stem(file) || words.any(|word| word == "extern"),
                    false => has_header_stem(file) || words.any(|word| functions.defined_names.contains(word)),
                }
        });
        functions.signatures.is_disjoint(&own.signatures)
            && (implements_header || !functions.defined_names.is_disjoint(&missing_names))
    };
    let indexes = (0..candidates.len()).filter(|&index| !candidates[index].is_header() && is_needed(candidates[index]));
    indexes.min_by_key(|&index| !has_header_stem(candidates[index]))
}
