//! The memory in which an instrumented build records what it reaches. It is shared, so it holds
//! the record even of an execution that crashed or was stopped. `assets/coverage.c` has the layout.
#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapRaw;

use super::streams::create_memory_file;
use crate::coverage::{CELL_COUNT, Hit, Site, Trace};

const WORK_LIMIT: usize = 0;
const WORK: usize = 1;
const ALLOCATED: usize = 2;
const FIRST_CELL: usize = 3;

pub struct CoverageTable {
    pub(super) file: File,
    memory: MmapRaw,
}

impl CoverageTable {
    pub fn new() -> io::Result<Self> {
        let file = create_memory_file("coverage")?;
        file.set_len((size_of::<u64>() * (FIRST_CELL + CELL_COUNT)) as u64)?;
        let table = Self { memory: MmapRaw::map_raw(&file)?, file };
        table.set_work_limit(u64::MAX);
        Ok(table)
    }

    fn as_atomics(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is aligned, this long, and lives as long as `self`. Any bits are a
        // valid atomic, and atomics may be changed by another process.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), FIRST_CELL + CELL_COUNT) }
    }

    pub fn set_work_limit(&self, max_hits: u64) {
        self.as_atomics()[WORK_LIMIT].store(max_hits, Relaxed);
    }

    pub fn clear(&self, sites: &[Site]) {
        for index in [WORK, ALLOCATED].into_iter().chain(sites.iter().map(|site| FIRST_CELL + site.cell)) {
            self.as_atomics()[index].store(0, Relaxed);
        }
    }

    pub fn read(&self, sites: &[Site]) -> Trace {
        let load = |index: usize| self.as_atomics()[index].load(Relaxed);
        let read_hit = |(site, &Site { cell, .. }): (u32, &Site)| {
            let bytes = load(FIRST_CELL + cell).to_ne_bytes();
            let [count, outcome_bits] = [0, 1].map(|half| u32::from_ne_bytes(bytes.as_chunks().0[half]));
            (outcome_bits != 0).then_some(Hit { site, count, outcome_bits })
        };
        let hits = (0..).zip(sites).filter_map(read_hit).collect();
        Trace { hits, work: load(WORK), allocated_bytes: load(ALLOCATED), is_truncated: load(WORK) > load(WORK_LIMIT) }
    }
}
