//! How much memory this process and its children may use.

use std::path::Path;

use procfs::process::Process;
use procfs::{Current, Meminfo};

/// The machine's memory, or the lowest limit of our control groups and their ancestors.
pub fn get_available_memory_mib() -> Option<u64> {
    let mut available_bytes = Meminfo::current().ok()?.mem_total;
    for group in Process::myself().and_then(|process| process.cgroups()).into_iter().flatten() {
        let (hierarchy, file_name) = match &group.controllers[..] {
            [] => ("/sys/fs/cgroup", "memory.max"),
            controllers if controllers.contains(&"memory".to_owned()) => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes")
            }
            _ => continue,
        };
        for ancestor in Path::new(group.pathname.trim_start_matches('/')).ancestors() {
            let text = std::fs::read_to_string(Path::new(hierarchy).join(ancestor).join(file_name)).unwrap_or_default();
            available_bytes = available_bytes.min(text.trim().parse().unwrap_or(u64::MAX));
        }
    }
    Some(available_bytes >> 20)
}
