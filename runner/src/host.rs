//! The conditions under which all solutions of one job are built and executed.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use karel_model::{Limits, ProgressEvent};

use crate::build_cache::BuildCache;
use crate::monitor::Monitor;
use crate::os;
use crate::sandbox::Sandbox;
use crate::scheduler::JobSemaphore;

/// The limits, the sandbox and the scheduler. Solutions share it in an `Arc`.
pub struct Host {
    /// What a solution may use on one input.
    pub limits: Limits,
    /// What confines builds and executions.
    pub sandbox: Sandbox,
    /// Whether sources are built with `ONLINE_JUDGE` defined.
    pub defines_online_judge: bool,
    /// Test data, submissions and results. They stay unreadable even inside a toolchain's directory.
    pub protected_paths: Vec<PathBuf>,
    pub(crate) build_cache: Option<BuildCache>,
    pub(crate) scheduler: JobSemaphore,
}

impl Host {
    /// Allows `max_jobs` processes at once, or fewer if the memory cannot hold that many at the limit.
    pub fn new(limits: Limits, sandbox: Sandbox, max_jobs: NonZeroUsize, monitor: &dyn Monitor) -> Self {
        let memory_mib = os::get_available_memory_mib().unwrap_or(u64::MAX);
        let fitting_jobs = usize::try_from(memory_mib / limits.memory_mib).unwrap_or(usize::MAX);
        let job_count = NonZeroUsize::new(fitting_jobs).unwrap_or(NonZeroUsize::MIN).min(max_jobs);
        if job_count < max_jobs {
            monitor.notify(ProgressEvent::JobsReduced { job_count: job_count.get(), memory_mib });
        }
        if let Some(max_mib) = os::get_max_stack_mib()
            && limits.stack_mib.is_none()
            && max_mib < limits.memory_mib
        {
            monitor.notify(ProgressEvent::StackClamped(max_mib));
        }
        if sandbox == Sandbox::Unavailable {
            monitor.notify(ProgressEvent::SandboxUnavailable);
        }
        let scheduler = JobSemaphore::new(job_count);
        Self { limits, sandbox, defines_online_judge: true, protected_paths: Vec::new(), build_cache: None, scheduler }
    }

    /// Makes plain builds use `cache`, and keeps it unreadable for submissions.
    pub fn set_build_cache(&mut self, cache: BuildCache) {
        self.protected_paths.push(cache.directory().to_owned());
        self.build_cache = Some(cache);
    }

    /// The number of processes that may run at once.
    pub fn job_count(&self) -> NonZeroUsize {
        self.scheduler.slot_count
    }
}
