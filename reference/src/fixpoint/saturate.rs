//! The tables of procedures that call each other. Every entry, a procedure and a start point, sets
//! out through its body and goes as far as the entries defined so far allow.
//!
//! - At a call whose entry is undefined, it waits for that entry.
//! - Starting a round of a loop, it leaves a mark. If a mark is there already, the rest of its way
//!   is that of the entry that left it, so it waits for that entry and takes its result.
//! - At the end of the body it becomes defined, and those that wait for it go on.
//!
//! Nothing looks for cycles: entries that wait for each other, or for themselves, just stay
//! undefined. A loop starts a round from each point once at most and waiting repeats no work, so
//! the time is linear in operations times points.

use karel_language::Name;

use super::code::{Code, Op, Procedures, Routine, iter_members};
use super::space::{self, Point, Space};

/// Ends a list of waiters.
const NO_TASK: u32 = u32::MAX;
/// No point has this number, as readable boards have fewer poses.
const UNMARKED: Point = Point::MAX;

/// An entry on its way through its procedure's body.
#[derive(Clone, Copy, Debug)]
struct Task {
    procedure: u16,
    start: Point,
    /// The operation to go on from.
    resume: u32,
    /// The next task that waits for the same entry.
    next: u32,
    /// The last task that began to wait for this one.
    last_waiter: u32,
}

/// Why [`advance`] stopped.
enum Stop {
    Finished(Point),
    /// A call needs this table's entry, which is undefined.
    Needs {
        table: usize,
        point: Point,
        resume: usize,
    },
    /// The entry with this start point has been here.
    Joins(Point),
}

/// The procedures that are being solved together.
#[derive(Default)]
struct Group {
    size: usize,
    /// By table: the procedure's index in the group.
    ranks: [Option<u8>; space::get_table_index(Name::COUNT)],
    /// By procedure: where the marks of its loops start.
    first_marks: [usize; Name::COUNT],
}

#[derive(Debug, Default)]
pub(super) struct Worklist {
    /// By start point, and then by procedure: a chain of calls tends to stay near one point.
    tasks: Vec<Task>,
    /// Tasks that can go on, each with the point that it waited for.
    ready: Vec<(u32, Point)>,
    /// For each loop and point, the start of the entry that began a round there. Blank between uses.
    marks: Vec<Point>,
    /// The marks that [`Worklist::follow`] has to erase.
    undo_log: Vec<u32>,
}

impl Worklist {
    /// Solves a group of procedures whose other callees are all solved.
    pub(super) fn saturate(&mut self, space: &mut Space, code: &Code, procedures: Procedures) {
        let mut group = Group::default();
        let mut mark_count = 0;
        for procedure in iter_members(procedures) {
            group.ranks[space::get_table_index(procedure)] = Some(group.size as u8);
            group.size += 1;
            group.first_marks[procedure] = mark_count;
            mark_count += code.bodies[procedure].loops * space.size();
        }
        self.reserve_marks(mark_count);

        self.tasks.clear();
        for start in 0..space.undefined() {
            self.tasks.extend(iter_members(procedures).map(|procedure| Task {
                procedure: procedure as u16,
                start,
                resume: code.bodies[procedure].ops.start as u32,
                next: NO_TASK,
                last_waiter: NO_TASK,
            }));
        }
        for task in 0..self.tasks.len() {
            self.resume_task(space, code, &group, task, self.tasks[task].start);
            while let Some((task, point)) = self.ready.pop() {
                self.resume_task(space, code, &group, task as usize, point);
            }
        }
        self.marks[..mark_count].fill(UNMARKED);
    }

    /// Takes a task on from `point`, until its entry is defined or it has to wait.
    #[inline(always)]
    fn resume_task(&mut self, space: &mut Space, code: &Code, group: &Group, task: usize, point: Point) {
        let Task { procedure, start, resume, .. } = self.tasks[task];
        let procedure = usize::from(procedure);
        let end = code.bodies[procedure].ops.end;
        let marks = &mut self.marks[group.first_marks[procedure]..];
        let (table, point, resume) =
            match advance(space, &code.ops[..end], resume as usize, point, start, marks, |_| {}) {
                Stop::Finished(result) => return self.define(space, task, result),
                Stop::Needs { table, point, resume } => (table, point, resume),
                Stop::Joins(other) => match space.table(space::get_table_index(procedure))[usize::from(other)] {
                    result if result != space.undefined() => return self.define(space, task, result),
                    _ => (space::get_table_index(procedure), other, end),
                },
            };
        // Outside the group, what is undefined now stays so.
        if let Some(rank) = group.ranks[table] {
            let needed = usize::from(point) * group.size + usize::from(rank);
            self.tasks[task].next = std::mem::replace(&mut self.tasks[needed].last_waiter, task as u32);
            self.tasks[task].resume = resume as u32;
        }
    }

    #[inline(always)]
    fn define(&mut self, space: &mut Space, task: usize, result: Point) {
        let Task { procedure, start, last_waiter: mut waiter, .. } = self.tasks[task];
        space.table_mut(space::get_table_index(procedure.into()))[usize::from(start)] = result;
        while waiter != NO_TASK {
            self.ready.push((waiter, result));
            waiter = self.tasks[waiter as usize].next;
        }
    }

    /// One entry of the table of a routine whose callees are all solved: any wait would be for ever.
    pub(super) fn follow(&mut self, space: &Space, code: &Code, routine: &Routine, start: Point) -> Point {
        self.reserve_marks(routine.loops * space.size());
        let ops = &code.ops[..routine.ops.end];
        let on_mark = |mark| self.undo_log.push(mark as u32);
        let stop = advance(space, ops, routine.ops.start, start, start, &mut self.marks, on_mark);
        for mark in self.undo_log.drain(..) {
            self.marks[mark as usize] = UNMARKED;
        }
        match stop {
            Stop::Finished(result) => result,
            Stop::Needs { .. } | Stop::Joins(_) => space.undefined(),
        }
    }

    fn reserve_marks(&mut self, count: usize) {
        self.marks.resize(self.marks.len().max(count), UNMARKED);
    }
}

/// Goes from operation `at` and `point` towards the end of `ops`, marking loop rounds with `start`.
#[inline(always)]
fn advance(
    space: &Space,
    ops: &[Op],
    mut at: usize,
    mut point: Point,
    start: Point,
    marks: &mut [Point],
    mut on_mark: impl FnMut(usize),
) -> Stop {
    let (size, undefined) = (space.size(), space.undefined());
    while let Some(&op) = ops.get(at) {
        at += 1;
        match op {
            Op::Apply { table } => {
                let next = space.entries[table as usize * size + usize::from(point)];
                if next == undefined {
                    return Stop::Needs { table: table as usize, point, resume: at };
                }
                point = next;
            }
            Op::If { set, .. } if space.contains(set, point) => {}
            Op::If { otherwise, .. } => at = otherwise as usize,
            Op::Until { set, end, .. } if space.contains(set, point) => at = end as usize,
            Op::Until { number, .. } => {
                let mark = number as usize * size + usize::from(point);
                if marks[mark] != UNMARKED {
                    return Stop::Joins(marks[mark]);
                }
                marks[mark] = start;
                on_mark(mark);
            }
            Op::Jump { to } => at = to as usize,
        }
    }
    Stop::Finished(point)
}
