//! The chain of calls and loop iterations that a run ends in, or never leaves.
//!
//! The first link is the run's program, and the last step of each link enters the next. For an
//! infinite run this is the interpreter's lasso; for a halting run, the stack at its last step.
//! Knowing each link's step offset lets a page omit the middle of the chain and still
//! show the cycle or the end.

use std::collections::{HashMap, HashSet};

use karel_interpreter::{Action, Analysis, Event, Link};
use karel_language::{Fragment, Pose, Site, Steps};

use super::analysis::MeasuredRun;

/// A run's links after its own program.
pub struct Chain<'a> {
    /// Steps from the start of the run to the first link, or to the end if there is none.
    pub program_steps: Steps,
    /// The links that happen once.
    pub lead_in: &'a [Link],
    /// The links that repeat; none in a halting run.
    pub cycle: &'a [Link],
    /// Every command at which a link of the cycle enters the next.
    pub cycle_sites: HashSet<Site>,
}

/// Finds chains. It caches transitions, because a case's runs often end in the same long chain.
#[derive(Default)]
pub struct ChainFinder {
    cache: HashMap<(Fragment, Pose), Transition>,
    lead_in: Vec<Link>,
}

/// The step at which a link enters the next.
#[derive(Clone, Copy)]
struct Transition {
    steps: Steps,
    site: Site,
    next: Option<(Fragment, Pose)>,
}

impl Transition {
    fn from_events(events: &[Event]) -> Self {
        let (last, earlier) = events.split_last().expect("programs and iterations have a step");
        let steps = earlier.iter().fold(Steps::from(1), |sum, event| sum + event.steps);
        let next = if let Action::Enter(next) = last.action { Some((next, last.before)) } else { None };
        Self { steps, site: last.site, next }
    }
}

impl ChainFinder {
    /// The chain of the analysis's current run.
    pub fn find_chain<'a>(&'a mut self, analysis: &mut Analysis, run: &'a MeasuredRun) -> Chain<'a> {
        let Transition { steps: program_steps, mut next, .. } = Transition::from_events(&run.events);
        if let Some(lasso) = &run.lasso {
            let cycle_sites =
                lasso.cycle.iter().map(|link| self.get_transition(analysis, link.fragment, link.start).site);
            return Chain {
                program_steps,
                lead_in: &lasso.tail,
                cycle: &lasso.cycle,
                cycle_sites: cycle_sites.collect(),
            };
        }
        self.lead_in.clear();
        while let Some((fragment, start)) = next {
            let transition = self.get_transition(analysis, fragment, start);
            self.lead_in.push(Link { fragment, start, steps: transition.steps });
            next = transition.next;
        }
        Chain { program_steps, lead_in: &self.lead_in, cycle: &[], cycle_sites: HashSet::new() }
    }

    fn get_transition(&mut self, analysis: &mut Analysis, fragment: Fragment, start: Pose) -> Transition {
        *self
            .cache
            .entry((fragment, start))
            .or_insert_with(|| Transition::from_events(&analysis.replay(fragment, start)))
    }
}
