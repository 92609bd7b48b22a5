//! The signals that a terminal or a scheduler sends us. Solutions are in process groups of their
//! own and get none of them, so we pass on what they need.

use std::io;

use rustix::process::{Pid, Signal, getpid, kill_process};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use super::process::STARTING;
use super::tree;
use crate::os::unix::is_ignored;

/// From here on, Ctrl-C, termination and a hang-up call `on_stop`, which is told whether it was
/// Ctrl-C. Ctrl-Z suspends every solution with us, and Ctrl-\ kills them with us. A hang-up that
/// is ignored, as under `nohup`, stays ignored.
pub fn handle_signals(on_stop: fn(bool)) -> io::Result<()> {
    let unless_ignored = [SIGHUP, SIGQUIT, SIGTSTP].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new(unless_ignored.chain([SIGINT, SIGTERM]))?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            if ![SIGQUIT, SIGTSTP].contains(&signal) {
                on_stop(signal == SIGINT);
                continue;
            }
            let _no_new_children = STARTING.write();
            // Stopped first, so that none can fork while they are listed again.
            signal_descendants(Signal::STOP);
            signal_descendants(if signal == SIGQUIT { Signal::KILL } else { Signal::STOP });
            let _ = emulate_default_handler(signal);
            signal_descendants(Signal::CONT);
        }
    });
    Ok(())
}

fn signal_descendants(signal: Signal) {
    for pid in tree::list_descendants(getpid(), usize::MAX).into_iter().skip(1).filter_map(Pid::from_raw) {
        let _ = kill_process(pid, signal);
    }
}
