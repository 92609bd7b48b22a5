//! The features of each line, from which its probability of being faulty is computed.

use std::collections::BTreeMap;

use karel_model::Behaviour;
use karel_mutation::{Declaration, Operator, Probe};
use strum::{EnumCount, VariantArray};

use crate::observations::{Confirmation, Line, Observations};
use crate::spectrum::list_contrasts;
use crate::trials::is_disabling;

/// A property of a line. Each has a value from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum Feature {
    /// A mutant of it passes the failing input.
    Flips,
    /// The best screening score of its mutants.
    MutantScore,
    /// A mutant of it passes every input that it was tried on.
    CleanMutant,
    /// The same, for a mutant that replaces or inserts code.
    CleanReplacement,
    /// The same, for a mutant that forces its condition.
    CleanForcing,
    /// The same, for a mutant that inserts a statement.
    CleanInsertion,
    /// It has a confirmed replacement.
    ConfirmedReplacement,
    /// One over the number of lines with a clean mutant, if it is one of them.
    CleanShare,
    /// It is a condition with a clean mutant, and no branch within it has one.
    InnermostCleanGuard,
    /// It is a condition with a clean mutant, and so is a branch within it. Switching it off only hides that branch.
    OuterCleanGuard,
    /// Its clean mutants only delete it, and the branch around it has a clean mutant too.
    CleanUnderGuard,
    /// Among the lines with a clean mutant, its contrast is within a few percent of the best.
    MostSpecificClean,
    /// The best screening score of the mutants of a use of the constant that it defines.
    ConstantUseScore,
    /// The score of its best contrast.
    Contrast,
    /// Its best contrast is within a few percent of the best of all.
    TopContrast,
    /// The score of the contrast of its condition being true.
    GuardContrast,
    /// The score of its best contrast on a high count.
    CountContrast,
    /// The share of passing executions from which the failing one first differs here.
    Divergence,
    /// The failing input executes it.
    Executed,
    /// It is a condition.
    Condition,
    /// It starts a loop.
    Loop,
    /// It has `return`, `break` or `continue`.
    Jump,
    /// The logarithm of the number of its mutants that were tried.
    Complexity,
    /// The best screening score among the lines that it directly controls.
    ControlsSuspect,
    /// The best screening score of the line that controls it.
    ControlledBySuspect,
    /// It writes a variable that a line with a clean mutant uses.
    FeedsSuspect,
    /// The same, and it is at most three lines above that one.
    FeedsNearby,
    /// It is the loop or the recursive call that a hang spends its time in.
    HotSpot,
    /// It executes about as often as any line does in a hang.
    Hot,
    /// It is the innermost frame of a crash or of a sanitizer's report.
    FirstFrame,
    /// It is one of the next frames.
    CallerFrame,
    /// It declares or sizes an array that the innermost frame uses.
    FrameDeclaration,
    /// It has a narrow type, and the failing input is not tiny.
    NarrowType,
    /// One over the number of lines whose added capacity is a fix, if it is one of them.
    CapacityFix,
    /// The compiler warns of it.
    Warning,
}

/// A value for each [`Feature`], in their order.
pub type FeatureVector = [f64; Feature::COUNT];

/// A score of this share of the best counts as equal to it.
const NEAR_BEST: f64 = 0.97;

/// The features of each line that has any.
#[derive(Default)]
struct Table(BTreeMap<Line, FeatureVector>);

impl Table {
    /// Of several values for one line and feature, the maximum is kept.
    fn add(&mut self, line: Line, feature: Feature, value: f64) {
        if value > 0.0 {
            let known = &mut self.0.entry(line).or_insert([0.0; _])[feature as usize];
            *known = known.max(value);
        }
    }

    fn add_if(&mut self, line: Line, feature: Feature, holds: bool) {
        self.add(line, feature, holds.into());
    }

    fn get_value(&self, line: Line, feature: Feature) -> f64 {
        self.0.get(&line).map_or(0.0, |values| values[feature as usize])
    }

