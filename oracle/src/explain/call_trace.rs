//! The calls and loops of each run, in the order in which they start, as a memoized interpreter meets them.

use std::collections::HashSet;

use karel_interpreter::{Action, Analysis, Event, TooLarge};
use karel_language::{Case, Fragment};
use karel_model::{CallTrace, TracedCall};

/// The maximum number of calls and loops in the trace of one run. It also bounds the recursion here.
const MAX_CALLS: usize = 500;

/// Traces every run of `case`.
pub fn trace_calls(case: &Case) -> Result<Vec<CallTrace>, TooLarge> {
    let mut analysis = Analysis::new(case);
    let trace_run = |(run_index, run): (usize, &karel_language::Run)| {
        let answer = analysis.try_measure(run_index, run.start)?.answer;
        let events = analysis.replay_run(run_index, run.start);
        let trace = CallTrace { answer, calls: Vec::new(), is_truncated: false };
        let mut tracer = Tracer { analysis: &mut analysis, entered_facts: HashSet::new(), trace };
        events.into_iter().for_each(|event| tracer.add_event(event, 0));
        Ok(tracer.trace)
    };
    case.runs.iter().enumerate().map(trace_run).collect()
}

struct Tracer<'a, 'case> {
    analysis: &'a mut Analysis<'case>,
    entered_facts: HashSet<usize>,
    trace: CallTrace,
}

impl Tracer<'_, '_> {
    /// Whether `event` enters a fragment from a pose for the first time in this run.
    fn mark_entered(&mut self, event: &Event) -> bool {
        event.entered.is_some_and(|fact| self.entered_facts.insert(fact.index()))
    }

    fn add_event(&mut self, event: Event, depth: usize) {
        let fragment = match event.action {
            Action::Enter(fragment) => fragment,
            Action::LoopEnds => Fragment::Loop(event.site),
            _ => return,
        };
        if self.trace.calls.len() == MAX_CALLS {
            self.trace.is_truncated = true;
            return;
        }
        let is_new = self.mark_entered(&event);
        let is_repeated = event.entered.is_some() && !is_new;
        self.trace.calls.push(TracedCall { depth, fragment, start: event.before, end: event.after, is_repeated });

        let mut next_start = is_new.then_some(event.before);
        while let Some(start) = next_start.take().filter(|_| !self.trace.is_truncated) {
            for inner in self.analysis.replay(fragment, start) {
                // A round ends with the loop's next test, which belongs to the same line.
                if fragment == Fragment::Loop(inner.site) {
                    next_start = self.mark_entered(&inner).then_some(inner.before);
                } else {
                    self.add_event(inner, depth + 1);
                }
            }
        }
    }
}
