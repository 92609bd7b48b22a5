//! The searches that check our own engines, with or without a known fault among them.

use karel_language::Case;
use karel_model::{ProgressEvent, SearchKind, Settings, Summary};
use karel_oracle::Fault;
use karel_runner::Monitor;

use crate::atomic_fs::compute_digest;
use crate::campaign::Campaign;
use crate::error::Error;
use crate::options::SearchOptions;
use crate::sources::{EveryRun, EverySystem, GeneratedInput, Schedule, Scope, Source};
use crate::targets::{CheckDepth, EnginesTarget, InjectedFaultTarget};

/// Checks generated cases, with or without an injected `fault`. Unless `options` set a time or a case count, that
/// is one full pass, however long it takes.
pub fn fuzz(fault: Option<&'static Fault>, options: &SearchOptions, monitor: &dyn Monitor) -> Result<Summary, Error> {
    let source = &Schedule::new(options)?;
    let end = options.cases.or(options.time.is_none().then(|| source.pass_length()));
    let search = EngineSearch { kind: SearchKind::Fuzz, fault, depth: CheckDepth::OneRelation, source, end };
    search.run(options.to_settings(end), options, monitor)
}

/// Applies every check to one `case`.
pub fn fuzz_input(
    fault: Option<&'static Fault>,
    case: &Case,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<Summary, Error> {
    let (source, end) = (&vec![GeneratedInput::from(case.clone())], Some(1));
    let settings = Settings { input: Some(compute_digest(case.to_string().as_bytes())), ..options.to_settings(end) };
    EngineSearch { kind: SearchKind::Fuzz, fault, depth: CheckDepth::EveryRelation, source, end }
        .run(settings, options, monitor)
}

/// Checks every case of `scope`.
pub fn exhaust(
    fault: Option<&'static Fault>,
    scope: Scope,
    options: &SearchOptions,
    monitor: &dyn Monitor,
) -> Result<Summary, Error> {
    let source: &dyn Source = if fault.is_some() { &EveryRun::new(scope)? } else { &EverySystem::new(scope)? };
    monitor.notify(ProgressEvent::Scope(&scope, source.pass_length()));
    let end = Some(options.limit_case_count(source));
    let settings = Settings { scope: Some(scope.to_string()), ..options.to_settings(end) };
    EngineSearch { kind: SearchKind::Exhaust, fault, depth: CheckDepth::EnginesOnly, source, end }
        .run(settings, options, monitor)
}

struct EngineSearch<'a> {
    kind: SearchKind,
    fault: Option<&'static Fault>,
    depth: CheckDepth,
    source: &'a dyn Source,
    end: Option<u64>,
}

impl EngineSearch<'_> {
    fn run(&self, settings: Settings, options: &SearchOptions, monitor: &dyn Monitor) -> Result<Summary, Error> {
        let fault_target = self.fault.map(InjectedFaultTarget);
        let settings = Settings { subject: fault_target.as_ref().map(InjectedFaultTarget::format_name), ..settings };
        let mut campaign = Campaign::start(self.kind, settings, options, monitor)?;
        match fault_target {
            None => campaign.scan_numbered_cases(&EnginesTarget::new(self.depth), self.source, self.end)?,
            Some(target) => campaign.scan_numbered_cases(&target, self.source, self.end)?,
        };
        campaign.finish()
    }
}

#[cfg(test)]
mod tests;