    /// The lines that have `feature`, with its values.
    fn list_values(&self, feature: Feature) -> Vec<(Line, f64)> {
        self.0
            .iter()
            .map(|(&line, values)| (line, values[feature as usize]))
            .filter(|&(_, value)| value > 0.0)
            .collect()
    }
}

/// The features of each line about which something was observed.
pub fn extract_features(observations: &Observations) -> BTreeMap<Line, FeatureVector> {
    let mut table = Table::default();
    add_trials(observations, &mut table);
    add_spectrum(observations, &mut table);
    add_divergences(observations, &mut table);
    add_reports(observations, &mut table);
    add_dependencies(observations, &mut table);
    add_guards(observations, &mut table);
    table.0
}

fn add_trials(observations: &Observations, table: &mut Table) {
    let mut counts: BTreeMap<Line, u32> = BTreeMap::new();
    for trial in &observations.trials {
        let (line, operator) = (trial.line, trial.operator);
        *counts.entry(line).or_default() += 1;
        let Some(screening) = trial.screening else { continue };
        let is_clean = screening.is_clean() && screening.confirmation != Confirmation::Refuted;
        table.add_if(line, Feature::Flips, true);
        table.add(line, Feature::MutantScore, screening.compute_score());
        table.add_if(line, Feature::CleanMutant, is_clean);
        table.add_if(line, Feature::CleanReplacement, is_clean && !is_disabling(operator));
        table.add_if(line, Feature::CleanForcing, is_clean && operator == Operator::ForceCondition);
        table.add_if(line, Feature::CleanInsertion, is_clean && operator.is_insertion());
        table.add_if(
            line,
            Feature::ConfirmedReplacement,
            screening.confirmation.is_confirmed() && !is_disabling(operator),
        );
        if let Some(constant) = observations.find_mutated_constant(trial) {
            table.add(constant, Feature::ConstantUseScore, screening.compute_score());
        }
    }
    counts
        .into_iter()
        .for_each(|(line, count)| table.add(line, Feature::Complexity, (f64::from(count).ln_1p() / 3.0).min(1.0)));
    let clean_lines = table.list_values(Feature::CleanMutant);
    clean_lines.iter().for_each(|&(line, _)| table.add(line, Feature::CleanShare, 1.0 / clean_lines.len() as f64));

    for &(line, operator) in &observations.capacities {
        table.add_if(line, Feature::NarrowType, operator == Operator::WidenType && !observations.is_input_tiny);
    }
    for fix in observations.capacity_fix.iter() {
        fix.lines.iter().for_each(|&(line, _)| table.add(line, Feature::CapacityFix, 1.0 / fix.lines.len() as f64));
    }
}

fn add_spectrum(observations: &Observations, table: &mut Table) {
    let contrasts = list_contrasts(observations);
    let best_score = contrasts.iter().map(|contrast| contrast.score).fold(0.0, f64::max);
    for contrast in contrasts {
        let line = observations.site_lines[contrast.site];
        table.add(line, Feature::Contrast, contrast.score);
        table.add_if(line, Feature::TopContrast, contrast.score >= NEAR_BEST * best_score);
        match contrast.behaviour {
            Behaviour::Guards => table.add(line, Feature::GuardContrast, contrast.score),
            Behaviour::Reaches(_) => table.add(line, Feature::CountContrast, contrast.score),
            _ => {}
        }
    }
    let Some(reach) = observations.executions.first().map(|execution| &execution.reach) else { return };
    let max_count = reach.iter_first_hits().map(|(site, probe)| reach.get_count(site, probe)).max().unwrap_or(0);
    for (site, probe) in reach.iter_first_hits() {
        let line = observations.site_lines[site];
        table.add_if(line, Feature::Executed, true);
        table.add_if(line, Feature::Condition, probe != Probe::Visit);
        table.add_if(line, Feature::Loop, observations.get_outline(line).is_some_and(|outline| outline.is_loop));
        table.add_if(line, Feature::Jump, observations.get_outline(line).is_some_and(|outline| outline.is_jump));
        table.add_if(line, Feature::Hot, observations.is_hang && 16 * reach.get_count(site, probe) >= max_count);
    }
    find_hot_spot(observations).into_iter().for_each(|(line, _)| table.add_if(line, Feature::HotSpot, true));
}

