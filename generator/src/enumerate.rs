//! Every system of procedures, and every board, up to a size.
//!
//! A *system* is the bodies of `A`, `B` and so on, and one program. Its size is its number of commands, where `m`, `l`,
//! a call, an `i` and a `u` each count 1. Systems are indexed in order of size, and each is decoded directly from its
//! index, so jobs and shards enumerate disjoint ranges independently.

use karel_language::{Board, Condition, Name, Procedure, Program};

const CONDITION_COUNT: u64 = Condition::LETTERS.len() as u64;

/// The systems of up to a number of procedures and of commands.
///
/// ```
/// let systems = karel_generator::SystemEnumerator::new(1, 2).unwrap();
/// let (procedures, program) = systems.get(systems.count() - 1);
/// assert_eq!((procedures[0].body.text(), program.text()), ("iw()()", "iw()()"));
/// ```
pub struct SystemEnumerator {
    /// Indexed by the number of procedures.
    grammars: Vec<Grammar>,
    /// Each partition of a size among bodies and program, with the index of its first system.
    splits: Vec<(u64, Vec<usize>)>,
    count: u64,
}

impl SystemEnumerator {
    /// The maximum command count of a scope. A larger scope could not be completed, or counted in 64 bits.
    pub const MAX_COMMANDS: usize = 9;

    /// `None` unless `commands` is from 1 to [`Self::MAX_COMMANDS`].
    pub fn new(procedures: usize, commands: usize) -> Option<Self> {
        if !(1..=Self::MAX_COMMANDS).contains(&commands) {
            return None;
        }
        // Every body takes a command, and so does the program.
        let grammars: Vec<_> =
            (0..=procedures.min(commands - 1)).map(|name_count| Grammar::new(name_count, commands)).collect();
        let (mut splits, mut count) = (Vec::new(), 0);
        for size in 1..=commands {
            for (name_count, grammar) in grammars.iter().enumerate() {
                for split in list_compositions(size, name_count + 1) {
                    let systems: u64 = split.iter().map(|&part| grammar.blocks[part]).product();
                    splits.push((count, split));
                    count += systems;
                }
            }
        }
        Some(Self { grammars, splits, count })
    }

    /// The number of systems.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The procedures and the program of the system at `index`, which is less than [`Self::count`].
    pub fn get(&self, index: u64) -> (Vec<Procedure>, Program) {
        let (first, split) = &self.splits[self.splits.partition_point(|&(first, _)| first <= index) - 1];
        let grammar = &self.grammars[split.len() - 1];
        let mut rest = index - first;
        let mut decode_program = |size: usize| {
            let mut text = String::new();
            grammar.write_block(size, pop_digit(&mut rest, grammar.blocks[size]), &mut text);
            Program::new(text).expect("the grammar is the language's")
        };
        let program = decode_program(split[0]);
        let bodies = split[1..].iter().enumerate();
        (
            bodies.map(|(index, &size)| Procedure { name: Name::new(index), body: decode_program(size) }).collect(),
            program,
        )
    }
}

/// Removes the least significant digit in `base` from `index`, and returns it.
fn pop_digit(index: &mut u64, base: u64) -> u64 {
    let digit = *index % base;
    *index /= base;
    digit
}

/// The ways to write `total` as an ordered sum of `parts` positive numbers.
fn list_compositions(total: usize, parts: usize) -> Vec<Vec<usize>> {
    if parts == 1 {
        return vec![vec![total]];
    }
    let starting_with =
        |first| list_compositions(total - first, parts - 1).into_iter().map(move |rest| [vec![first], rest].concat());
    (1..total).flat_map(starting_with).collect()
}

/// The number of blocks, and of single commands, of each size.
struct Grammar {
    atoms: Vec<char>,
    blocks: Vec<u64>,
    commands: Vec<u64>,
}

impl Grammar {
    fn new(name_count: usize, max_size: usize) -> Self {
        let atoms: Vec<char> =
            ['m', 'l'].into_iter().chain((0..name_count).map(|index| Name::new(index).letter())).collect();
        let (mut blocks, mut commands) = (vec![1], vec![0]);
        for size in 1..=max_size {
            let branch_pairs: u64 = (0..size).map(|first| blocks[first] * blocks[size - 1 - first]).sum();
            let atom_count = if size == 1 { atoms.len() as u64 } else { 0 };
            commands.push(atom_count + CONDITION_COUNT * (blocks[size - 1] + branch_pairs));
            blocks.push((1..=size).map(|first| commands[first] * blocks[size - first]).sum());
        }
        Self { atoms, blocks, commands }
    }

    fn write_block(&self, size: usize, mut index: u64, text: &mut String) {
        if size > 0 {
            let first = find_class(&mut index, 1, |first| self.commands[first] * self.blocks[size - first]);
            self.write_command(first, pop_digit(&mut index, self.commands[first]), text);
            self.write_block(size - first, index, text);
        }
    }

    fn write_command(&self, size: usize, mut index: u64, text: &mut String) {
        if size == 1 {
            match index.checked_sub(self.atoms.len() as u64) {
                Some(rest) => index = rest,
                None => return text.push(self.atoms[index as usize]),
            }
        }
        let condition = Condition::LETTERS[pop_digit(&mut index, CONDITION_COUNT) as usize];
        let inner_size = size - 1;
        if let Some(mut index) = index.checked_sub(self.blocks[inner_size]) {
            let first = find_class(&mut index, 0, |first| self.blocks[first] * self.blocks[inner_size - first]);
            text.extend(['i', condition, '(']);
            self.write_block(first, pop_digit(&mut index, self.blocks[first]), text);
            text.push_str(")(");
            self.write_block(inner_size - first, index, text);
        } else {
            text.extend(['u', condition, '(']);
            self.write_block(inner_size, index, text);
        }
        text.push(')');
    }
}

/// Finds the class, from `first` on, that contains `index`, and makes `index` relative to that class.
fn find_class(index: &mut u64, first: usize, count_members: impl Fn(usize) -> u64) -> usize {
    let mut class = first;
    while let Some(rest) = index.checked_sub(count_members(class)) {
        *index = rest;
        class += 1;
    }
    class
}

/// Every board with a free cell that fits in `rows` × `columns` or its transpose, smallest first. `rows * columns` is
/// at most 16. Rotations are included, because invariance under rotation is under test.
pub fn enumerate_boards(rows: usize, columns: usize) -> Vec<Board> {
    let (short, long) = (rows.min(columns), rows.max(columns));
    let sizes = (1..=long).flat_map(|rows| (1..=long).map(move |columns| (rows, columns)));
    let mut sizes: Vec<_> = sizes.filter(|&(rows, columns)| rows.min(columns) <= short).collect();
    sizes.sort_by_key(|&(rows, columns)| rows * columns);
    let of_size = |(rows, columns): (usize, usize)| {
        let board = move |barriers: u32| {
            Board::from_fn(rows, columns, |row, column| barriers >> (row * columns + column) & 1 == 0)
        };
        (0..(1 << (rows * columns)) - 1).map(board)
    };
    sizes.into_iter().flat_map(of_size).collect()
}
