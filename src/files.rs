//! Reading the files that are named on the command line, where `-` is standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, anyhow};
use karel_language::{Case, printable};

use crate::terminal::print_note;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Formats `path` for a message.
pub fn format_path(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { printable(&path.to_string_lossy()) }
}

pub fn open_reader(path: &Path) -> io::Result<Box<dyn Read>> {
    if !is_stdin(path) {
        return Ok(Box::new(File::open(path)?));
    }
    if io::stdin().is_terminal() {
        print_note("Reading from the terminal. End with Ctrl-D.");
    }
    Ok(Box::new(io::stdin().lock()))
}

/// Returns the context for an error in reading `path`.
pub fn format_read_error(path: &Path) -> String {
    format!("cannot read {}", format_path(path))
}

pub fn read_bytes(path: &Path) -> anyhow::Result<Vec<u8>> {
    open_reader(path).and_then(karel_language::read_bytes).with_context(|| format_read_error(path))
}

pub fn read_case(path: &Path) -> anyhow::Result<Case> {
    parse_case(&read_bytes(path)?, path)
}

/// Parses `bytes`, which were read from `path`.
pub fn parse_case(bytes: &[u8], path: &Path) -> anyhow::Result<Case> {
    karel_language::read(bytes).map_err(|error| anyhow!("{}: {error}", format_path(path)))
}
