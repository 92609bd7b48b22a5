//! Behavioural features of the runs of a case. A test that adds new features may detect a fault that is not in the
//! catalog.

use std::collections::{BTreeSet, HashSet};

use karel_interpreter::{Action, Analysis, Event, Lasso, Link, Situation, situations};
use karel_language::{Answer, Case, Command, Condition, Fragment, Heading, Node, Owner, Site};

/// The maximum number of calls and loops that are replayed for each run.
const MAX_FRAGMENTS_PER_RUN: usize = 60;

/// One local behaviour of a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Feature {
    /// One kind of step straight after another.
    Sequence { first: StepKind, second: StepKind, in_loop: bool, run_halts: bool },
    /// A kind of step while facing some way.
    Facing(StepKind, Heading),
    /// A loop of some shape, and whether it has several rounds, or its cycle does if it never ends.
    Loop { shape: LoopShape, has_several_rounds: bool, is_infinite: bool },
    /// The same command twice in a row, by its kind or, for a call, that of the callee's first command.
    RepeatedCommand { kind: CommandKind, second_changes_pose: bool },
    /// An access pattern of the memo.
    Memo(Situation),
    /// A halting run and the one before it, by what each shares with the runs before it.
    ConsecutiveRuns(RunSimilarity, RunSimilarity),
    /// Two related runs. Unless they are identical, their answers differ, so the later one shows state that was kept.
    RelatedRuns { similarity: RunSimilarity, are_consecutive: bool, earlier_halts: bool, later_halts: bool },
    /// Two such runs that halt, by the first step of the later one.
    RelatedStart { similarity: RunSimilarity, kind: CommandKind, tests_blocked: bool, has_same_heading: bool },
    /// The lengths of the path into a cycle, and of the cycle.
    Cycle { tail: Magnitudes, cycle: Magnitudes },
}

impl Feature {
    /// The gain of adding it to a test set that lacks it.
    pub fn weight(self) -> usize {
        match self {
            Self::Memo(situation) => situation.rarity(),
            // Solutions special-case simple loops, so each kind of command in the body halves the weight.
            Self::Loop { shape, .. } => 64 >> shape.contains.iter().filter(|&&found| found).count(),
            Self::RelatedRuns { .. } | Self::RelatedStart { .. } => 256,
            Self::ConsecutiveRuns(..) => 64,
            Self::RepeatedCommand { .. } => 16,
            _ => 1,
        }
    }
}

/// A kind of command.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CommandKind {
    Call,
    If,
    Left,
    Move,
    Until,
}

impl CommandKind {
    const ALL: [Self; 5] = [Self::Move, Self::Left, Self::If, Self::Until, Self::Call];

    fn from_command(command: Command) -> Self {
        match command {
            Command::Move => Self::Move,
            Command::Left => Self::Left,
            Command::Call(_) => Self::Call,
            Command::If(..) => Self::If,
            Command::Until(..) => Self::Until,
        }
    }
}

/// A kind of step, and how it turned out. A condition is known by its letter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StepKind {
    Call { keeps_pose: bool },
    If { condition: char, holds: bool },
    Left,
    Move { is_blocked: bool },
    Until { condition: char, holds: bool },
}

impl StepKind {
    fn from_event(case: &Case, event: &Event) -> Self {
        match case.node(event.site).command {
            Command::Move => Self::Move { is_blocked: keeps_pose(event) },
            Command::Left => Self::Left,
            Command::Call(_) => Self::Call { keeps_pose: keeps_pose(event) },
            Command::If(condition, ..) => {
                Self::If { condition: condition.letter(), holds: event.action == Action::Branch { holds: true } }
            }
            Command::Until(condition, _) => {
                Self::Until { condition: condition.letter(), holds: event.action == Action::LoopEnds }
            }
        }
    }
}

