//! What `/proc` reports about a process and its descendants. Any of them may vanish while it is read.

use std::sync::LazyLock;
use std::time::Duration;

use karel_model::Limits;
use procfs::process::{FDTarget, ProcState, Process, Task};
use rustix::process::Pid;

use crate::os::running::Usage;

/// Below this resident size, a process's shared pages are not worth apportioning.
const SMALL_PROCESS_BYTES: u64 = 16 << 20;

/// The children of our main thread, to which orphans are reparented.
pub fn list_main_thread_children() -> Option<Vec<Pid>> {
    // This is called after every execution, and finding the thread costs more than reading its list.
    static MAIN_THREAD: LazyLock<Option<Task>> = LazyLock::new(|| Process::myself().ok()?.task_main_thread().ok());
    let children = MAIN_THREAD.as_ref()?.children().ok()?;
    Some(children.into_iter().filter_map(|pid| Pid::from_raw(pid as i32)).collect())
}

fn list_threads(process: &Process) -> impl Iterator<Item = Task> {
    process.tasks().into_iter().flatten().flatten()
}

/// The identifiers of `root` and its descendants, parents first. Listing stops once there are over `max_count`.
pub fn list_descendants(root: Pid, max_count: usize) -> Vec<i32> {
    let mut pids = vec![root.as_raw_pid()];
    let mut next_index = 0;
    while next_index < pids.len() && pids.len() <= max_count {
        if let Ok(parent) = Process::new(pids[next_index]) {
            pids.extend(list_threads(&parent).flat_map(|thread| thread.children()).flatten().map(|pid| pid as i32));
        }
        next_index += 1;
    }
    pids
}

pub fn measure_usage(root: Pid) -> Usage {
    let pids = list_descendants(root, Limits::MAX_TASKS);
    let (mut usage, mut large_processes) = (Usage { task_count: pids.len(), ..Usage::default() }, Vec::new());
    // A fork bomb must not keep us from stopping it.
    let measured_count = if pids.len() > Limits::MAX_TASKS { 1 } else { pids.len() };
    for process in pids[..measured_count].iter().flat_map(|&pid| Process::new(pid)) {
        let (Ok(stat), Ok(status)) = (process.stat(), process.status()) else { continue };
        let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
        usage.cpu_time += Duration::from_millis(ticks * 1000 / procfs::ticks_per_second());
        usage.stack_bytes += status.vmstk.unwrap_or(0) << 10;
        usage.task_count += status.threads.saturating_sub(1) as usize;
        usage.is_busy = usage.is_busy || list_threads(&process).any(|thread| is_busy(&thread));
        usage.unlinked_file_bytes += measure_unlinked_files(&process);
        match status.vmrss.unwrap_or(0) << 10 {
            resident @ SMALL_PROCESS_BYTES.. => large_processes.push((process, resident)),
            resident => usage.memory_bytes += resident,
        }
    }
    // Pages that forks share would count once for each. Apportioning them takes a walk over all pages.
    usage.memory_bytes += match large_processes[..] {
        [(_, resident)] => resident,
        _ => large_processes.iter().filter_map(|(process, _)| read_proportional_memory(process)).sum(),
    };
    usage
}

fn is_busy(thread: &Task) -> bool {
    matches!(thread.stat().and_then(|stat| stat.state()), Ok(ProcState::Running | ProcState::Waiting))
}

fn measure_unlinked_files(process: &Process) -> u64 {
    let is_unlinked = |target: &FDTarget| matches!(target, FDTarget::Path(path) if path.as_os_str().as_encoded_bytes().ends_with(b" (deleted)"));
    let unlinked = process.fd().into_iter().flatten().flatten().filter(|descriptor| is_unlinked(&descriptor.target));
    let paths = unlinked.map(|descriptor| format!("/proc/{}/fd/{}", process.pid, descriptor.fd));
    paths.flat_map(std::fs::metadata).map(|metadata| metadata.len()).sum()
}

fn read_proportional_memory(process: &Process) -> Option<u64> {
    process.smaps_rollup().ok()?.memory_map_rollup.iter().next()?.extension.map.get("Pss").copied()
}
