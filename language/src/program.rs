//! Program text that is known to be well formed.

use std::fmt;
use std::ops::Range;

use crate::{Block, Command, Condition, Name, Node};

/// A procedure's body or a run's program: at least one command, and no white space.
///
/// It is kept as text because text is what the stepper walks, what the contest's length limit
/// counts and what explanations point into.
///
/// ```
/// use karel_language::{Command, Program};
///
/// let program = Program::new("lub(m)")?;
/// let last = program.block().into_iter().last().unwrap();
/// assert_eq!(last.span, 1..6);
/// assert!(matches!(last.command, Command::Until(_, body) if body.text() == "m"));
/// # Ok::<(), karel_language::SyntaxError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program(String);

/// Why a text is not a program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct SyntaxError {
    /// How many characters come before the one at fault.
    pub offset: usize,
    /// What is wrong there.
    pub cause: String,
}

impl Program {
    /// Checks the text's syntax.
    pub fn new(text: impl Into<String>) -> Result<Self, SyntaxError> {
        let text = text.into();
        check_syntax(&text)?;
        Ok(Self(text))
    }

    /// The text, which is ASCII.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The top-level commands.
    pub fn block(&self) -> Block<'_> {
        Block::whole(&self.0)
    }

    /// The command that starts at `offset`, if one does.
    pub fn node_at(&self, offset: usize) -> Option<Node<'_>> {
        Command::is_first_letter(*self.0.as_bytes().get(offset)?).then(|| self.block().node_at(offset))
    }

    /// Every command at any depth, in the order of the text.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.0.len()).filter_map(|offset| self.node_at(offset))
    }

    /// The offset and name of every call, in the order of the text.
    pub fn calls(&self) -> impl Iterator<Item = (usize, Name)> + '_ {
        self.0.char_indices().filter_map(|(offset, letter)| Some((offset, Name::from_letter(letter)?)))
    }

    /// The program with `span` replaced by `text`, if that is well formed.
    pub fn spliced(&self, span: Range<usize>, text: &str) -> Option<Self> {
        Self::new([&self.0[..span.start], text, &self.0[span.end..]].concat()).ok()
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What the next character has to be.
#[derive(Clone, Copy)]
enum Expect {
    Command,
    Condition { else_follows: bool },
    Bracket { else_follows: bool },
    ElseBracket,
}

fn check_syntax(text: &str) -> Result<(), SyntaxError> {
    let fail = |offset, cause: &str| Err(SyntaxError { offset, cause: cause.to_owned() });
    let mut open: Vec<(usize, bool)> = Vec::new();
    let mut expect = Expect::Command;
    // Every character before the first error is ASCII, so byte offsets count characters too.
    for (offset, found) in text.char_indices() {
        expect = match (expect, found) {
            (Expect::Command, 'm' | 'l' | 'A'..='Z') => Expect::Command,
            (Expect::Command, 'i' | 'u') => Expect::Condition { else_follows: found == 'i' },
            (Expect::Command, ')') => match open.pop() {
                Some((_, true)) => Expect::ElseBracket,
                Some((_, false)) => Expect::Command,
                None => return fail(offset, "this ')' closes nothing"),
            },
            (Expect::Condition { else_follows }, _) if Condition::from_letter(found).is_some() => {
                Expect::Bracket { else_follows }
            }
            (Expect::Bracket { else_follows }, '(') => {
                open.push((offset, else_follows));
                Expect::Command
            }
            (Expect::ElseBracket, '(') => {
                open.push((offset, false));
                Expect::Command
            }
            _ => return fail(offset, &format!("expected {expect}, found {found:?}")),
        };
    }
    match (expect, open.last()) {
        (Expect::Command, Some(&(offset, _))) => fail(offset, "this '(' is never closed"),
        (Expect::Command, None) if !text.is_empty() => Ok(()),
        _ => fail(text.len(), &format!("expected {expect}, found the end of the line")),
    }
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Command => "a command (m, l, i, u or A to Z)",
            Self::Condition { .. } => "a condition (b, n, e, s or w)",
            Self::Bracket { .. } => "'(' after the condition",
            Self::ElseBracket => "the second branch of 'i', which may be '()'",
        })
    }
}
