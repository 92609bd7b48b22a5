//! Where the probes of a native coverage build are, from its relocations and its debug information.

use std::error::Error;
use std::path::Path;

use addr2line::{Loader, Location};
use object::{Object, ObjectSection, ObjectSymbol, RelocationTarget};

use super::BuildJob;
use crate::coverage::{CELL_COUNT, Site, SiteKind};

/// A call's relocation covers its last four bytes, on x86-64 and on AArch64.
const RELOCATION_TO_RETURN: u64 = 4;

/// Every probe, in the order of their addresses.
pub fn read_sites(executable: &Path, job: &BuildJob) -> Result<Vec<Site>, Box<dyn Error>> {
    let (probes, lines) = (list_probes(&std::fs::read(executable)?)?, Loader::new(executable)?);
    let find_own_location = |location: &Location| job.find_own_location(Path::new(location.file?), location.line?);
    let mut sites = Vec::with_capacity(probes.len());
    for (index, &(address, kind)) in probes.iter().enumerate() {
        let (mut frames, mut own_location, mut is_inlined) = (lines.find_frames(address - 1)?, None, false);
        while own_location.is_none()
            && let Some(frame) = frames.next()?
        {
            own_location = frame.location.and_then(|location| find_own_location(&location));
            is_inlined |= own_location.is_none();
        }
        let mut covered: Vec<u32> = own_location.iter().map(|own_location| own_location.line).collect();
        let next_block = probes[index + 1..].iter().find(|(_, kind)| *kind == SiteKind::Block);
        if let (SiteKind::Block, Some(own_location), Some(&(end, _))) = (kind, &own_location, next_block) {
            // The block ends where the next one's probe is called, or where its function does.
            let rows = lines.find_location_range(address, end - RELOCATION_TO_RETURN - 1)?;
            let in_function = rows.take_while(|&(start, ..)| lines.find_symbol(start) == lines.find_symbol(address));
            let frames = in_function.filter_map(|(.., location)| find_own_location(&location));
            covered.extend(frames.filter(|frame| frame.file == own_location.file).map(|frame| frame.line));
            covered.sort_unstable();
            covered.dedup();
        }
        sites.push(Site {
            kind,
            location: own_location,
            is_inlined,
            lines: covered,
            cell: (address >> 2) as usize % CELL_COUNT,
        });
    }
    Ok(sites)
}

/// The address that each call of a probe returns to.
fn list_probes(executable: &[u8]) -> Result<Vec<(u64, SiteKind)>, object::Error> {
    let file = object::File::parse(executable)?;
    let parse_probe = |(offset, relocation): (u64, object::Relocation)| {
        let RelocationTarget::Symbol(symbol) = relocation.target() else { return None };
        let kind = match file.symbol_by_index(symbol).ok()?.name().ok()?.strip_prefix("__sanitizer_cov_trace_")? {
            "pc" => SiteKind::Block,
            "switch" | "cmpf" | "cmpd" => return None,
            _ => SiteKind::Comparison,
        };
        Some((offset + RELOCATION_TO_RETURN, kind))
    };
    let code = file.section_by_name(".text");
    let mut probes: Vec<_> = code.iter().flat_map(|section| section.relocations()).filter_map(parse_probe).collect();
    probes.sort_unstable_by_key(|&(address, _)| address);
    Ok(probes)
}
