//! Changing a number, or the use of a named constant, by one.

use super::Collector;
use crate::grammar::Kind;
use crate::mutant::Operator;
use crate::scope::is_member_name;
use crate::tree::Node;

/// An integer literal, in the parts that an edit keeps.
pub(super) struct Literal<'a> {
    /// The sign, where the grammar counts it, and the marker of the radix.
    prefix: &'a str,
    radix: u32,
    pub value: u64,
    suffix: &'a str,
}

impl<'a> Literal<'a> {
    /// Parses `0xff`, `5LL`, `1'000`, `1_000usize` and the like.
    pub fn parse(text: &'a str) -> Option<Self> {
        let sign_length = usize::from(text.starts_with(['-', '+']));
        let (marker_length, radix) = match text.as_bytes()[sign_length..] {
            [b'0', b'x' | b'X', ..] => (2, 16),
            [b'0', b'b' | b'B', ..] => (2, 2),
            [b'0', b'o' | b'O', ..] => (2, 8),
            [b'0', b'0'..=b'9', ..] => (1, 8),
            _ => (0, 10),
        };
        let (prefix, rest) = text.split_at(sign_length + marker_length);
        let is_digit = |character: char| character.is_digit(radix) || "_'".contains(character);
        let (digits, suffix) = rest.split_at(rest.find(|character| !is_digit(character)).unwrap_or(rest.len()));
        let value = u64::from_str_radix(&digits.replace(['_', '\''], ""), radix).ok()?;
        let is_integer = suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i', 'z', ' ', '\t', '\r']);
        is_integer.then_some(Self { prefix, radix, value, suffix })
    }

    /// The same literal with another `value`.
    pub fn format_with(&self, value: u64) -> String {
        let Self { prefix, suffix, .. } = self;
        match self.radix {
            16 => format!("{prefix}{value:x}{suffix}"),
            8 => format!("{prefix}{value:o}{suffix}"),
            2 => format!("{prefix}{value:b}{suffix}"),
            _ => format!("{prefix}{value}{suffix}"),
        }
    }
}

pub(super) fn mutate(collector: &mut Collector, node: Node) {
    // These are a tuple's field and a case's label, which must stay distinct from the others.
    let is_label =
        node.follows(".") || node.follows("case") || node.ancestors().take(3).any(|it| it.name() == "match_pattern");
    match node.kind() {
        _ if is_label => {}
        Kind::Number => {
            let Some(literal) = Literal::parse(node.text()) else { return };
            for value in [literal.value.checked_add(1), literal.value.checked_sub(1)].into_iter().flatten() {
                collector.replace(node, literal.format_with(value), Operator::Constant);
            }
        }
        // A definition needs a build of its own, and a use does not. Alone, a constant is usually a tag.
        Kind::Identifier if is_arithmetic_operand(node) && is_constant_use(collector, node) => {
            for sign in ['+', '-'] {
                collector.replace(node, format!("({} {sign} 1)", node.text()), Operator::Constant);
            }
        }
        _ => {}
    }
}

fn is_arithmetic_operand(node: Node) -> bool {
    let is_equality = |parent: Node| parent.children().any(|it| matches!(it.text(), "==" | "!="));
    node.parent().is_some_and(|parent| parent.kind() == Kind::Binary && !is_equality(parent))
}

fn is_constant_use(collector: &Collector, node: Node) -> bool {
    let is_constant = collector.scopes.resolve_use(node).is_some_and(|variable| variable.is_constant());
    is_constant && !is_member_name(node) && collector.find_site(node).is_some()
}
