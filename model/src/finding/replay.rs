//! A command line that executes a subject on an input file.

use std::ffi::OsStr;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// The arguments before and after the input path, each quoted for this system's shell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReplayCommand {
    before: Vec<String>,
    after: Vec<String>,
}

impl ReplayCommand {
    /// `karel`, with the arguments `before` and `after` the input path.
    pub fn new<B: AsRef<OsStr>, A: AsRef<OsStr>>(before: &[B], after: &[A]) -> Self {
        Self {
            before: ["karel".to_owned()].into_iter().chain(before.iter().map(quote_argument)).collect(),
            after: after.iter().map(quote_argument).collect(),
        }
    }

    /// Sets the environment `variable` for the command.
    pub fn with_env(mut self, variable: &str, value: &OsStr) -> Self {
        let assignment = match cfg!(windows) {
            true => format!("$env:{variable}={};", quote_powershell_literal(&value.to_string_lossy())),
            false => format!("{variable}={}", quote_argument(value)),
        };
        self.before.insert(0, assignment);
        self
    }

    /// The command line for the input `file`.
    pub fn to_command_line(&self, file: &Path) -> String {
        let starts_with_hyphen = file.as_os_str().as_encoded_bytes().starts_with(b"-");
        let file = if starts_with_hyphen { quote_argument(Path::new(".").join(file)) } else { quote_argument(file) };
        [&self.before[..], &[file], &self.after].concat().join(" ")
    }
}

/// Quotes `argument` for this system's shell.
pub fn quote_argument(argument: impl AsRef<OsStr>) -> String {
    if cfg!(windows) { quote_for_windows(&argument.as_ref().to_string_lossy()) } else { quote_for_posix(argument) }
}

/// Quotes for both PowerShell and `cmd` where possible, and otherwise for PowerShell.
fn quote_for_windows(argument: &str) -> String {
    // PowerShell splits a bare option at a dot or a colon.
    let safe_punctuation = if argument.starts_with('-') { "-_" } else { r"-_.:/\" };
    if !argument.is_empty()
        && argument.chars().all(|character| character.is_alphanumeric() || safe_punctuation.contains(character))
    {
        argument.to_owned()
    } else if argument.contains(['$', '`', '%', '"', '“', '”', '„']) || argument.ends_with('\\') {
        quote_powershell_literal(argument)
    } else {
        format!("\"{argument}\"")
    }
}

/// PowerShell treats curly quotes as straight ones. Each is escaped by doubling it.
fn quote_powershell_literal(text: &str) -> String {
    let count_repeats = |character| if ['\'', '‘', '’', '‚', '‛'].contains(&character) { 2 } else { 1 };
    format!(
        "'{}'",
        String::from_iter(text.chars().flat_map(|character| std::iter::repeat_n(character, count_repeats(character))))
    )
}

/// Unprintable bytes become `printf` escapes.
fn quote_for_posix(argument: impl AsRef<OsStr>) -> String {
    let quote = |text: &str| shlex::try_quote(text).unwrap_or_default().into_owned();
    match argument.as_ref().to_str() {
        Some(text) if !text.contains(karel_language::is_unprintable) => quote(text),
        _ => {
            let escape = |&byte: &u8| match byte {
                b'/' | b'.' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            format!("\"$(printf '{}')\"", argument.as_ref().as_encoded_bytes().iter().map(escape).collect::<String>())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::quote_for_windows;

    #[test]
    fn windows_quoting_escapes_metacharacters() {
        let cases = [
            (r"C:\karel\a.exe", r"C:\karel\a.exe"),
            ("--time-limit", "--time-limit"),
            (r"My Files\a&b.cpp", r#""My Files\a&b.cpp""#),
            ("-Dx.y", r#""-Dx.y""#),
            ("", r#""""#),
            ("it's $(rm x).cpp", "'it''s $(rm x).cpp'"),
            ("’$a", "'’’$a'"),
        ];
        for (argument, expected) in cases {
            assert_eq!(quote_for_windows(argument), expected);
        }
    }
}