/// The static properties of a loop that a solution might special-case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopShape {
    tests_blocked: bool,
    /// Whether the body has each of [`CommandKind::ALL`], at any depth.
    contains: [bool; CommandKind::ALL.len()],
    /// Its `l`s outside brackets, modulo 4, if it has any.
    turns: Option<usize>,
    is_one_command: bool,
}

impl LoopShape {
    /// `None` for a procedure.
    fn from_fragment(case: &Case, fragment: Fragment) -> Option<Self> {
        let Fragment::Loop(site) = fragment else { return None };
        let Command::Until(condition, body) = case.node(site).command else { return None };
        let program = case.program(site.owner);
        let kinds: Vec<CommandKind> = body
            .span()
            .filter_map(|offset| program.node_at(offset))
            .map(|node| CommandKind::from_command(node.command))
            .collect();
        let turn_count = body.into_iter().filter(|node| matches!(node.command, Command::Left)).count();
        Some(Self {
            tests_blocked: condition == Condition::Blocked,
            contains: CommandKind::ALL.map(|kind| kinds.contains(&kind)),
            turns: (turn_count > 0).then_some(turn_count % 4),
            is_one_command: body.into_iter().count() == 1,
        })
    }
}

/// The bit lengths of the call count and the round count of a sequence of links.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Magnitudes {
    calls: u32,
    rounds: u32,
}

impl Magnitudes {
    fn from_links(links: &[Link]) -> Self {
        let count_bits = |count: usize| usize::BITS - count.leading_zeros();
        let rounds = links.iter().filter(|link| is_loop(link.fragment)).count();
        Self { calls: count_bits(links.len() - rounds), rounds: count_bits(rounds) }
    }
}

fn keeps_pose(event: &Event) -> bool {
    event.after == Answer::Halts(event.before)
}

fn is_loop(fragment: Fragment) -> bool {
    matches!(fragment, Fragment::Loop(_))
}

/// The feature of two successive events, if their commands are neighbours and read the same.
fn find_repeated_command(case: &Case, first: &Event, second: &Event) -> Option<Feature> {
    let Node { span, command } = case.node(first.site);
    let text = case.program(first.site.owner).text();
    if second.site.offset != span.end || !text[span.end..].starts_with(&text[span]) {
        return None;
    }
    let representative = match command {
        Command::Call(name) => case.node(Site { owner: Owner::Procedure(name), offset: 0 }).command,
        _ => command,
    };
    Some(Feature::RepeatedCommand {
        kind: CommandKind::from_command(representative),
        second_changes_pose: !keeps_pose(second),
    })
}

fn add_lasso_features(features: &mut BTreeSet<Feature>, case: &Case, Lasso { tail, cycle, .. }: &Lasso) {
    features.insert(Feature::Cycle { tail: Magnitudes::from_links(tail), cycle: Magnitudes::from_links(cycle) });
    if let Some(shape) = LoopShape::from_fragment(case, cycle[0].fragment) {
        features.insert(Feature::Loop { shape, has_several_rounds: cycle.len() > 1, is_infinite: true });
    }
}

/// Adds what one level of a run does: its program, a call, or a round of a loop.
fn add_level_features(
    features: &mut BTreeSet<Feature>,
    case: &Case,
    fragment: Option<Fragment>,
    events: &[Event],
    run_halts: bool,
) {
    let steps: Vec<StepKind> = events.iter().map(|event| StepKind::from_event(case, event)).collect();
    let in_loop = fragment.is_some_and(is_loop);
    features.extend(steps.windows(2).map(|pair| Feature::Sequence {
        first: pair[0],
        second: pair[1],
        in_loop,
        run_halts,
    }));
    // An error in the remaining features affects only a final pose.
    if !run_halts {
        return;
    }
    features.extend(events.windows(2).filter_map(|pair| find_repeated_command(case, &pair[0], &pair[1])));
    features.extend(events.iter().zip(steps).map(|(event, step)| Feature::Facing(step, event.before.heading)));
    if let Some(shape) = fragment.and_then(|fragment| LoopShape::from_fragment(case, fragment)) {
        let has_several_rounds = events.last().is_some_and(|test| test.action != Action::LoopEnds);
        features.insert(Feature::Loop { shape, has_several_rounds, is_infinite: false });
    }
}

