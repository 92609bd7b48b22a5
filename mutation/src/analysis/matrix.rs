//! The kill matrix of a schema. A mutant runs only on the tests that reach it, and only until one kills it.

use karel_language::Case;
use karel_model::Test;
use karel_oracle::create_test;
use karel_runner::{Deadline, Monitor};

use super::MutantStatus;
use crate::executor::{Outcome, SchemaExecutor};
use crate::program::{SchemaBuild, map_with_state};
use crate::reach::Reach;

/// A mutant that does this many times the original's work on a test counts as a timeout.
const HANG_FACTOR: u64 = 100;

/// In units of fuel, the most that the original may use on a cheap test, and that a mutant gets on any.
const CHEAP_TEST_FUEL: u64 = 1;
const MAX_MUTANT_FUEL: u64 = 5;

/// The generated inputs that all mutants meet before any meets the next ones.
const BATCH_SIZE: usize = 30;

/// The status of each mutant of a schema.
pub struct KillMatrix<'a> {
    build: &'a SchemaBuild<'a>,
    deadline: Deadline<'a>,
    monitor: &'a dyn Monitor,
    pub statuses: Vec<MutantStatus>,
}

/// A cheap test that the original passes.
struct Column<'a> {
    /// Its index among the given tests.
    index: usize,
    test: &'a Test,
    reach: Reach,
}

impl<'a> KillMatrix<'a> {
    pub fn new(build: &'a SchemaBuild<'a>, deadline: Deadline<'a>, monitor: &'a dyn Monitor) -> Self {
        Self { build, deadline, monitor, statuses: vec![MutantStatus::Unresolved; build.mutants.len()] }
    }

    /// Marks the mutants that the cheap ones among `tests` kill.
    pub fn run_data(&mut self, tests: &[Test]) {
        let columns = self.probe_tests(tests, self.deadline);
        for (index, _) in self.find_failures(&columns, true, self.deadline, "running the mutants on the data") {
            self.statuses[index] = MutantStatus::Killed;
        }
    }

    /// Searches `pool` for witnesses of the unresolved mutants. Returns the cases on which the original is cheap.
    pub fn find_witnesses(&mut self, mut pool: impl Iterator<Item = Case>, deadline: Deadline) -> Vec<Case> {
        let mut cheap_cases = Vec::new();
        loop {
            let cases: Vec<Case> = pool.by_ref().take_while(|_| !deadline.should_stop()).take(BATCH_SIZE).collect();
            if cases.is_empty() {
                return cheap_cases;
            }
            let tests: Vec<Test> = cases.iter().map(create_test).collect();
            let columns = self.probe_tests(&tests, deadline);
            cheap_cases.extend(columns.iter().map(|column| cases[column.index].clone()));
            for (index, case_index) in
                self.find_failures(&columns, false, deadline, "searching for inputs that mutants fail")
            {
                self.statuses[index] = MutantStatus::Witnessed(cases[case_index].clone());
            }
        }
    }

    fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        deadline: Deadline,
        map: impl Fn(&mut SchemaExecutor, &T) -> Option<U> + Sync,
    ) -> Vec<U> {
        let create_executor = || SchemaExecutor::new(self.build, deadline, self.monitor).ok();
        map_with_state(items, self.build.program.solution.host.job_count(), create_executor, map)
    }

    /// The cheap ones among `tests`, by ascending work.
    fn probe_tests<'t>(&self, tests: &'t [Test], deadline: Deadline) -> Vec<Column<'t>> {
        let fuel = CHEAP_TEST_FUEL * self.build.program.get_fuel_unit();
        let probed = self.map(&Vec::from_iter(0..tests.len()), deadline, |executor, &index| {
            let (outcome, reach) = executor.probe(&tests[index], fuel).ok()?;
            Some((outcome == Outcome::Passed).then_some(Column { index, test: &tests[index], reach }))
        });
        let mut columns: Vec<Column> = probed.into_iter().flatten().collect();
        columns.sort_by_cached_key(|column| column.reach.estimate_work());
        columns
    }

    /// For each unresolved mutant that fails one of `columns`, its index and the index of that test.
    /// A hang is a failure only if `counts_hangs`: confirming one as a witness would cost a whole time limit.
    fn find_failures(
        &self,
        columns: &[Column],
        counts_hangs: bool,
        deadline: Deadline,
        activity: &str,
    ) -> Vec<(usize, usize)> {
        let pending: Vec<usize> =
            (0..self.statuses.len()).filter(|&index| self.statuses[index] == MutantStatus::Unresolved).collect();
        let unit = self.build.program.get_fuel_unit();
        let failures = self.map(&pending, deadline, |executor, &index| {
            self.monitor.report_progress(self.deadline.elapsed_fraction(), activity);
            for column in columns.iter().filter(|column| column.reach.has_visited(self.build.site_numbers[index])) {
                let hang_fuel = HANG_FACTOR * column.reach.estimate_work() + unit / 4;
                let max_fuel = if counts_hangs { MAX_MUTANT_FUEL * unit } else { CHEAP_TEST_FUEL * unit };
                match executor.execute_mutant(index, column.test, hang_fuel.min(max_fuel)).ok()? {
                    Outcome::Passed => {}
                    // The later tests have more work still.
                    Outcome::Stopped if !counts_hangs || hang_fuel > max_fuel => break,
                    Outcome::Stopped | Outcome::Failed(_) => return Some(Some((index, column.index))),
                }
            }
            Some(None)
        });
        failures.into_iter().flatten().collect()
    }
}
