//! Giving a solution wider integers and larger arrays.
//!
//! Each such edit needs a build of its own. But they do no harm to a correct program, so many are tried at once,
//! and a group that helps is bisected.

use std::collections::BTreeMap;

use karel_model::Test;
use karel_mutation::{Mutant, Operator, apply_mutants, generate_pool, map_with_state};
use karel_oracle::{create_test, has_little_work};
use karel_runner::{Executor, Instrumentation, LaunchMode, Solution, Timeouts, VariantProfile, cut_off_after};

use crate::collect::Context;
use crate::features::list_frame_declarations;
use crate::observations::{CapacityFix, Confirmation, Line, Observations};
use crate::spectrum::Sample;

/// A type that is on more lines than this is not tried line by line.
const MAX_DIVIDED_LINES: usize = 6;

/// The generated inputs that confirm a fix where there is no sample.
const FALLBACK_TEST_COUNT: usize = 20;

/// The mutants of some lines.
type Group<'a> = Vec<Vec<&'a Mutant>>;

/// Returns the fewest lines that it finds whose `mutants` make the failing input pass.
pub fn find_fix(
    context: &Context,
    mutants: &[&Mutant],
    profile: VariantProfile,
    sample: Option<&Sample>,
    observations: &Observations,
) -> Option<CapacityFix> {
    let failing_test = create_test(&context.finding.input);
    let job_count = context.program.solution.host.job_count();
    let find_helpful = |groups: Vec<Group<'_>>| -> Option<(usize, Solution)> {
        let try_group = |_: &mut (), group: &Group| {
            let edited = context.program.build_edited(&group.concat(), profile, context.deadline).ok();
            Some(edited.filter(|edited| passes_tests(context, edited, [&failing_test]) == Some(true)))
        };
        let results = groups.chunks(job_count.get()).take_while(|_| !context.deadline.should_stop());
        results
            .flat_map(|chunk| map_with_state(chunk, job_count, || Some(()), try_group))
            .enumerate()
            .find_map(|(index, edited)| Some((index, edited?)))
    };
    let groups = create_groups(context, mutants, observations);
    let (index, mut edited) = find_helpful(groups.clone())?;
    let mut group = groups[index].clone();
    while group.len() > 1 {
        let halves: Vec<Group> = group.chunks(group.len().div_ceil(2)).map(<[_]>::to_vec).collect();
        let Some((index, half_edited)) = find_helpful(halves.clone()) else { break };
        (group, edited) = (halves[index].clone(), half_edited);
    }

    let confirmation = confirm_fix(context, &edited, sample);
    let describe = |mutants: &Vec<&Mutant>| {
        let line = Line { file: mutants[0].file, number: mutants[0].line };
        let text = apply_mutants(&context.program.trees[line.file], mutants.iter().copied());
        (line, text.lines().nth(line.number as usize - 1).unwrap_or_default().trim().to_owned())
    };
    Some(CapacityFix { lines: group.iter().map(describe).collect(), confirmation })
}

/// Tries `edited` on the `sample`. Undefined behaviour may not show in a schema, which leaves no sample, and
/// generated inputs then stand in for it.
fn confirm_fix(context: &Context, edited: &Solution, sample: Option<&Sample>) -> Confirmation {
    let (tests, failing, passing): (Vec<Test>, _, _) = match sample {
        Some(sample) => {
            let passing = sample.count_passing();
            (
                sample.inputs.iter().map(|input| input.test.clone()).collect(),
                sample.inputs.len() as u64 - passing,
                passing,
            )
        }
        None => {
            let cases = generate_pool(0).filter(has_little_work).take(FALLBACK_TEST_COUNT);
            (cases.map(|case| create_test(&case)).collect(), 1, FALLBACK_TEST_COUNT as u64)
        }
    };
    match passes_tests(context, edited, &tests) {
        Some(true) => Confirmation::Confirmed { failing, passing },
        Some(false) => Confirmation::Refuted,
        None => Confirmation::Untried,
    }
}

/// First the type aliases, and the sizes that a report's first frame depends on. Then each type, since it may have to change everywhere
/// at once, and all sizes. Small groups come first.
fn create_groups<'a>(context: &Context, mutants: &[&'a Mutant], observations: &Observations) -> Vec<Group<'a>> {
    let declarations = list_frame_declarations(observations);
    let mut groups: BTreeMap<Option<&str>, BTreeMap<Line, Vec<&Mutant>>> = BTreeMap::new();
    for &mutant in mutants {
        let line = Line { file: mutant.file, number: mutant.line };
        let name = if mutant.operator == Operator::WidenType { mutant.before.as_str() } else { "" };
        let first_word = context.program.trees[line.file].get_line_text(line.number).split_whitespace().next();
        let is_likely = match mutant.operator {
            Operator::WidenType => matches!(first_word, Some("type" | "typedef" | "using")),
            _ => declarations.iter().any(|(declared, _)| *declared == line),
        };
        for key in [Some(Some(name)), is_likely.then_some(None)].into_iter().flatten() {
            groups.entry(key).or_default().entry(line).or_default().push(mutant);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(key, lines)| (key.is_some(), lines.len()));
    let mut groups: Vec<Group> = groups.into_iter().map(|(_, lines)| lines.into_values().collect()).collect();
    // Widening one variable may do harm, as where 65535 stands for -1, and that hides a fix in the same group.
    let is_divisible =
        |group: &&Group| (2..=MAX_DIVIDED_LINES).contains(&group.len()) && group[0][0].operator == Operator::WidenType;
    let single_lines: Vec<Group> =
        groups.iter().filter(is_divisible).flatten().map(|line| vec![line.clone()]).collect();
    groups.extend(single_lines);
    groups
}

/// Returns `None` at the deadline.
fn passes_tests<'t>(context: &Context, edited: &Solution, tests: impl IntoIterator<Item = &'t Test>) -> Option<bool> {
    let mut executor = Executor::new(edited, Instrumentation::Plain, context.monitor);
    let supervisor = cut_off_after(Timeouts::LOCALIZATION_EXECUTION, || context.deadline.should_stop());
    for test in tests {
        if !executor
            .execute(test, LaunchMode::ForkServer, &supervisor)
            .ok()
            .filter(|_| !context.deadline.should_stop())?
            .is_pass()
        {
            return Some(false);
        }
    }
    Some(true)
}
