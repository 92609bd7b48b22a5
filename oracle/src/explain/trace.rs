//! The cells that the robot visits, in time independent of the length of the run.
//!
//! A fragment makes the same moves whenever it starts from the same pose, so a path is the union
//! of the moves of the (fragment, pose) pairs that the run reaches. Several paths are traced at
//! once, a bit for each. The bits flow from callers to callees, and since the interpreter lists
//! callees first, going through its facts backwards replays each pair once.

use karel_interpreter::{Action, Analysis, Event, FactId, Lasso};
use karel_language::{Answer, Board, Fragment, Owner, Pose, Site};
use karel_model::RunPath;

/// A set of paths: two for each run, its lead-in and its cycle.
type PathSet = u32;

/// How many runs one [`Tracer`] takes.
pub const BATCH_SIZE: usize = PathSet::BITS as usize / 2;

/// What a replay costs besides its events, in events.
const REPLAY_COST: usize = 4;

/// The index of a pose's cell, row by row.
pub fn get_cell_index(board: &Board, pose: Pose) -> usize {
    let (row, column) = pose.cell();
    row * board.columns() + column
}

/// The index of a pose among all poses of the board, barriers included.
pub fn get_pose_index(board: &Board, pose: Pose) -> usize {
    4 * get_cell_index(board, pose) + pose.heading as usize
}

/// Traces up to [`BATCH_SIZE`] runs.
pub struct Tracer<'a> {
    board: &'a Board,
    /// The paths that reach each fact, by its index.
    reached: Vec<PathSet>,
    /// The paths that visit a cell, that cross its east side, and that cross its south side.
    cells: Vec<[PathSet; 3]>,
    /// Facts about the current run's own text. They must be replayed before the next run starts.
    run_local_facts: Vec<(FactId, PathSet)>,
    run_count: usize,
    /// How many more events may be replayed.
    budget: &'a mut usize,
}

impl<'a> Tracer<'a> {
    /// A tracer that deducts its work from `budget`.
    pub fn new(board: &'a Board, budget: &'a mut usize) -> Self {
        let cells = vec![[0; 3]; board.rows() * board.columns()];
        Self { board, reached: Vec::new(), cells, run_local_facts: Vec::new(), run_count: 0, budget }
    }

    /// Deducts `work` events from the budget.
    pub fn consume_budget(&mut self, work: usize) {
        *self.budget = self.budget.saturating_sub(work);
    }

    /// Whether the budget is zero.
    pub fn is_exhausted(&self) -> bool {
        *self.budget == 0
    }

    /// Adds the analysis's current run, given the events of its program.
    pub fn add_run(&mut self, analysis: &mut Analysis, events: &[Event], lasso: Option<&Lasso>) {
        let (lead_in, cycle) = (1 << (2 * self.run_count), 2 << (2 * self.run_count));
        self.run_count += 1;
        self.mark_cell(events[0].before, lead_in);
        self.mark_events(events, lead_in);
        if let Some(lasso) = lasso {
            self.consume_budget(lasso.tail.len() + lasso.cycle.len());
            self.mark_cell(lasso.cycle[0].start, cycle);
            for (links, path) in [(&lasso.tail, lead_in), (&lasso.cycle, cycle)] {
                for link in links {
                    self.mark_fact(link.fragment, analysis.fact_id(link.fragment, link.start), path);
                }
            }
        }
        while let Some((id, paths)) = self.run_local_facts.pop().filter(|_| !self.is_exhausted()) {
            self.replay_fact(analysis, id, paths);
        }
    }

    /// The paths of the runs, in the order that they were added.
    pub fn finish(mut self, analysis: &mut Analysis) -> Vec<RunPath> {
        let mut shared = Vec::new();
        for fact in analysis.facts() {
            self.consume_budget(1);
            shared.extend((!is_run_local(fact.fragment)).then_some(fact.id));
        }
        for id in shared.into_iter().rev() {
            let paths = *self.get_paths_mut(id);
            if paths != 0 && !self.is_exhausted() {
                self.replay_fact(analysis, id, paths);
            }
        }
        let build_layer = |bit: usize| {
            let to_mask = |sides: &[PathSet; 3]| (0..3).map(|side| ((sides[side] >> bit & 1) as u8) << side).sum();
            self.cells.iter().map(to_mask).collect()
        };
        let build_path = |run| RunPath {
            lead_in: build_layer(2 * run),
            cycle: build_layer(2 * run + 1),
            is_complete: !self.is_exhausted(),
        };
        (0..self.run_count).map(build_path).collect()
    }

    fn replay_fact(&mut self, analysis: &mut Analysis, id: FactId, paths: PathSet) {
        let fact = analysis.fact(id);
        self.mark_events(&analysis.replay(fact.fragment, fact.start), paths);
    }

    fn mark_events(&mut self, events: &[Event], paths: PathSet) {
        self.consume_budget(events.len() + REPLAY_COST);
        for event in events {
            // An event that never returns is a link of the lasso, and may belong to the other path.
            let Answer::Halts(after) = event.after else { continue };
            match (event.action, event.entered) {
                (Action::Enter(fragment), Some(id)) => self.mark_fact(fragment, id, paths),
                (Action::Move, _) if after != event.before => {
                    self.mark_cell(after, paths);
                    let side = if after.row == event.before.row { 1 } else { 2 };
                    self.cells[get_cell_index(self.board, after.min(event.before))][side] |= paths;
                }
                _ => {}
            }
        }
    }

    fn mark_cell(&mut self, pose: Pose, paths: PathSet) {
        self.cells[get_cell_index(self.board, pose)][0] |= paths;
    }

    fn mark_fact(&mut self, fragment: Fragment, id: FactId, paths: PathSet) {
        let known = self.get_paths_mut(id);
        let new = paths & !*known;
        *known |= new;
        if new != 0 && is_run_local(fragment) {
            self.run_local_facts.push((id, new));
        }
    }

    fn get_paths_mut(&mut self, id: FactId) -> &mut PathSet {
        if self.reached.len() <= id.index() {
            self.reached.resize(id.index() + 1, 0);
        }
        &mut self.reached[id.index()]
    }
}

fn is_run_local(fragment: Fragment) -> bool {
    matches!(fragment, Fragment::Loop(Site { owner: Owner::Run(_), .. }))
}
