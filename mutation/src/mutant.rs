//! A mutant: one edit of a source file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::site::Site;
use crate::tree::SyntaxTree;

/// The rule that made a mutant. Where there are too many mutants, those of earlier operators are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Operator {
    /// A condition becomes false or true, which drops a guard or what it guards.
    ForceCondition,
    /// A statement or a loop is deleted.
    DeleteStatement,
    /// One side of a conjunction or a disjunction is deleted.
    DropOperand,
    /// `<` becomes `<=`, and the like.
    Relational,
    /// `&&` becomes `||`, or a negation is deleted.
    Logical,
    /// `+` becomes `-`, and the like.
    Arithmetic,
    /// A number changes by one.
    Constant,
    /// `min` becomes `max`, `true` becomes `false`, and the like.
    Opposite,
    /// A case of a `switch` or a `match` is deleted.
    DeleteCase,
    /// A statement that clears a variable is inserted.
    InsertReset,
    /// An early exit that stands elsewhere in the file is inserted.
    InsertGuard,
    /// A comma is put between two values that a string joins.
    InsertSeparator,
    /// A variable becomes another of the same type.
    SimilarVariable,
    /// An integer type becomes narrower.
    NarrowType,
    /// The size of an array, or a bound, is halved.
    ShrinkSize,
    /// An integer type becomes wider.
    WidenType,
    /// The size of an array, or a bound, is doubled.
    EnlargeSize,
}

impl Operator {
    /// Whether it only lets the program hold, or tell apart, more values. That may fix it, and seldom breaks it.
    pub fn adds_capacity(self) -> bool {
        matches!(self, Self::InsertSeparator | Self::WidenType | Self::EnlargeSize)
    }

    /// Whether it inserts a statement, before the mutant's line.
    pub fn is_insertion(self) -> bool {
        matches!(self, Self::InsertReset | Self::InsertGuard)
    }
}

/// One edit of a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutant {
    /// The index of its file among the solution's.
    pub file: usize,
    /// The line, from 1, where the edit starts. Directives such as `#line` do not affect it.
    pub line: u32,
    /// The range that it replaces.
    pub bytes: Range<usize>,
    /// The text in that range.
    pub before: String,
    /// The text that replaces it.
    pub after: String,
    /// The rule that made it.
    pub operator: Operator,
    /// Where a schema can hold it. `None` if it needs a build of its own, as a change of a declaration does.
    pub site: Option<Site>,
}

impl Mutant {
    /// The text in `bytes` of its file's `tree`, with the edit applied. `bytes` must contain the edit.
    pub fn apply_within(&self, tree: &SyntaxTree, bytes: Range<usize>) -> String {
        let text = tree.text();
        [&text[bytes.start..self.bytes.start], &self.after, &text[self.bytes.end..bytes.end]].concat()
    }

    /// The lines that it touches, with the edit applied, on one line.
    pub fn format_edited_line(&self, tree: &SyntaxTree) -> String {
        let end = tree.get_line_range(tree.find_line(self.bytes.end)).end;
        let edited = self.apply_within(tree, tree.get_line_range(self.line).start..end);
        edited.lines().map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned()
    }
}

/// The text of `tree` with all `mutants` applied. One that overlaps an earlier one is skipped.
pub fn apply_mutants<'a>(tree: &SyntaxTree, mutants: impl IntoIterator<Item = &'a Mutant>) -> String {
    let mut mutants = Vec::from_iter(mutants);
    mutants.sort_by_key(|mutant| mutant.bytes.start);
    let (mut text, mut copied) = (String::new(), 0);
    for mutant in mutants {
        if mutant.bytes.start >= copied {
            text += &mutant.apply_within(tree, copied..mutant.bytes.end);
            copied = mutant.bytes.end;
        }
    }
    text + &tree.text()[copied..]
}

/// Keeps at most `max_count` of `mutants`, in their order: whole operators first, and then an even sample of one.
pub fn limit_mutants(mutants: &mut Vec<Mutant>, max_count: usize) {
    let mut operators: Vec<Operator> = mutants.iter().map(|mutant| mutant.operator).collect();
    operators.sort();
    let Some(&sampled) = operators.get(max_count) else { return };
    let first_index = operators.partition_point(|&operator| operator < sampled);
    let (quota, count) = (max_count - first_index, operators.partition_point(|&it| it <= sampled) - first_index);
    let mut index = 0;
    mutants.retain(|mutant| {
        index += usize::from(mutant.operator == sampled);
        mutant.operator < sampled || (mutant.operator == sampled && index * quota % count < quota)
    });
}
