//! The stepper does what the problem statement says, one character of the text at a time. It is too simple to share
//! an optimized engine's mistakes.
//!
//! - It has no parser and no memo: only tables of where brackets lead, and of what one `m` or one `l` does.
//! - A step is one `m` (blocked or not), one `l`, one call, or one test of an `i` or a `u`.
//! - It reports `inf` only after it has observed a *repeat*: it is back at the position and the pose of its one
//!   [`Checkpoint`], and has popped none of the return addresses that were on the stack then. What it did in between
//!   depended on that position and pose alone, so it will do the same again, forever. `docs/stepper.md` has the argument.
//! - Out of fuel is never `inf`.

use karel_language::{Board, Case, Heading, Name, Pose, SizeLimits};

/// Terminates each program in the concatenated text.
const END_OF_PROGRAM: u8 = b'\n';

/// A halting run never has two open calls of one procedure from one pose.
const MAX_CALL_DEPTH: usize = Name::COUNT * SizeLimits::READABLE.cells * 4;

/// The checkpoint is replaced after this many steps, and then whenever the step count has doubled.
const FIRST_CHECKPOINT_INTERVAL: u64 = 8;

/// The headings in the order of left turns.
const COUNTERCLOCKWISE: [Heading; 4] = [Heading::North, Heading::West, Heading::South, Heading::East];

/// The result of a run with bounded fuel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepperResult {
    /// The run reached the end of its program.
    Halted {
        /// The final pose.
        pose: Pose,
        /// The number of steps executed.
        steps: u64,
    },
    /// The run repeated, so it does not terminate.
    Inf,
    /// The run neither halted nor repeated within its fuel. It may or may not terminate.
    OutOfFuel,
}

/// Executes programs step by step, up to a bound. Reuse it between cases: it keeps its buffers.
///
/// ```
/// use karel_language::{Heading, Pose, read};
/// use karel_reference::{Stepper, StepperResult};
///
/// let case = read(b"1 3 0 2\n...\n1 1 e\nub(m)\n1 1 e\nun(m)\n")?;
/// let (start, pose) = (case.runs[0].start, Pose::new(0, 2, Heading::East));
/// let mut stepper = Stepper::default();
/// stepper.load(&case);
/// assert_eq!(stepper.run(0, start, 5), StepperResult::Halted { pose, steps: 5 });
/// assert_eq!(stepper.run(0, start, 4), StepperResult::OutOfFuel);
/// assert_eq!(stepper.run(1, start, 100), StepperResult::Inf);
/// # Ok::<(), karel_language::ReadError>(())
/// ```
#[derive(Debug, Default)]
pub struct Stepper {
    /// Cells row by row, each with its headings in the order of [`COUNTERCLOCKWISE`].
    poses: Vec<PoseEntry>,
    column_count: usize,
    /// Every program, each followed by [`END_OF_PROGRAM`].
    text: Vec<u8>,
    /// The successors of each character of `text`.
    jumps: Vec<Jump>,
    /// Where each procedure starts in `text`, by name.
    body_positions: [usize; Name::COUNT],
    /// Where each run's program starts in `text`.
    run_positions: Vec<usize>,
    /// Return addresses in a run, and open brackets while loading.
    stack: Vec<u32>,
}

impl Stepper {
    /// Replaces the loaded case.
    pub fn load(&mut self, case: &Case) {
        self.load_board(&case.board);
        self.text.clear();
        self.jumps.clear();
        self.run_positions.clear();
        for procedure in &case.procedures {
            self.body_positions[procedure.name.index()] = self.append_program(procedure.body.text());
        }
        for run in &case.runs {
            let position = self.append_program(run.program.text());
            self.run_positions.push(position);
        }
    }

    /// Executes the program of run `run_index` for at most `fuel` steps, from `start`, which is on a free cell.
    ///
    /// To bound memory, a run is also out of fuel once it has more calls open than a halting run of any readable case.
    ///
    /// # Panics
    ///
    /// If the loaded case has no run `run_index`.
    pub fn run(&mut self, run_index: usize, start: Pose, fuel: u64) -> StepperResult {
        let turn_count = COUNTERCLOCKWISE.iter().position(|&heading| heading == start.heading);
        let mut pose_index = usize::from(self.get_pose_index(start.cell(), turn_count.expect("all four are listed")));
        let mut position = self.run_positions[run_index];
        let (text, poses, stack) = (&self.text[..], &self.poses[..], &mut self.stack);
        let jumps = &self.jumps[..text.len()];
        stack.clear();
        let mut checkpoint = Checkpoint::new(position, pose_index, 0);
        let mut step_count = 0;
        let mut interval_end = fuel.min(FIRST_CHECKPOINT_INTERVAL);
        loop {
            let letter = text[position];
            if letter == END_OF_PROGRAM {
                let Some(return_address) = stack.pop() else {
                    return StepperResult::Halted { pose: self.get_pose(pose_index), steps: step_count };
                };
                position = return_address as usize;
                if stack.len() < checkpoint.call_depth {
                    // The checkpoint's call has returned, so a later visit to its position would prove nothing.
                    checkpoint = Checkpoint::new(position, pose_index, stack.len());
                    continue;
                }
            } else {
                if step_count == interval_end {
                    if step_count == fuel {
                        return StepperResult::OutOfFuel;
                    }
                    checkpoint = Checkpoint::new(position, pose_index, stack.len());
                    interval_end = fuel.min(step_count.saturating_mul(2));
                }
                step_count += 1;
                let Jump { next, if_true } = jumps[position];
                position = if letter == b'm' || letter == b'l' {
                    pose_index = poses[pose_index].successors[usize::from(letter == b'm')].into();
                    next as usize
                } else if letter <= b'Z' {
                    if stack.len() == MAX_CALL_DEPTH {
                        return StepperResult::OutOfFuel;
                    }
                    stack.push(next);
                    self.body_positions[usize::from(letter - b'A')]
                } else if poses[pose_index].satisfies(text[position + 1]) {
                    // This keeps the choice a branch, which the processor predicts instead of waiting for the pose.
                    std::hint::black_box(());
                    if_true as usize
                } else {
                    next as usize
                };
            }
            if checkpoint.is_at(position, pose_index) {
                return StepperResult::Inf;
            }
        }
    }

