//! Builds a case from procedures and runs, and asks the solver from which poses code halts.

use karel_language::{Answer, Board, Case, Name, Pose, Procedure, Run, SizeLimits};

use super::{Context, Solver, shapes};
use crate::assemble::build_program;
use crate::choices::Choices;
use crate::templates::TemplateContext;
use crate::variant::Ending;

/// How many start poses, and how many programs, are tried for a run that must have a given ending.
const START_ATTEMPTS: usize = 64;
const PROGRAM_ATTEMPTS: usize = 8;

const SAMPLED_FRAGMENT_COUNT: usize = 200;

/// The code around a diverging fragment `_`. All of it halts, so the run halts if a solution loses the divergence.
#[rustfmt::skip]
const DIVERGENCE_CONTEXTS: [&[&str]; 3] = [
    &["_", "_", "_m", "_t", "_t", "m_", "t_", "_uo(q)", "_ub(m)"],
    &["_", "_", "_", "_", "_", "_", "ic(_)()", "ic()(_)", "id(_)(y)", "id(y)(_)"],
    &["_", "_", "_", "_t", "_m", "_id(m)(t)", "y_"],
];

/// A case under construction.
pub struct Packer<'a> {
    pub choices: &'a mut dyn Choices,
    pub limits: SizeLimits,
    /// Every pose of the board, in ascending order.
    pub poses: Vec<Pose>,
    /// The names that are not defined yet, in the order in which they will be. At first they are shuffled.
    pub free_names: Vec<Name>,
    /// The procedures that sampled fragments may call.
    pub callees: Vec<Name>,
    pub case: Case,
    solver: Solver,
}

impl<'a> Packer<'a> {
    /// `board` has a free cell.
    pub fn new(choices: &'a mut dyn Choices, Context { limits, solver, .. }: Context, board: Board) -> Self {
        let mut free_names: Vec<Name> = (0..Name::COUNT).map(Name::new).collect();
        choices.shuffle(&mut free_names);
        free_names.truncate(limits.procedures);
        let (poses, case) = (board.poses().collect(), Case { board, procedures: Vec::new(), runs: Vec::new() });
        Self { choices, limits, poses, free_names, callees: Vec::new(), case, solver }
    }

    pub fn count_free_runs(&self) -> usize {
        self.limits.runs - self.case.runs.len()
    }

    /// Fills in the placeholders of `template`.
    pub fn expand_template(&mut self, template: &str) -> String {
        TemplateContext::sample(self.choices, self.callees.iter().copied()).expand(self.choices, template)
    }

    /// Samples more fragment templates than a case has room for.
    pub fn sample_fragments(&mut self) -> Vec<String> {
        (0..SAMPLED_FRAGMENT_COUNT).map(|_| shapes::FRAGMENTS.choose_template(self.choices).to_owned()).collect()
    }

    /// Defines `bodies` under the next free names, and returns those. `None` if they exceed the limits.
    pub fn define_procedures(&mut self, bodies: Vec<String>) -> Option<Vec<Name>> {
        if bodies.len() > self.free_names.len() || bodies.iter().any(|body| body.len() > self.limits.length) {
            return None;
        }
        let names: Vec<Name> = self.free_names.drain(..bodies.len()).collect();
        let procedures = names.iter().zip(bodies).map(|(&name, body)| Procedure { name, body: build_program(body) });
        self.case.procedures.extend(procedures);
        Some(names)
    }

    pub fn define_procedure(&mut self, body: String) -> Option<Name> {
        Some(self.define_procedures(vec![body])?[0])
    }

    /// Defines a group of bodies from a catalog of [`shapes`], and returns the name of the first.
    pub fn define_group(&mut self, template: &str) -> Option<Name> {
        let callee = if self.callees.is_empty() { 'm' } else { self.choices.choose_item(&self.callees).letter() };
        let text = self.expand_template(template);
        let resolve_call = |letter: char| match letter.to_digit(10) {
            Some(index) => self.free_names.get(index as usize).map(|name| name.letter()),
            None => Some(if letter == '_' { callee } else { letter }),
        };
        let text: String = text.chars().map(resolve_call).collect::<Option<_>>()?;
        Some(self.define_procedures(text.split(';').map(str::to_owned).collect())?[0])
    }

    /// Returns the answer of the code `text` from each of `starts`.
    pub fn solve_code(&self, text: &str, starts: &[Pose]) -> Vec<Answer> {
        if text.is_empty() {
            return starts.iter().copied().map(Answer::Halts).collect();
        }
        let runs = vec![Run { start: self.poses[0], program: build_program(text.to_owned()) }];
        (self.solver)(&Case { board: self.case.board.clone(), procedures: self.case.procedures.clone(), runs }, starts)
    }

    pub fn choose_pose(&mut self) -> Pose {
        self.choices.choose_item(&self.poses)
    }

    /// Adds a run. `None` if it exceeds the limits.
    pub fn add_run(&mut self, start: Pose, text: String) -> Option<()> {
        let fits = self.count_free_runs() > 0 && text.len() <= self.limits.length;
        fits.then(|| self.case.runs.push(Run { start, program: build_program(text) }))
    }

    /// Adds a run of `text` from a pose where it has `ending`, and preferably an effect. `None` if none is found.
    pub fn add_run_with_ending(&mut self, text: String, ending: Ending) -> Option<()> {
        let starts: Vec<Pose> = (0..START_ATTEMPTS).map(|_| self.choose_pose()).collect();
        let results = self.solve_code(&text, &starts).into_iter().zip(starts);
        let (_, start) = results
            .filter(|&(answer, _)| (answer == Answer::Inf) == (ending == Ending::Inf))
            .min_by_key(|&(answer, start)| answer == Answer::Halts(start))?;
        self.add_run(start, text)
    }

    /// Adds a run in which the fragment `template` diverges, inside sampled code that halts.
    pub fn add_diverging_run(&mut self, template: &str) -> Option<()> {
        (0..PROGRAM_ATTEMPTS).find_map(|_| {
            let wrap = |inner: String, contexts: &&[&str]| self.choices.choose_item(contexts).replace('_', &inner);
            let template = DIVERGENCE_CONTEXTS.iter().fold(template.to_owned(), wrap);
            let text = self.expand_template(&template);
            self.add_run_with_ending(text, Ending::Inf)
        })
    }

    /// Fills the remaining runs with sampled fragments, `diverging_count` of which diverge, and returns the case.
    pub fn finish_case(mut self, diverging_count: usize) -> Case {
        let halting_run_count = self.limits.runs.saturating_sub(diverging_count);
        for _ in 0..PROGRAM_ATTEMPTS * self.limits.runs {
            if self.case.runs.len() < halting_run_count {
                let template = [(); 2].map(|()| shapes::FRAGMENTS.choose_template(self.choices)).concat();
                let text = self.expand_template(&template);
                self.add_run_with_ending(text, Ending::Halts);
            } else if self.count_free_runs() > 0 {
                let template = shapes::DIVERGING_FRAGMENTS.choose_template(self.choices);
                let name = self.choices.choose_one_in(2).then(|| self.define_group(template)).flatten();
                self.add_diverging_run(&name.map_or(template.to_owned(), |name| name.to_string()));
            }
        }
        if self.case.runs.is_empty() {
            self.add_run(self.poses[0], "m".to_owned());
        }
        self.case
    }
}
