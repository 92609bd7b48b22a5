//! Packs fragments into runs that halt, so that a wrong step in any fragment is likely to change an answer.
//!
//! A *mixer* procedure is called between fragments. It is a pseudorandom permutation of the poses. So it gives each
//! fragment a new pose, and moves a wrong pose so far from the correct one that later fragments seldom merge the two.
//!
//! - A fragment that halts from every pose goes into a procedure, called a *line*. Every run calls the lines many times.
//! - Any other fragment goes into a line inside a branch that excludes the poses where it diverges. If it would then have
//!   no effect, it goes into the program of a run instead, at a pose where it halts.

use karel_language::{Answer, Heading, Name, Pose};

use super::packer::Packer;
use crate::programs::BOUNCE;

/// If the robot is not blocked, turns it left to the next heading where it is not. Like a bounce, this is a permutation
/// of the poses; unlike a bounce, it makes the axis of the heading depend on the board.
const TURN_TO_NEXT_FREE: &str = "ib()(lib(lib(lib(l)())())())";

/// The permutation that the mixer calls many times.
const MIXER_STEP: [&str; 11] =
    [BOUNCE, BOUNCE, "l", BOUNCE, BOUNCE, BOUNCE, TURN_TO_NEXT_FREE, BOUNCE, "lll", BOUNCE, "l"];

/// The lines form this many chains of calls. A longer chain would shorten the programs, but its last fragments would get
/// few distinct poses, since every fragment merges some.
const CHAIN_COUNT: usize = 4;

/// The code between two fragments of a run's program, in which `_` calls the mixer.
const STEERINGS: [&str; 12] = ["_", "__", "_l", "l_", "___", "_ll", "_l_", "l__", "__l", "l_l", "ll_", "_lll"];

/// The characters of a program that are reserved for each steering, on average.
const STEERING_LENGTH: usize = 2;

/// Packing ends after this many fragments in a row that do not fit.
const MAX_REJECTIONS: usize = 30;

/// Text with a limited length.
#[derive(Clone)]
struct Bin {
    fragments: Vec<String>,
    free_length: usize,
}

/// Adds `fragment`, which takes `overhead` more characters, to the first of `bins` that has room.
fn add_to_bins(bins: &mut [Bin], fragment: &str, overhead: usize) -> Option<()> {
    let bin = bins.iter_mut().find(|bin| bin.free_length >= fragment.len() + overhead)?;
    bin.free_length -= fragment.len() + overhead;
    bin.fragments.push(fragment.to_owned());
    Some(())
}

/// The fragments of one case, and the mixer between them.
pub struct FragmentPacker {
    /// A call of the mixer, or a turn if the limits leave no procedure for it.
    mixer: String,
    /// For each pose, the result of the mixer, of a turn and of a move.
    transitions: [Vec<Answer>; 3],
}

impl FragmentPacker {
    /// Defines the mixer.
    pub fn new(packer: &mut Packer) -> Self {
        let length = packer.limits.length;
        let mut step = String::new();
        for code in MIXER_STEP {
            step += if step.len() + code.len() <= length { code } else { "" };
        }
        let mut mixer = "l".to_owned();
        if packer.free_names.len() > 2 {
            let step_name = packer.define_procedure(step).expect("the step fits").letter();
            let body = (0..length).map(|_| packer.choices.choose_item(&[step_name, step_name, 'l'])).collect();
            mixer = packer.define_procedure(body).expect("the body fits").to_string();
        }
        Self { transitions: [&mixer, "l", "m"].map(|code| packer.solve_code(code, &packer.poses)), mixer }
    }

    /// Packs a prefix of `templates` into all free procedures and `run_count` runs.
    pub fn pack_fragments(&self, packer: &mut Packer, templates: impl IntoIterator<Item = String>, run_count: usize) {
        let length = packer.limits.length;
        let call_count = if packer.free_names.is_empty() { 0 } else { length.div_ceil(3) };
        let create_bins = |count, free_length| vec![Bin { fragments: Vec::new(), free_length }; count];
        let mut lines = create_bins(packer.free_names.len(), length - 1);
        let mut programs = create_bins(run_count.min(packer.count_free_runs()), length - call_count);
        let mut rejection_count = 0;
        for template in templates {
            let fragment = packer.expand_template(&template);
            let is_added = self.add_fragment(packer, &fragment, &mut lines, &mut programs).is_some();
            rejection_count = if is_added { 0 } else { rejection_count + 1 };
            if rejection_count == MAX_REJECTIONS {
                break;
            }
        }
        let mut chain_names = self.define_lines(packer, lines);
        for program in programs {
            let mut calls = String::new();
            for _ in 0..call_count {
                packer.choices.shuffle(&mut chain_names);
                calls.extend(chain_names.iter().map(|name| name.letter()));
            }
            calls.truncate(call_count);
            self.add_program(packer, &calls, program.fragments);
        }
    }

