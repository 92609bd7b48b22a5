//! A view of a program's text as commands. It borrows the text, so every command knows its place.

use std::fmt::{self, Write};
use std::ops::Range;

use crate::Heading;

/// A procedure's name, `A` to `Z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u8);

impl Name {
    /// How many names there are.
    pub const COUNT: usize = 26;

    /// The name at `index` in the alphabet, which is below [`Name::COUNT`].
    pub fn new(index: usize) -> Self {
        assert!(index < Self::COUNT, "there is no name number {index}");
        Self(index as u8)
    }

    /// The name that a capital letter stands for.
    pub fn from_letter(letter: char) -> Option<Self> {
        letter.is_ascii_uppercase().then(|| Self(letter as u8 - b'A'))
    }

    /// The place in the alphabet, from 0.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The capital letter.
    pub fn letter(self) -> char {
        (b'A' + self.0).into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter())
    }
}

/// What `i` and `u` test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    /// `b`: a barrier or the edge is ahead.
    Blocked,
    /// `n`, `e`, `s` or `w`.
    Facing(Heading),
}

impl Condition {
    /// The letter of every condition.
    pub const LETTERS: [char; 5] = ['b', 'n', 'e', 's', 'w'];

    /// The condition that a letter stands for.
    pub fn from_letter(letter: char) -> Option<Self> {
        match letter {
            'b' => Some(Self::Blocked),
            _ => Heading::from_letter(letter).map(Self::Facing),
        }
    }

    /// The condition's letter.
    pub fn letter(self) -> char {
        match self {
            Self::Blocked => 'b',
            Self::Facing(heading) => heading.letter(),
        }
    }
}

/// One command.
#[derive(Clone, Copy, Debug)]
pub enum Command<'a> {
    /// `m`
    Move,
    /// `l`
    Left,
    /// `A` to `Z`
    Call(Name),
    /// `iC(P)(Q)`
    If(Condition, Block<'a>, Block<'a>),
    /// `uC(P)`
    Until(Condition, Block<'a>),
}

impl<'a> Command<'a> {
    /// Whether a command starts with this character, wherever it stands in a program.
    pub fn is_first_letter(letter: u8) -> bool {
        matches!(letter, b'm' | b'l' | b'i' | b'u' | b'A'..=b'Z')
    }

    /// The bracketed blocks directly inside the command.
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        let blocks = match self {
            Self::If(_, then, otherwise) => [Some(then), Some(otherwise)],
            Self::Until(_, body) => [Some(body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }
}

/// A command and its place.
#[derive(Clone, Debug)]
pub struct Node<'a> {
    /// Byte offsets in the whole program's text.
    pub span: Range<usize>,
    /// What stands there.
    pub command: Command<'a>,
}

/// A sequence of commands: a whole program or the inside of brackets. Iterate to get them.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    program: &'a str,
    start: usize,
    end: usize,
}

impl<'a> Block<'a> {
    /// The text must be well formed, which only [`crate::Program`] can promise.
    pub(crate) fn whole(program: &'a str) -> Self {
        Self { program, start: 0, end: program.len() }
    }

    /// Byte offsets in the whole program's text, without the brackets.
    pub fn span(self) -> Range<usize> {
        self.start..self.end
    }

    /// The text, without the brackets.
    pub fn text(self) -> &'a str {
        &self.program[self.span()]
    }

    /// How deep brackets nest inside the block.
    pub fn nesting(self) -> usize {
        let inner = self.into_iter().flat_map(|node| node.command.blocks());
        inner.map(|block| block.nesting() + 1).max().unwrap_or(0)
    }

    /// The inside of the brackets that open at `open`.
    fn bracketed(self, open: usize) -> Self {
        let bytes = self.program.as_bytes();
        let (mut end, mut depth) = (open, 1);
        while depth != 0 {
            end += 1;
            depth += i32::from(bytes[end] == b'(') - i32::from(bytes[end] == b')');
        }
        Self { program: self.program, start: open + 1, end }
    }

    /// The command that starts at byte `start` of the program.
    #[inline]
    pub(crate) fn node_at(self, start: usize) -> Node<'a> {
        let letter = |at: usize| char::from(self.program.as_bytes()[at]);
        let condition = || Condition::from_letter(letter(start + 1)).expect("programs are well formed");
        let (command, last) = match letter(start) {
            'm' => (Command::Move, start),
            'l' => (Command::Left, start),
            'u' => {
                let body = self.bracketed(start + 2);
                (Command::Until(condition(), body), body.end)
            }
            'i' => {
                let then = self.bracketed(start + 2);
                let otherwise = self.bracketed(then.end + 1);
                (Command::If(condition(), then, otherwise), otherwise.end)
            }
            name => (Command::Call(Name::from_letter(name).expect("programs are well formed")), start),
        };
        Node { span: start..last + 1, command }
    }
}

/// The commands of a block, in order.
#[derive(Clone, Debug)]
pub struct Nodes<'a>(Block<'a>);

impl<'a> IntoIterator for Block<'a> {
    type Item = Node<'a>;
    type IntoIter = Nodes<'a>;

    fn into_iter(self) -> Nodes<'a> {
        Nodes(self)
    }
}

impl<'a> Iterator for Nodes<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let rest = &mut self.0;
        (rest.start != rest.end).then(|| {
            let node = rest.node_at(rest.start);
            rest.start = node.span.end;
            node
        })
    }
}