/// The greatest similarity of a run to an earlier one. Solutions cache tables, or answers, between runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RunSimilarity {
    Unrelated,
    Start,
    Program,
    PreviousProgram,
    ProgramAndCell,
    Identical,
}

impl RunSimilarity {
    fn from_pair(case: &Case, earlier: usize, later: usize) -> Self {
        let (other, run) = (&case.runs[earlier], &case.runs[later]);
        match (other.program == run.program, other.start == run.start) {
            (true, true) => Self::Identical,
            (true, false) if other.start.cell() == run.start.cell() => Self::ProgramAndCell,
            (true, false) if earlier + 1 == later => Self::PreviousProgram,
            (true, false) => Self::Program,
            (false, true) => Self::Start,
            (false, false) => Self::Unrelated,
        }
    }

    fn from_run(case: &Case, index: usize) -> Self {
        (0..index).map(|earlier| Self::from_pair(case, earlier, index)).max().unwrap_or(Self::Unrelated)
    }
}

/// Adds the relations of the run that has the last of `answers` to the runs before it.
fn add_related_runs(features: &mut BTreeSet<Feature>, case: &Case, answers: &[Answer]) {
    let later = answers.len() - 1;
    for earlier in 0..later {
        let similarity = RunSimilarity::from_pair(case, earlier, later);
        if similarity == RunSimilarity::Identical || answers[earlier] != answers[later] {
            let [earlier_halts, later_halts] = [earlier, later].map(|index| answers[index] != Answer::Inf);
            let are_consecutive = earlier + 1 == later;
            features.insert(Feature::RelatedRuns { similarity, are_consecutive, earlier_halts, later_halts });
            if earlier_halts && later_halts && similarity != RunSimilarity::Unrelated {
                let command = case.node(Site { owner: Owner::Run(later), offset: 0 }).command;
                features.insert(Feature::RelatedStart {
                    similarity,
                    kind: CommandKind::from_command(command),
                    tests_blocked: matches!(
                        command,
                        Command::If(Condition::Blocked, ..) | Command::Until(Condition::Blocked, _)
                    ),
                    has_same_heading: case.runs[earlier].start.heading == case.runs[later].start.heading,
                });
            }
        }
    }
}

/// The features of the runs of `case`, each from its own start, up to the first run that is too large to measure.
pub fn extract_features(case: &Case) -> BTreeSet<Feature> {
    let mut features: BTreeSet<Feature> = situations(case).into_iter().map(Feature::Memo).collect();
    let (mut analysis, mut answers) = (Analysis::new(case), Vec::new());
    for (index, run) in case.runs.iter().enumerate() {
        let Ok(outcome) = analysis.try_measure(index, run.start) else { break };
        answers.push(outcome.answer);
        add_related_runs(&mut features, case, &answers);
        if let Some(lasso) = analysis.lasso() {
            add_lasso_features(&mut features, case, &lasso);
        } else if index > 0 {
            features.insert(Feature::ConsecutiveRuns(
                RunSimilarity::from_run(case, index - 1),
                RunSimilarity::from_run(case, index),
            ));
        }
        let mut pending = vec![(None, analysis.replay_run(index, run.start))];
        let mut seen = HashSet::new();
        while let Some((fragment, events)) = pending.pop() {
            add_level_features(&mut features, case, fragment, &events, outcome.answer != Answer::Inf);
            for event in events {
                if let Action::Enter(inner) = event.action
                    && seen.len() < MAX_FRAGMENTS_PER_RUN
                    && seen.insert((inner, event.before))
                {
                    pending.push((Some(inner), analysis.replay(inner, event.before)));
                }
            }
        }
    }
    features
}
