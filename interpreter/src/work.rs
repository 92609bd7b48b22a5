//! The work that a memo leaves.

use karel_language::Case;

use crate::budget::{Budget, Work};
use crate::code::{Address, Translation};
use crate::grid::State;
use crate::machine::{Machine, Observer};

struct Counter(u64);

impl Observer for Counter {
    fn step(&mut self, _at: Address, _state: State) {
        self.0 += 1;
    }
}

/// The steps that all runs take together with a memo: about the least that a solution has to do.
/// `None` as soon as the code that they enter has more than `most` commands.
///
/// ```
/// let case = karel_language::read(b"1 1 1 1\n.\nA=mm\n1 1 n\nAAA\n")?;
/// assert_eq!(karel_interpreter::memoized_steps(&case, 100), Some(3 + 2));
/// assert_eq!(karel_interpreter::memoized_steps(&case, 1), None);
/// # Ok::<(), karel_language::ReadError>(())
/// ```
pub fn memoized_steps(case: &Case, most: usize) -> Option<u64> {
    let (mut machine, mut counter) = (Machine::new(case, Translation::Literal), Counter(0));
    let mut budget = Budget::new(Work { entries: most, operations: most });
    for (index, run) in case.runs.iter().enumerate() {
        machine.run(index, run.start, &mut counter, &mut budget).ok()?;
    }
    Some(counter.0)
}