/// Each passing execution votes for the first probe that the failing input hits and it does not.
fn add_divergences(observations: &Observations, table: &mut Table) {
    let passing: Vec<_> = observations.executions.iter().filter(|execution| !execution.fails).collect();
    let mut votes: BTreeMap<Line, f64> = BTreeMap::new();
    for execution in &passing {
        let first_difference = observations.executions[0]
            .reach
            .iter_first_hits()
            .find(|&(site, probe)| execution.reach.get_count(site, probe) == 0);
        if let Some((site, _)) = first_difference {
            *votes.entry(observations.site_lines[site]).or_default() += 1.0 / passing.len() as f64;
        }
    }
    votes.into_iter().for_each(|(line, share)| table.add(line, Feature::Divergence, share));
}

fn add_reports(observations: &Observations, table: &mut Table) {
    for report in &observations.reports {
        table.add_if(report.find_first_frame(), Feature::FirstFrame, true);
        report.list_callers().for_each(|line| table.add_if(line, Feature::CallerFrame, true));
    }
    list_frame_declarations(observations)
        .into_iter()
        .for_each(|(line, _)| table.add_if(line, Feature::FrameDeclaration, true));
    observations.warnings.iter().for_each(|warning| table.add_if(warning.line, Feature::Warning, warning.is_serious));
}

fn add_dependencies(observations: &Observations, table: &mut Table) {
    let scores: BTreeMap<Line, f64> = table.list_values(Feature::MutantScore).into_iter().collect();
    for (line, _) in table.list_values(Feature::Executed) {
        let Some(controller) = observations.find_controller(line) else { continue };
        table.add(controller, Feature::ControlsSuspect, scores.get(&line).copied().unwrap_or(0.0));
        table.add(line, Feature::ControlledBySuspect, scores.get(&controller).copied().unwrap_or(0.0));
    }
    list_producers(observations).into_iter().for_each(|(line, _, share)| table.add(line, Feature::FeedsSuspect, share));
}

/// Switching off any of the nested guards around a wrong shortcut is a fix. These features tell them apart.
fn add_guards(observations: &Observations, table: &mut Table) {
    let clean_lines: Vec<Line> = table.list_values(Feature::CleanMutant).into_iter().map(|(line, _)| line).collect();
    let guards: Vec<Line> =
        clean_lines.iter().copied().filter(|&line| table.get_value(line, Feature::Condition) > 0.0).collect();
    let list_controllers =
        |line| std::iter::successors(observations.find_controller(line), |&it| observations.find_controller(it));
    let outer_guards: Vec<Line> = guards.iter().flat_map(|&guard| list_controllers(guard)).collect();
    let best_contrast = clean_lines.iter().map(|&line| table.get_value(line, Feature::Contrast)).fold(0.0, f64::max);
    for &line in &clean_lines {
        let (is_guard, is_outer) = (guards.contains(&line), outer_guards.contains(&line));
        let is_only_deleted = !is_guard && table.get_value(line, Feature::CleanReplacement) == 0.0;
        table.add_if(line, Feature::InnermostCleanGuard, is_guard && !is_outer);
        table.add_if(line, Feature::OuterCleanGuard, is_guard && is_outer);
        table.add_if(
            line,
            Feature::CleanUnderGuard,
            is_only_deleted && list_controllers(line).any(|it| guards.contains(&it)),
        );
        table.add_if(
            line,
            Feature::MostSpecificClean,
            table.get_value(line, Feature::Contrast) >= NEAR_BEST * best_contrast,
        );
        let uses = observations.get_outline(line).map(|outline| &outline.uses);
        for number in line.number.saturating_sub(3)..line.number {
            let writes = observations.get_outline(Line { number, ..line }).map(|outline| &outline.writes);
            table.add_if(
                Line { number, ..line },
                Feature::FeedsNearby,
                uses.zip(writes).is_some_and(|(uses, writes)| !uses.is_disjoint(writes)),
            );
        }
    }
}

