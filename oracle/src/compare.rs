//! Differential and metamorphic testing of our own engines on one case. [`karel_model::Check`] lists the properties.

mod comparison;
mod engine;
pub mod engines;

use std::io::Write;

use karel_language::{Answer, Case, validate};
use karel_model::{Divergence, EngineName, RELATIONS, Relation, Statistics, panics};

pub(crate) use comparison::Comparison;
pub use engine::{Engine, EngineError, EngineInstance, Query};

use crate::relations::apply_relation;

/// With [`CheckSet::Everything`], each relation is applied this many times on a small board, so that shrinking does not
/// lose a failure that depends on its random choices.
const RELATION_ATTEMPTS: u64 = 8;
const SMALL_BOARD_CELLS: usize = 256;

/// Which checks are run on a case. They are deterministic, given the case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckSet {
    /// The engines, on each run from its own start.
    ListedStarts,
    /// The engines, on each program from every pose.
    EveryPose,
    /// Both of those, reading, and this relation.
    WithRelation(Relation),
    /// Both of those, reading, and every relation. It fails wherever any of the others does.
    Everything,
}

/// Runs checks on a list of engines. The engines are reused between cases, so stale state causes a divergence.
///
/// ```
/// use karel_model::Check;
/// use karel_oracle::{CheckSet, DifferentialTester, Fault, engines};
///
/// let case = karel_language::read(b"1 1 0 1\n.\n1 1 n\nl\n")?;
/// assert!(DifferentialTester::default().check_case(&case, CheckSet::Everything).is_ok());
///
/// let turns_right = Fault::from_name("turn-right").unwrap();
/// let mut tester = DifferentialTester::new(move || engines::create_with_fault(turns_right));
/// assert_eq!(tester.check_case(&case, CheckSet::ListedStarts).unwrap_err().get_check(), Check::Fixpoint);
/// # Ok::<(), karel_language::ReadError>(())
/// ```
pub struct DifferentialTester {
    create_engines: Box<dyn Fn() -> Vec<Box<dyn Engine>>>,
    engines: Vec<Box<dyn Engine>>,
    comparison: Comparison,
}

/// Tests all our engines.
impl Default for DifferentialTester {
    fn default() -> Self {
        Self::new(engines::create_all)
    }
}

impl DifferentialTester {
    /// Tests the engines that `create_engines` returns. Relations are checked on the first.
    pub fn new(create_engines: impl Fn() -> Vec<Box<dyn Engine>> + 'static) -> Self {
        Self { engines: create_engines(), create_engines: Box::new(create_engines), comparison: Comparison::default() }
    }

    /// Returns the statistics of `checks` on a valid `case`, or the first divergence.
    pub fn check_case(&mut self, case: &Case, checks: CheckSet) -> Result<Statistics, Divergence> {
        panics::catch(|| self.check_without_catching(case, checks)).unwrap_or_else(|message| {
            self.engines = (self.create_engines)();
            Err(Divergence::Panic(message))
        })
    }

    fn check_without_catching(&mut self, case: &Case, checks: CheckSet) -> Result<Statistics, Divergence> {
        let (relations, attempt_count) = match &checks {
            CheckSet::ListedStarts => {
                return self.comparison.run_query(
                    &mut instantiate_all(&mut self.engines, case),
                    case,
                    Query::ListedStarts,
                );
            }
            CheckSet::EveryPose => {
                return compare_every_pose(&mut self.comparison, &mut instantiate_all(&mut self.engines, case), case);
            }
            CheckSet::WithRelation(relation) => (std::slice::from_ref(relation), 1),
            CheckSet::Everything => (RELATIONS, get_relation_attempt_count(case)),
        };
        check_reading(case)?;
        let mut instances = instantiate_all(&mut self.engines, case);
        let listed = self.comparison.run_query(&mut instances, case, Query::ListedStarts)?;
        let answers = self.comparison.get_answers();
        // Every pose includes the listed starts, but the checker evaluates only those.
        let mut statistics = compare_every_pose(&mut self.comparison, &mut instances, case)?;
        statistics.certificate_count = listed.certificate_count;
        statistics.inf_confirmations.checker = listed.inf_confirmations.checker;
        drop(instances);

        for &relation in relations {
            let mut applies = false;
            for attempt in 0..attempt_count {
                applies |= check_relation(relation, attempt, case, &answers, |transformed_case| {
                    self.solve_with_first_engine(transformed_case)
                })?;
            }
            statistics.relation_count += u64::from(applies);
        }
        Ok(statistics)
    }

    /// The answers of the first engine alone, and none if it fails to give them.
    fn solve_with_first_engine(&mut self, case: &Case) -> Vec<Answer> {
        let outcome =
            self.comparison.run_query(&mut instantiate_all(&mut self.engines[..1], case), case, Query::ListedStarts);
        outcome.map(|_| self.comparison.get_answers()).unwrap_or_default()
    }
}

type Instances<'a> = Vec<(EngineName, Box<dyn EngineInstance + 'a>)>;

fn instantiate_all<'a>(engines: &'a mut [Box<dyn Engine>], case: &'a Case) -> Instances<'a> {
    engines.iter_mut().map(|engine| (engine.name(), engine.instantiate(case))).collect()
}

fn compare_every_pose(
    comparison: &mut Comparison,
    instances: &mut Instances,
    case: &Case,
) -> Result<Statistics, Divergence> {
    let mut statistics = Statistics::default();
    for run_index in 0..case.runs.len() {
        statistics += comparison.run_query(instances, case, Query::EveryPose { run_index })?;
    }
    Ok(statistics)
}

fn get_relation_attempt_count(case: &Case) -> u64 {
    if case.board.rows() * case.board.columns() <= SMALL_BOARD_CELLS { RELATION_ATTEMPTS } else { 1 }
}

fn check_reading(case: &Case) -> Result<(), Divergence> {
    let mut text = Vec::with_capacity(1000);
    write!(text, "{case}").expect("writing to memory cannot fail");
    let read = validate(&text).map_err(Divergence::InvalidCase)?;
    if read == *case { Ok(()) } else { Err(Divergence::RoundTripMismatch(read)) }
}

/// Checks `engine`, which returned `answers` for `case`, against `relation`. Returns whether the relation applied. Its
/// random choices are determined by `case` and `attempt`.
pub fn check_relation(
    relation: Relation,
    attempt: u64,
    case: &Case,
    answers: &[Answer],
    engine: impl FnOnce(&Case) -> Vec<Answer>,
) -> Result<bool, Divergence> {
    let Some((transformed_case, predicted)) = apply_relation(relation, attempt, case, answers) else {
        return Ok(false);
    };
    if engine(&transformed_case) == predicted {
        Ok(true)
    } else {
        Err(Divergence::RelationViolated { relation, transformed_case })
    }
}