    fn add_fragment(&self, packer: &Packer, fragment: &str, lines: &mut [Bin], programs: &mut [Bin]) -> Option<()> {
        if lines.iter().all(|line| line.free_length <= fragment.len()) {
            return add_to_bins(programs, fragment, STEERING_LENGTH);
        }
        let may_diverge = fragment.contains(|letter: char| letter == 'u' || letter.is_ascii_uppercase());
        let answers = if may_diverge { packer.solve_code(fragment, &packer.poses) } else { Vec::new() };
        if !answers.contains(&Answer::Inf) {
            return add_to_bins(lines, fragment, 1);
        }
        let results: Vec<(Pose, Answer)> = packer.poses.iter().copied().zip(answers).collect();
        let effect_count = results.iter().filter(|result| has_effect(result)).count();
        match self.find_guard(&results, fragment) {
            Some((count, guarded)) if count > 0 || effect_count == 0 => add_to_bins(lines, &guarded, 1),
            Some((_, guarded)) => {
                add_to_bins(programs, fragment, STEERING_LENGTH).or_else(|| add_to_bins(lines, &guarded, 1))
            }
            None if results.iter().all(|&(_, answer)| answer == Answer::Inf) => None,
            None => add_to_bins(programs, fragment, STEERING_LENGTH),
        }
    }

    /// Returns `fragment` in the branch that halts from every pose and has an effect from the most, with their count.
    fn find_guard(&self, results: &[(Pose, Answer)], fragment: &str) -> Option<(usize, String)> {
        let conditions = Heading::ALL.map(Some).into_iter().chain([None]);
        let guards =
            conditions.flat_map(|heading| [(heading, true), (heading, false)]).filter_map(|(heading, is_then)| {
                let (mut pose_count, mut effect_count) = (0, 0);
                for (result @ &(pose, answer), &after_move) in results.iter().zip(&self.transitions[2]) {
                    if is_then == heading.map_or(after_move == Answer::Halts(pose), |heading| pose.heading == heading) {
                        if answer == Answer::Inf {
                            return None;
                        }
                        pose_count += 1;
                        effect_count += usize::from(has_effect(result));
                    }
                }
                (pose_count > 0).then_some((effect_count, pose_count, heading, is_then))
            });
        let (effect_count, _, heading, is_then) = guards.max()?;
        let (condition, (then, otherwise)) =
            (heading.map_or('b', Heading::letter), if is_then { (fragment, "") } else { ("", fragment) });
        Some((effect_count, format!("i{condition}({then})({otherwise})")))
    }

    /// Defines the lines, and returns the names of those that start a chain.
    fn define_lines(&self, packer: &mut Packer, mut lines: Vec<Bin>) -> Vec<Name> {
        lines.retain(|line| !line.fragments.is_empty());
        let define_chain = |chain: &[Bin]| {
            chain.iter().fold(None, |callee: Option<Name>, line| {
                let call = callee.map_or(String::new(), |name| name.to_string());
                packer.define_procedure(format!("{call}{}{}", self.mixer, line.fragments.join(&self.mixer)))
            })
        };
        lines.chunks(lines.len().div_ceil(CHAIN_COUNT).max(1)).filter_map(define_chain).collect()
    }

    /// Adds a run that executes `prefix`, and then each of `fragments` from a pose where it halts.
    fn add_program(&self, packer: &mut Packer, prefix: &str, fragments: Vec<String>) {
        let (start, mut text) = (packer.choose_pose(), prefix.to_owned());
        let mut answer = packer.solve_code(prefix, &[start])[0];
        for fragment in fragments {
            let starts = STEERINGS.map(|steering| self.apply_steering(&packer.poses, steering, answer));
            let results = starts.into_iter().zip(packer.solve_code(&fragment, &starts));
            let options = STEERINGS.into_iter().zip(results).filter(|(steering, (_, answer))| {
                *answer != Answer::Inf && text.len() + steering.len() + fragment.len() <= packer.limits.length
            });
            if let Some((steering, result)) = options.min_by_key(|(_, result)| !has_effect(result)) {
                text += &(steering.replace('_', &self.mixer) + &fragment);
                answer = result.1;
            }
        }
        packer.add_run(start, text);
    }

    fn apply_steering(&self, poses: &[Pose], steering: &str, start: Answer) -> Pose {
        let get_pose = |answer| match answer {
            Answer::Halts(pose) => pose,
            Answer::Inf => unreachable!("the lines and the mixer halt from every pose"),
        };
        steering.chars().fold(get_pose(start), |pose, letter| {
            let index = poses.binary_search(&pose).expect("`poses` has every pose");
            get_pose(self.transitions[usize::from(letter == 'l')][index])
        })
    }
}

/// Whether code with this start and this answer halts at another pose.
fn has_effect(&(start, answer): &(Pose, Answer)) -> bool {
    matches!(answer, Answer::Halts(end) if end != start)
}
