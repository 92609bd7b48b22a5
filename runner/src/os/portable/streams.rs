//! A solution's standard input and output, as temporary files, and its standard error, as a pipe.
//! Standard error may be any length, and a file of it could fill the disk.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use karel_model::Limits;

use crate::os::running::{STDERR_END_BYTES, join_stderr};

pub struct Streams {
    stdin: File,
    stdout: File,
    /// Of the latest execution.
    stderr: Mutex<SharedHeadAndTail>,
}

/// The first and the last bytes of a stream.
#[derive(Default)]
struct HeadAndTail {
    head: Vec<u8>,
    omitted_bytes: u64,
    tail: VecDeque<u8>,
}

#[derive(Clone, Default)]
struct SharedHeadAndTail(Arc<Mutex<HeadAndTail>>);

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Write for SharedHeadAndTail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut ends = lock(&self.0);
        let (head, tail) = bytes.split_at(bytes.len().min(STDERR_END_BYTES as usize - ends.head.len()));
        ends.head.extend(head);
        ends.tail.extend(tail);
        let excess_bytes = ends.tail.len().saturating_sub(STDERR_END_BYTES as usize);
        ends.tail.drain(..excess_bytes);
        ends.omitted_bytes += excess_bytes as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Streams {
    pub fn new() -> io::Result<Self> {
        Ok(Self { stdin: tempfile::tempfile()?, stdout: tempfile::tempfile()?, stderr: Mutex::default() })
    }

    pub fn reset(&self, input: &[u8]) -> io::Result<()> {
        for (mut file, bytes) in [(&self.stdin, input), (&self.stdout, &[])] {
            file.rewind()?;
            file.write_all(bytes)?;
            file.set_len(bytes.len() as u64)?;
            file.rewind()?;
        }
        Ok(())
    }

    /// Gives them to a command. The receiver is told when its standard error has been read to the end.
    pub(super) fn attach(&self, command: &mut Command) -> io::Result<Receiver<()>> {
        let ((mut reader, writer), (sender, receiver)) = (io::pipe()?, mpsc::channel());
        command.stdin(self.stdin.try_clone()?).stdout(self.stdout.try_clone()?).stderr(writer);
        let mut ends = SharedHeadAndTail::default();
        *lock(&self.stderr) = ends.clone();
        std::thread::Builder::new().spawn(move || {
            let _ = io::copy(&mut reader, &mut ends);
            let _ = sender.send(());
        })?;
        Ok(receiver)
    }

    pub fn has_read_stdin(&self) -> io::Result<bool> {
        Ok((&self.stdin).stream_position()? > 0)
    }

    pub fn measure_stdout(&self) -> io::Result<u64> {
        Ok(self.stdout.metadata()?.len())
    }

    /// Nothing is left to do: standard error is trimmed as it is read.
    pub fn trim_stderr(&self) -> io::Result<()> {
        Ok(())
    }

    /// The output up to just past its limit, and standard error without what was trimmed.
    pub fn read(&self) -> io::Result<(Vec<u8>, Vec<u8>)> {
        let mut output = Vec::new();
        (&self.stdout).rewind()?;
        (&self.stdout).take(Limits::MAX_OUTPUT_BYTES + 1).read_to_end(&mut output)?;
        let stderr = lock(&self.stderr);
        let HeadAndTail { head, omitted_bytes, tail } = &mut *lock(&stderr.0);
        Ok((output, join_stderr(head, *omitted_bytes, tail.make_contiguous())))
    }
}
