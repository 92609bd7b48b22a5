//! A solution's standard input, output and error, as files in memory that are reused for each execution.

use std::fs::File;
use std::io::{self, Seek};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use karel_model::Limits;
use rustix::fs::{FallocateFlags, MemfdFlags, fallocate, memfd_create};

use crate::os::running::{STDERR_END_BYTES, join_stderr};

pub struct Streams {
    pub(super) stdin: File,
    pub(super) stdout: File,
    pub(super) stderr: File,
}

pub(super) fn create_memory_file(name: &str) -> io::Result<File> {
    Ok(memfd_create(name, MemfdFlags::CLOEXEC)?.into())
}

impl Streams {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            stdin: create_memory_file("input")?,
            stdout: create_memory_file("output")?,
            stderr: create_memory_file("stderr")?,
        })
    }

    pub fn reset(&self, input: &[u8]) -> io::Result<()> {
        self.stdin.write_all_at(input, 0)?;
        for (mut file, length) in [(&self.stdin, input.len()), (&self.stdout, 0), (&self.stderr, 0)] {
            file.set_len(length as u64)?;
            file.rewind()?;
        }
        Ok(())
    }

    pub fn has_read_stdin(&self) -> io::Result<bool> {
        Ok((&self.stdin).stream_position()? > 0)
    }

    pub fn measure_stdout(&self) -> io::Result<u64> {
        Ok(self.stdout.metadata()?.len())
    }

    /// Frees the middle of a very long standard error.
    pub fn trim_stderr(&self) -> io::Result<()> {
        let excess_bytes = self.stderr.metadata()?.len().saturating_sub(2 * STDERR_END_BYTES);
        if excess_bytes > 0 {
            fallocate(
                &self.stderr,
                FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE,
                STDERR_END_BYTES,
                excess_bytes,
            )?;
        }
        Ok(())
    }

    /// The output up to just past its limit, and standard error without what was trimmed.
    pub fn read(&self) -> io::Result<(Vec<u8>, Vec<u8>)> {
        let output = read_range(&self.stdout, 0..self.measure_stdout()?.min(Limits::MAX_OUTPUT_BYTES + 1))?;
        let length = self.stderr.metadata()?.len();
        if length <= 2 * STDERR_END_BYTES {
            return Ok((output, read_range(&self.stderr, 0..length)?));
        }
        let (head, tail) = (
            read_range(&self.stderr, 0..STDERR_END_BYTES)?,
            read_range(&self.stderr, length - STDERR_END_BYTES..length)?,
        );
        Ok((output, join_stderr(&head, length - 2 * STDERR_END_BYTES, &tail)))
    }
}

fn read_range(file: &File, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.read_exact_at(&mut bytes, range.start).map(|()| bytes)
}
