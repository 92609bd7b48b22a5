//! The fixpoint engine gives each procedure its meaning: a table from every pose to a pose. All
//! tables start as "nothing halts" and gain an entry only when it follows from entries already
//! there. What is still undefined when nothing more follows is `inf`.
//!
//! - Procedures are solved callees first, those that call each other together.
//! - Without recursion, a table is a composition of whole tables, last command first ([`compose`]).
//! - With recursion, entries wait for the entries that they need ([`saturate`]).
//! - There is no call stack, and no call is ever run on demand.

mod code;
mod compose;
mod saturate;
mod space;

use karel_language::{Answer, Case, Name, Pose};

use code::{Code, Procedures, iter_members};
use compose::Composer;
use saturate::Worklist;
use space::Space;

/// Answers runs exactly, from tables for all poses. Reuse it between cases: it keeps its buffers.
///
/// ```
/// use karel_language::{Answer, read};
/// use karel_reference::Fixpoint;
///
/// let case = read(b"1 2 1 1\n..\nA=ib(A)(m)\n1 1 e\nA\n")?;
/// let mut fixpoint = Fixpoint::default();
/// fixpoint.load(&case);
/// assert_eq!(fixpoint.answer(0, case.runs[0].start).to_string(), "1 2 e");
///
/// let mut answers = Vec::new();
/// fixpoint.answers_everywhere(0, &mut answers);
/// assert_eq!(answers.iter().filter(|&&answer| answer == Answer::Inf).count(), 6);
/// # Ok::<(), karel_language::ReadError>(())
/// ```
#[derive(Debug, Default)]
pub struct Fixpoint {
    space: Space,
    code: Code,
    composer: Composer,
    worklist: Worklist,
}

impl Fixpoint {
    /// Replaces the loaded case, and solves every procedure that its runs can reach.
    pub fn load(&mut self, case: &Case) {
        self.space.load(&case.board, case.procedures.len());
        self.code.load(case);

        let mut reach = [0; Name::COUNT];
        let reach = &mut reach[..case.procedures.len()];
        self.compute_reachability(reach);
        let called = self.code.runs.iter().fold(0, |called, run| called | run.callees);
        let mut unsolved = iter_members(called).fold(called, |needed, procedure| needed | reach[procedure]);

        // A caller reaches all that its callee does, so whichever reaches least needs nothing outside its group.
        while let Some(procedure) = iter_members(unsolved).min_by_key(|&it| (reach[it] | 1 << it).count_ones()) {
            let group = reach[procedure] & unsolved;
            if group == 0 {
                let table = self.composer.table(&self.space, &self.code, &self.code.bodies[procedure]);
                self.space.table_mut(space::get_table_index(procedure)).copy_from_slice(table);
                unsolved &= !(1 << procedure);
            } else {
                self.worklist.saturate(&mut self.space, &self.code, group);
                unsolved &= !group;
            }
        }
    }

    /// The answer of run number `run`, from 0, when it starts on the free cell `start`.
    ///
    /// # Panics
    ///
    /// If the loaded case has no such run.
    pub fn answer(&mut self, run: usize, start: Pose) -> Answer {
        let end = self.worklist.follow(&self.space, &self.code, &self.code.runs[run], self.space.point(start));
        self.space.answer(end)
    }

    /// Replaces the contents of `out` with the run's answer from each of
    /// [`Board::poses`](karel_language::Board::poses), in that order.
    ///
    /// # Panics
    ///
    /// If the loaded case has no such run.
    pub fn answers_everywhere(&mut self, run: usize, out: &mut Vec<Answer>) {
        let table = self.composer.table(&self.space, &self.code, &self.code.runs[run]);
        self.space.answers_by_pose(table, out);
    }

    /// Sets each procedure's entry to the procedures that it reaches through one call or more.
    fn compute_reachability(&self, reach: &mut [Procedures]) {
        for (reached, body) in reach.iter_mut().zip(&self.code.bodies) {
            *reached = body.callees;
        }
        for via in 0..reach.len() {
            for from in 0..reach.len() {
                if reach[from] & 1 << via != 0 {
                    reach[from] |= reach[via];
                }
            }
        }
    }
}
