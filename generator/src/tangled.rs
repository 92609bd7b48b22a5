//! Small systems of mutually nested loops and recursion, started from many poses.
//!
//! Nothing halts by construction. Calls have any target, but are mostly inside a branch or a loop, so a loop is often
//! re-entered while it is active. The ten runs call the same few procedures, so each hits the complete and incomplete
//! memo entries of earlier runs.

use karel_language::{Case, Condition, Name, Procedure, Program, SizeLimits};

use crate::{Choices, random};

const MAX_NESTING: usize = 3;

struct Grammar<'a> {
    choices: &'a mut dyn Choices,
    name_count: usize,
    /// Of `m`, `l`, a call, `i` and `u`.
    weights: [usize; 5],
    text: String,
}

pub fn generate_case(choices: &mut dyn Choices, side: usize) -> Case {
    let name_count = choices.choose_item(&[1, 2, 2, 3]);
    let weights =
        [choices.choose_item(&[2, 0, 4]), 4, 3, choices.choose_item(&[2, 1, 3]), choices.choose_item(&[2, 1, 3])];
    let mut grammar = Grammar { choices, name_count, weights, text: String::new() };
    let procedures =
        (0..name_count).map(|index| Procedure { name: Name::new(index), body: grammar.generate_body() }).collect();
    let programs: Vec<Program> = (0..SizeLimits::CONTEST.runs).map(|_| grammar.generate_program()).collect();

    let size = (choices.choose_in_range(1..=side), choices.choose_in_range(1..=side));
    random::build_case_on_random_board(choices, size, procedures, programs)
}

impl Grammar<'_> {
    fn generate_body(&mut self) -> Program {
        self.write_block(0);
        self.finish()
    }

    fn generate_program(&mut self) -> Program {
        self.write_call();
        if self.choices.choose_one_in(3) {
            self.write_command(MAX_NESTING - 1);
        }
        self.finish()
    }

    fn finish(&mut self) -> Program {
        Program::new(std::mem::take(&mut self.text)).expect("the grammar balances its brackets")
    }

    fn write_call(&mut self) {
        self.text.push(Name::new(self.choices.choose_below(self.name_count)).letter());
    }

    fn write_block(&mut self, nesting: usize) {
        let is_empty = nesting > 0 && self.choices.choose_one_in(12);
        let commands = self.choices.choose_item(&[1, 2, 1, 2, 3]);
        if !is_empty {
            for _ in 0..commands {
                self.write_command(nesting);
            }
        }
    }

    fn write_command(&mut self, nesting: usize) {
        let mut weights = self.weights;
        if nesting == 0 {
            weights = [weights[0], weights[1], 1, 3 * weights[3], 3 * weights[4]];
        }
        // The enclosing blocks can add at most about 30 more characters.
        if nesting == MAX_NESTING || self.text.len() > SizeLimits::CONTEST.length / 2 {
            weights[3..].fill(0);
        }
        match self.choices.choose_weighted(&weights) {
            0 => self.text.push('m'),
            1 => self.text.push('l'),
            2 => self.write_call(),
            kind => {
                let (letter, blocks) = if kind == 3 { ('i', 2) } else { ('u', 1) };
                self.text.extend([letter, self.choices.choose_item(&Condition::LETTERS)]);
                for _ in 0..blocks {
                    self.text.push('(');
                    self.write_block(nesting + 1);
                    self.text.push(')');
                }
            }
        }
    }
}
