//! Random programs that do some work before they halt or start to cycle.
//!
//! A program of arbitrary loops and calls nearly always cycles within a few steps. So the code halts by construction,
//! except for *unguarded* loops and calls, which are inserted at a rate that the caller sets.

use karel_language::{Condition, Name, Program};

use crate::Choices;

/// Moves forward, or turns by 180° if blocked. Unlike `m` it is injective on poses, so an earlier error still affects
/// the final pose.
pub const BOUNCE: &str = "ib(ll)(m)";

/// Quarter turns to the left that some code makes, if they are the same from every pose.
pub type Turns = Option<usize>;

/// Swarm weights: each case leaves some constructs out and overuses others.
pub struct SwarmWeights {
    constructs: [usize; CONSTRUCTS.len()],
    conditions: [usize; Condition::LETTERS.len()],
    nests_deeply: bool,
}

impl SwarmWeights {
    pub fn sample(choices: &mut dyn Choices) -> Self {
        let mut weight = |base_weight: usize| base_weight * choices.choose_item(&[1, 0, 1, 2, 4]);
        let mut constructs = [3, 2, 3, 2, 1, 1, 1].map(&mut weight);
        let mut conditions = [3, 1, 1, 1, 1].map(&mut weight);
        // The weights must not all be 0, and a robot that cannot turn reaches few poses.
        constructs[0] += 1;
        constructs[1] += 1;
        conditions[0] += 1;
        Self { constructs, conditions, nests_deeply: choices.choose_one_in(5) }
    }
}

#[derive(Clone, Copy)]
enum Construct {
    Move,
    Left,
    Call,
    Branch,
    WalkToWall,
    TurnUntilFacing,
    Bounce,
}

const CONSTRUCTS: [Construct; 7] = {
    use Construct::*;
    [Move, Left, Call, Branch, WalkToWall, TurnUntilFacing, Bounce]
};

/// The restriction on a block that makes the enclosing loop terminate.
#[derive(Clone, Copy, PartialEq)]
pub enum BlockMode {
    /// Anything.
    Unrestricted,
    /// Turn by a known amount.
    ConstantTurn,
    /// Only go forward.
    MovesOnly,
}

/// Writes one program.
pub struct ProgramWriter<'a> {
    pub choices: &'a mut dyn Choices,
    pub style: &'a SwarmWeights,
    /// Procedures that can be called without closing a cycle of calls.
    pub callees: &'a [(Name, Turns)],
    /// Procedures that an unguarded call may name.
    pub unguarded_callees: &'a [Name],
    /// A command is unguarded with probability 1/`unguarded_period`; 0 disables them.
    pub unguarded_period: usize,
    pub text: String,
}

