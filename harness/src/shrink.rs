//! `karel shrink`: the search of one given input.

use std::time::Duration;

use karel_language::Case;
use karel_model::Test;
use karel_oracle::create_test;
use karel_runner::{ExecutionResult, Executor, Instrumentation, LaunchMode, RetryPolicy, Sample};

use crate::error::Error;
use crate::sources::Source;
use crate::stages::{StageContext, sanitize};
use crate::targets::{Candidate, SolutionTarget};

/// Checks `case`, which is the only one of `source` and was read from `file_bytes`, and shrinks it if it fails.
pub fn shrink_input(
    context: &mut StageContext,
    source: &dyn Source,
    case: &Case,
    file_bytes: &[u8],
) -> Result<(), Error> {
    context.campaign.scan_numbered_cases(context.target, source, Some(1))?;
    if !context.campaign.is_over()
        && let Some(failure) = find_hidden_failure(context.target, case)?
    {
        context.campaign.process_candidate(
            context.target,
            Candidate { index: 0, case: case.clone(), recipe: None, failure },
            None,
        )?;
    }
    if context.campaign.is_over() { Ok(()) } else { check_file_as_saved(context.target, case, file_bytes) }
}

/// A failure that is rare, or that only the sanitizers see. A search finds both kinds, so the replay of its findings has to.
fn find_hidden_failure(target: &SolutionTarget, case: &Case) -> Result<Option<ExecutionResult>, Error> {
    let (test, create_executor) =
        (create_test(case), |instrumentation| Executor::new(target.solution, instrumentation, target.monitor));
    let failure = Sample::collect(&mut create_executor(Instrumentation::Plain), &test, RetryPolicy::REPLAY)?.failure;
    // Beyond the contest's limits, no solution is expected to keep within its arrays.
    if failure.is_some() || !case.is_valid() || !sanitize::is_available(target)? {
        return Ok(failure);
    }
    let result =
        create_executor(Instrumentation::Sanitizers).execute_within(&test, LaunchMode::NewProcess, Duration::MAX)?;
    Ok(result.signature.is_some().then_some(result))
}

/// It is an error if the solution passes `case`, and fails on the `file_bytes` that it was read from.
fn check_file_as_saved(target: &SolutionTarget, case: &Case, file_bytes: &[u8]) -> Result<(), Error> {
    let clean_test = create_test(case);
    if clean_test.input == file_bytes {
        return Ok(());
    }
    let test = Test { input: file_bytes.to_vec(), ..clean_test };
    let mut executor = Executor::new(target.solution, Instrumentation::Plain, target.monitor);
    let Some(verdict) = executor.execute_within(&test, LaunchMode::NewProcess, Duration::MAX)?.verdict() else {
        return Ok(());
    };
    let defect = karel_language::validate(file_bytes).err().map(|error| error.cause).unwrap_or_default();
    Err(Error::FailsOnlyAsSaved { verdict, defect })
}
