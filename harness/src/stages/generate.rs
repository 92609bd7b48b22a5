//! The generation stage: the cases of the schedule, which depend only on the seed and their index. Then
//! come collisions for the constants in the solution's source.

mod constants;

use karel_generator::{Context, Family, MAX_HASHES_PER_CASE, SeededChoices, TextHash, generate_collision_case};
use karel_model::Shard;
use karel_oracle::{BoundsExt, create_minimal_case, solve_from_poses};

use super::{StageContext, StagePlan};
use crate::error::Error;
use crate::options::SearchOptions;
use crate::scheduler::CaseRange;
use crate::sources::{GeneratedInput, Source};

/// The number of cases in the stage, or `None` if it has all the time.
pub fn count_cases(options: &SearchOptions, schedule: &dyn Source) -> Option<u64> {
    options.cases.or((StagePlan::new(options).mutates || options.time.is_none()).then(|| schedule.pass_length()))
}

pub fn run_stage(context: &mut StageContext, schedule: &dyn Source) -> Result<(), Error> {
    let end = count_cases(context.campaign.options, schedule);
    context.campaign.scan_numbered_cases(context.target, schedule, end)?;
    scan_collisions(context)
}

fn scan_collisions(context: &mut StageContext) -> Result<(), Error> {
    let options = context.campaign.options;
    let is_planned = options.cases.is_none() && options.families.contains(Family::Collisions);
    let Some(source) = context.target.solution.source().filter(|_| is_planned && context.has_time()) else {
        return Ok(());
    };
    let texts: Vec<_> = source.files.iter().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
    let source = CollisionSource { hashes: constants::list_likely_hashes(&texts.join("\n")), options };
    let (end, deadline) = (Some(source.pass_length()), context.campaign.deadline);
    let range = CaseRange { label: "hash collisions", shard: Shard::WHOLE, end, deadline, min_count: 0 };
    context.campaign.scan_cases(context.target, &source, range)?;
    Ok(())
}

struct CollisionSource<'a> {
    hashes: Vec<TextHash>,
    options: &'a SearchOptions,
}

impl Source for CollisionSource<'_> {
    fn generate_input(&self, index: u64) -> GeneratedInput {
        let hashes = self.hashes.chunks(MAX_HASHES_PER_CASE).nth(index as usize).unwrap_or_default();
        let context = Context { limits: self.options.bounds.to_size_limits(), index: 0, solver: solve_from_poses };
        let case = generate_collision_case(&mut SeededChoices::new(self.options.seed, index), context, hashes);
        if self.options.bounds.contains_case(&case) { case } else { create_minimal_case() }.into()
    }

    fn pass_length(&self) -> u64 {
        self.hashes.len().div_ceil(MAX_HASHES_PER_CASE) as u64
    }
}