/// The lines that write a variable which a line with a clean mutant uses. Each has that variable, and one over
/// the number of its writers.
pub(crate) fn list_producers(observations: &Observations) -> Vec<(Line, &Declaration, f64)> {
    let mut writers: BTreeMap<(usize, &Declaration), Vec<Line>> = BTreeMap::new();
    for (line, outline) in observations.iter_outlines() {
        outline.writes.iter().for_each(|variable| writers.entry((line.file, variable)).or_default().push(line));
    }
    let mut producers = Vec::new();
    for trial in observations.trials.iter().filter(|trial| trial.screening.is_some_and(|it| it.is_clean())) {
        for variable in observations.get_outline(trial.line).into_iter().flat_map(|outline| &outline.uses) {
            let lines = writers.remove(&(trial.line.file, variable)).unwrap_or_default();
            producers.extend(
                lines
                    .iter()
                    .filter(|&&line| line != trial.line)
                    .map(|&line| (line, variable, 1.0 / lines.len() as f64)),
            );
        }
    }
    producers
}

/// The arrays that a report's first frame uses, and the constants that size them.
pub(crate) fn list_frame_declarations(observations: &Observations) -> Vec<(Line, &Declaration)> {
    let list_uses = |line: Line| {
        let uses = observations.get_outline(line).into_iter().flat_map(|outline| &outline.uses);
        uses.map(move |variable| (Line { number: variable.line, ..line }, variable))
    };
    let frames = observations
        .reports
        .iter()
        .filter(|report| !report.kind.is_recursion_overflow())
        .map(|report| report.find_first_frame());
    let arrays: Vec<_> = frames.flat_map(list_uses).filter(|(_, variable)| variable.is_array).collect();
    let sizes: Vec<_> =
        arrays.iter().flat_map(|&(line, _)| list_uses(line)).filter(|(_, variable)| variable.is_constant).collect();
    [arrays, sizes].concat()
}

/// In a hang, the loop that does not end with its iteration count, or else the recursive call that runs most.
pub(crate) fn find_hot_spot(observations: &Observations) -> Option<(Line, Option<u64>)> {
    let reach = &observations.executions.first().filter(|_| observations.is_hang)?.reach;
    let mut counts: BTreeMap<Line, u64> = BTreeMap::new();
    for (site, _) in reach.iter_first_hits() {
        let count = counts.entry(observations.site_lines[site]).or_default();
        *count = reach.get_count(site, Probe::Visit).max(*count);
    }
    let max_count = counts.values().copied().max()?;
    // A loop is entered about as often as the line before it runs.
    let count_entries = |line: Line| counts.range(..line).next_back().map_or(1, |(_, &count)| count);
    let is_loop = |line: &Line| observations.get_outline(*line).is_some_and(|outline| outline.is_loop);
    let loops = counts.iter().filter_map(|(&line, &count)| {
        Some(([Some(line), observations.find_controller(line)].into_iter().flatten().find(is_loop)?, count))
    });
    let endless = loops.max_by_key(|&(line, count)| count / count_entries(line));
    let is_spinning = endless.is_some_and(|(line, count)| count / count_entries(line) > max_count.isqrt());
    let is_recursion = |&(&line, &count): &(&Line, &u64)| {
        100 * count >= max_count && observations.get_outline(line).is_some_and(|it| it.is_recursive_call)
    };
    match counts.iter().filter(is_recursion).max_by_key(|&(_, count)| count) {
        Some((&line, _)) if !is_spinning => Some((line, None)),
        _ => endless.map(|(line, count)| (line, Some(count))),
    }
}
