//! A solution and all that it starts, as a process group. A process that leaves the group is
//! neither measured nor killed.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use karel_model::Limits;
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Resource, Rlimit, WaitId, WaitIdOptions, getrlimit, setrlimit, waitid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use crate::os::running::{Exit, Running, Usage};
use crate::os::unix::{allow_waiting, get_process_group, is_ignored, kill_and_wait, restore_default_signals};

/// Finding new members takes a list of all processes, so it is done at one poll in this many.
const POLLS_PER_LISTING: u32 = 5;

/// Stack is not told apart from other memory here, so one without a limit could not be seen to overflow.
const DEFAULT_STACK_MIB: u64 = 512;

/// Dropping it kills it.
pub struct Group {
    leader: Pid,
    /// Told when the leader has ended. It is not yet waited for then, so its number is still its own.
    ended: Receiver<()>,
    is_reaped: bool,
    system: Option<System>,
    members: Vec<sysinfo::Pid>,
    poll_count: u32,
}

impl Group {
    pub fn start(mut command: Command, limits: Limits) -> io::Result<Self> {
        allow_waiting();
        set_limits(&mut command, limits);
        let id = command.process_group(0).spawn()?.id();
        let (leader, (sender, ended)) = (Pid::from_raw(id as i32).expect("a child has a number"), mpsc::channel());
        let members = vec![sysinfo::Pid::from_u32(id)];
        let group = Self { leader, ended, is_reaped: false, system: None, members, poll_count: 0 };
        std::thread::Builder::new().spawn(move || {
            let _ = retry_on_intr(|| waitid(WaitId::Pid(leader), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT));
            let _ = sender.send(());
        })?;
        Ok(group)
    }
}

#[allow(unsafe_code)]
fn set_limits(command: &mut Command, limits: Limits) {
    let maximum = getrlimit(Resource::Stack).maximum;
    let current =
        Some(limits.stack_mib.unwrap_or(DEFAULT_STACK_MIB).saturating_mul(1 << 20).min(maximum.unwrap_or(u64::MAX)));
    let set = move || {
        restore_default_signals();
        // macOS may refuse. What we compile there has its stack linked in.
        let _ = setrlimit(Resource::Stack, Rlimit { current, maximum });
        Ok(setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?)
    };
    // SAFETY: `set` makes only system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(set) };
}

impl Running for Group {
    fn wait(&mut self, timeout: Duration) -> io::Result<bool> {
        Ok(self.ended.recv_timeout(timeout) != Err(RecvTimeoutError::Timeout))
    }

    fn measure_usage(&mut self) -> Usage {
        self.system = self.system.take().or_else(|| System::new().ok());
        let Some(system) = &mut self.system else { return Usage::default() };
        let minimal_refresh = ProcessRefreshKind::nothing().without_tasks();
        self.poll_count += 1;
        if self.poll_count.is_multiple_of(POLLS_PER_LISTING) {
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, minimal_refresh);
            let is_member = |id: &sysinfo::Pid| get_process_group(id.as_u32() as i32) == self.leader.as_raw_pid();
            self.members = system.processes().keys().copied().filter(is_member).collect();
        }
        let full_refresh = minimal_refresh.with_cpu().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&self.members), true, full_refresh);
        let members = || self.members.iter().filter_map(|&id| system.process(id));
        Usage {
            cpu_time: Duration::from_millis(members().map(sysinfo::Process::accumulated_cpu_time).sum()),
            memory_bytes: members().map(sysinfo::Process::memory).sum(),
            ..Usage::default()
        }
    }

    fn finish(mut self) -> io::Result<Exit> {
        self.is_reaped = true;
        kill_and_wait(self.leader)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if !self.is_reaped {
            drop(kill_and_wait(self.leader));
        }
    }
}

/// From here on, Ctrl-C, Ctrl-\, termination and a hang-up call `on_stop`, which is told whether it
/// was Ctrl-C. A hang-up that is ignored, as under `nohup`, stays ignored.
pub fn handle_signals(on_stop: fn(bool)) -> io::Result<()> {
    let unless_ignored = [SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new(unless_ignored.chain([SIGINT, SIGTERM]))?;
    std::thread::spawn(move || signals.forever().for_each(|signal| on_stop(signal == SIGINT)));
    Ok(())
}

/// The machine's memory.
pub fn get_available_memory_mib() -> Option<u64> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    Some(system.ok()?.total_memory() >> 20).filter(|&mib| mib > 0)
}
