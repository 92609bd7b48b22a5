//! Which commands ever run.

use std::collections::HashSet;

use karel_language::{Case, Site};

use crate::budget::Unlimited;
use crate::code::{Address, Translation};
use crate::grid::State;
use crate::machine::{Machine, Observer};

struct Reached(Vec<bool>);

impl Observer for Reached {
    fn step(&mut self, at: Address, _state: State) {
        let at = usize::from(at);
        if self.0.len() <= at {
            self.0.resize(at + 1, false);
        }
        self.0[at] = true;
    }
}

/// The commands that some run reaches from its own start.
pub fn executed_commands(case: &Case) -> HashSet<Site> {
    let mut machine = Machine::new(case, Translation::Literal);
    let mut sites = HashSet::new();
    for (index, run) in case.runs.iter().enumerate() {
        let mut reached = Reached(Vec::new());
        let Ok(_) = machine.run(index, run.start, &mut reached, &mut Unlimited);
        sites.extend((0..).zip(reached.0).filter(|&(_, ran)| ran).map(|(at, _)| machine.code.site(at, index)));
    }
    sites
}