    fn load_board(&mut self, board: &Board) {
        self.column_count = board.columns();
        self.poses.clear();
        self.poses.resize(board.rows() * board.columns() * 4, PoseEntry::default());
        for cell @ (row, column) in board.free_cells() {
            let neighbors =
                [(row.wrapping_sub(1), column), (row, column.wrapping_sub(1)), (row + 1, column), (row, column + 1)];
            for (turn_count, neighbor) in neighbors.into_iter().enumerate() {
                let is_blocked = !board.is_free(neighbor.0, neighbor.1);
                let pose_index = self.get_pose_index(cell, turn_count);
                let after_move = if is_blocked { pose_index } else { self.get_pose_index(neighbor, turn_count) };
                self.poses[usize::from(pose_index)] = PoseEntry {
                    successors: [self.get_pose_index(cell, (turn_count + 1) % 4), after_move],
                    conditions: [b"nwse"[turn_count], if is_blocked { b'b' } else { 0 }],
                };
            }
        }
    }

    /// The index into `poses` of a cell, after `turn_count` left turns from north.
    fn get_pose_index(&self, (row, column): (usize, usize), turn_count: usize) -> u16 {
        ((row * self.column_count + column) * 4 + turn_count) as u16
    }

    fn get_pose(&self, pose_index: usize) -> Pose {
        let cell_index = pose_index / 4;
        Pose::new(cell_index / self.column_count, cell_index % self.column_count, COUNTERCLOCKWISE[pose_index % 4])
    }

    /// Adds `program` to the text, matches its brackets, and returns its position.
    fn append_program(&mut self, program: &str) -> usize {
        let start = self.text.len();
        self.text.extend_from_slice(program.as_bytes());
        self.text.push(END_OF_PROGRAM);
        self.jumps.extend((start as u32 + 1..=self.text.len() as u32).map(|next| Jump { next, if_true: next }));
        for position in start..self.text.len() {
            match self.text[position] {
                b'(' => self.stack.push(position as u32),
                b')' => {
                    let open = self.stack.pop().expect("programs are well formed");
                    self.link_brackets(open as usize, position);
                }
                _ => {}
            }
        }
        // Jump straight through closing brackets. They lead forwards or to a `u`, so one backward pass is enough.
        for position in (start..start + program.len()).rev() {
            let resolve_target = |target: u32| {
                if self.text[target as usize] == b')' { self.jumps[target as usize].next } else { target }
            };
            let Jump { next, if_true } = self.jumps[position];
            self.jumps[position] = Jump { next: resolve_target(next), if_true: resolve_target(if_true) };
        }
        start
    }

    /// Records the jumps that the brackets at the positions `open` and `close` determine.
    fn link_brackets(&mut self, open: usize, close: usize) {
        let (command, inside, after) = (open - 2, open as u32 + 1, close as u32 + 1);
        match self.text[command..open] {
            // The second branch of an `i`, which the end of the first one skips.
            [_, b')'] => self.jumps[open - 1].next = after,
            [b'i', _] => self.jumps[command] = Jump { next: after + 1, if_true: inside },
            _ => {
                self.jumps[command] = Jump { next: inside, if_true: after };
                self.jumps[close].next = command as u32;
            }
        }
    }
}

/// An earlier state of the current run. The stack has had at least `call_depth` entries ever since.
struct Checkpoint {
    /// The position and the pose index in one word, so that comparing both is one well-predicted branch.
    key: u64,
    call_depth: usize,
}

impl Checkpoint {
    fn new(position: usize, pose_index: usize, call_depth: usize) -> Self {
        Self { key: Self::pack_key(position, pose_index), call_depth }
    }

    fn is_at(&self, position: usize, pose_index: usize) -> bool {
        self.key == Self::pack_key(position, pose_index)
    }

    fn pack_key(position: usize, pose_index: usize) -> u64 {
        (position as u64) << u16::BITS | pose_index as u64
    }
}

/// The positions that can follow a character.
#[derive(Clone, Copy, Debug)]
struct Jump {
    next: u32,
    /// Replaces `next` at an `i` or a `u` whose condition is true.
    if_true: u32,
}

/// The transitions and the conditions at one pose.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
struct PoseEntry {
    /// The pose indices after an `l` and after an `m`.
    successors: [u16; 2],
    /// The letters of the true conditions: the heading's, and `b` or 0.
    conditions: [u8; 2],
}

impl PoseEntry {
    fn satisfies(&self, condition: u8) -> bool {
        (condition == self.conditions[0]) | (condition == self.conditions[1])
    }
}