impl ProgramWriter<'_> {
    /// A program of exactly `length` characters.
    pub fn write_program(mut self, length: usize, mode: BlockMode) -> (Program, Turns) {
        let turns = self.write_block(length, mode);
        (self.finish(), turns)
    }

    /// A body that calls `callee` only after getting nearer to a wall or a heading, which ends
    /// a recursion on itself. It has `length` characters, or as few more as it takes.
    pub fn write_guarded_recursion(mut self, length: usize, callee: Name) -> Program {
        let condition = self.choose_condition();
        let mut max_length = length.saturating_sub("ib()(mA)".len());
        let mut allocate_length = || {
            let part = self.choices.choose_log_uniform(0..=max_length);
            max_length -= part;
            part
        };
        let (base_length, unwinding_length) = (allocate_length(), allocate_length());
        self.text.extend(['i', condition]);
        self.write_bracketed(base_length, BlockMode::Unrestricted);
        self.text.extend(['(', if condition == 'b' { 'm' } else { 'l' }, callee.letter()]);
        self.write_block(unwinding_length, BlockMode::Unrestricted);
        self.text.push(')');
        self.write_block(max_length, BlockMode::Unrestricted);
        self.finish()
    }

    fn finish(self) -> Program {
        Program::new(self.text).expect("the writer balances its brackets")
    }

    fn write_block(&mut self, length: usize, mode: BlockMode) -> Turns {
        let end = self.text.len() + length;
        let mut turns = Some(0);
        while self.text.len() < end {
            let command_turns = self.write_command(end - self.text.len(), mode);
            turns = turns.zip(command_turns).map(|(turns, command_turns)| (turns + command_turns) % 4);
        }
        turns
    }

    fn write_bracketed(&mut self, length: usize, mode: BlockMode) {
        self.text.push('(');
        self.write_block(length, mode);
        self.text.push(')');
    }

    /// Writes one command of at most `max_length` characters.
    fn write_command(&mut self, max_length: usize, mode: BlockMode) -> Turns {
        if mode == BlockMode::Unrestricted
            && self.unguarded_period > 0
            && self.choices.choose_one_in(self.unguarded_period)
            && self.try_write_unguarded(max_length)
        {
            return None;
        }
        match CONSTRUCTS[self.choices.choose_weighted(&self.style.constructs)] {
            Construct::Left if mode != BlockMode::MovesOnly => self.write_literal("l", Some(1)),
            Construct::Call if mode != BlockMode::MovesOnly && !self.callees.is_empty() => self.write_call(mode),
            Construct::Branch if max_length >= "ib()()".len() => self.write_branch(max_length - "ib()()".len(), mode),
            Construct::WalkToWall if max_length >= "ub(m)".len() => {
                let extra_length = self.choose_inner_length(max_length - "ub(m)".len());
                self.text.push_str("ub(m");
                self.write_block(extra_length, BlockMode::MovesOnly);
                self.write_literal(")", Some(0))
            }
            Construct::TurnUntilFacing if mode == BlockMode::Unrestricted && max_length >= "un(l)".len() => {
                let length = self.choose_inner_length(max_length - "un(l)".len());
                self.text.extend(['u', self.choices.choose_item(&Condition::LETTERS[1..]), '(']);
                // An odd number of quarter turns a round comes to every heading.
                let turns = self.write_block(length, BlockMode::ConstantTurn);
                self.write_literal(if turns.is_some_and(|turns| turns % 2 == 1) { ")" } else { "l)" }, None)
            }
            Construct::Bounce if mode == BlockMode::Unrestricted && max_length >= BOUNCE.len() => {
                self.write_literal(BOUNCE, None)
            }
            _ if mode != BlockMode::MovesOnly && self.choices.choose_one_in(2) => self.write_literal("l", Some(1)),
            _ => self.write_literal("m", Some(0)),
        }
    }

    fn write_literal(&mut self, text: &str, turns: Turns) -> Turns {
        self.text.push_str(text);
        turns
    }

    /// Prefers the most recently written procedures, which makes call chains long.
    fn write_call(&mut self, mode: BlockMode) -> Turns {
        let last = self.callees.len() - 1;
        let (name, turns) = self.callees[last - self.choices.choose_log_uniform(0..=last)];
        if mode == BlockMode::ConstantTurn && turns.is_none() {
            return self.write_literal("m", Some(0));
        }
        self.text.push(name.letter());
        turns
    }

    fn write_branch(&mut self, max_length: usize, mode: BlockMode) -> Turns {
        let inner = if mode == BlockMode::Unrestricted { BlockMode::Unrestricted } else { BlockMode::MovesOnly };
        let first = self.choose_inner_length(max_length);
        let mut lengths = [first, self.choose_inner_length(max_length - first)];
        self.choices.shuffle(&mut lengths);
        let condition = self.choose_condition();
        self.text.extend(['i', condition]);
        for length in lengths {
            self.write_bracketed(length, inner);
        }
        (inner == BlockMode::MovesOnly).then_some(0)
    }

    /// Writes a call or a loop that may not terminate. Returns false if none fits in `max_length`.
    fn try_write_unguarded(&mut self, max_length: usize) -> bool {
        if !self.unguarded_callees.is_empty() && self.choices.choose_one_in(2) {
            self.text.push(self.choices.choose_item(self.unguarded_callees).letter());
        } else if let Some(max_length) = max_length.checked_sub("ub()".len()) {
            let (length, condition) = (self.choices.choose_in_range(0..=max_length.min(24)), self.choose_condition());
            self.text.extend(['u', condition]);
            self.write_bracketed(length, BlockMode::Unrestricted);
        } else {
            return false;
        }
        true
    }

    fn choose_inner_length(&mut self, max_length: usize) -> usize {
        let length = self.choices.choose_log_uniform(0..=max_length);
        if self.style.nests_deeply {
            max_length - length / 4
        } else {
            length.max(max_length.min(self.choices.choose_below(4)))
        }
    }

    fn choose_condition(&mut self) -> char {
        Condition::LETTERS[self.choices.choose_weighted(&self.style.conditions)]
    }
}
