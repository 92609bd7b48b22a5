//! The coverage build of Java and Kotlin: the plain build's classes, with a probe at the start of each
//! basic block and before each comparison of integers. `KarelWorker.Coverage` receives the calls.
//!
//! Each probe is eight bytes, so the alignment of a `switch` is kept. Stack map frames are dropped
//! and not recomputed, so the worker runs without the verifier.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use karel_model::SourceLocation;
use walkdir::WalkDir;

use super::UNVERIFIED_OPTIONS;
use super::class_file::{BRIDGE, CONSTANT_COUNT_OFFSET, ClassFile, FINAL, Method, Reader};
use crate::coverage::{Site, SiteKind};
use crate::error::RunnerError;
use crate::os;
use crate::submission::SourceFile;
use crate::toolchain::{Build, BuildJob};

const NOP: u8 = 0x00;
const ICONST_0: u8 = 0x03;
const SIPUSH: u8 = 0x11;
const DUP: u8 = 0x59;
const DUP2: u8 = 0x5c;
const IINC: u8 = 0x84;
const TABLESWITCH: u8 = 0xaa;
const LOOKUPSWITCH: u8 = 0xab;
const INVOKESTATIC: u8 = 0xb8;
const WIDE: u8 = 0xc4;

/// The number of operands that a probe pushes, at most.
const PROBE_STACK_SIZE: usize = 3;

/// The number of constants that [`create_probe_constants`] returns, and where its two methods are among them.
const PROBE_CONSTANT_COUNT: usize = 10;
const BLOCK_METHOD_INDEX: usize = 5;
const COMPARE_METHOD_INDEX: usize = 9;

struct Instruction<'a> {
    offset: usize,
    bytes: &'a [u8],
    /// For each jump: the index and the size of its operand in `bytes`, and its target's offset.
    jumps: Vec<(usize, usize, usize)>,
}

/// Returns the coverage build for the `plain` one. A method that would become too large has no probes.
pub fn create_coverage_build(job: &BuildJob, plain: &Build) -> Result<Build, RunnerError> {
    let mut build = Build::new(plain.command.clone(), plain.access.clone());
    let Some(mut server) = plain.server.clone() else { return Ok(build) };
    let [.., classes_argument, _main_class] = &mut server.command.arguments[..] else {
        unreachable!("the worker has both")
    };
    let classes = PathBuf::from(std::mem::replace(classes_argument, job.output_directory.clone().into()));
    for entry in WalkDir::new(&classes).sort_by_file_name() {
        let entry = entry.map_err(std::io::Error::from)?;
        let (true, Ok(relative_path)) = (entry.file_type().is_file(), entry.path().strip_prefix(&classes)) else {
            continue;
        };
        let (bytes, path) = (fs::read(entry.path())?, job.output_directory.join(relative_path));
        let instrumented = ClassFile::parse(&bytes)
            .and_then(|class| instrument_class(&class, find_source_file(job, plain, &class)?, &mut build.sites));
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(&path, instrumented.unwrap_or(bytes))?;
    }
    server.command.arguments.splice(1..1, UNVERIFIED_OPTIONS.map(Into::into));
    server.command.arguments.push(os::COVERAGE_DESCRIPTOR.to_string().into());
    Ok(Build { server: Some(server), ..build })
}

fn find_source_file<'a>(job: &BuildJob<'a>, plain: &Build, class: &ClassFile) -> Option<&'a SourceFile> {
    let name = str::from_utf8(class.source_file_name?).ok()?;
    match plain.info.compiled_file_name.as_deref() == Some(name) {
        true => Some(job.source.main_file()),
        false => job.source.files.iter().find(|file| file.path.ends_with(name)),
    }
}

/// Returns `class` with probes, and adds those to `sites`. `file` is its source.
fn instrument_class(class: &ClassFile, file: &SourceFile, sites: &mut Vec<Site>) -> Option<Vec<u8>> {
    let mut output = class.bytes[..CONSTANT_COUNT_OFFSET].to_vec();
    output.extend(encode_u16(class.constants.len() + PROBE_CONSTANT_COUNT)?);
    output.extend(&class.bytes[CONSTANT_COUNT_OFFSET + 2..class.constants_end]);
    output.extend(create_probe_constants(class.constants.len())?);
    let mut copied_end = class.constants_end;
    for method in class.methods.iter().filter(|method| !is_generated(method)) {
        let (Some(range), site_count) = (&method.code_range, sites.len()) else { continue };
        let Some(code) = instrument_code(class, &class.bytes[range.clone()], file, sites) else {
            sites.truncate(site_count);
            continue;
        };
        output.extend(&class.bytes[copied_end..range.start - size_of::<u32>()]);
        output.extend((code.len() as u32).to_be_bytes());
        output.extend(code);
        copied_end = range.end;
    }
    output.extend(&class.bytes[copied_end..]);
    Some(output)
}

/// Whether the compiler wrote `method`, which would count as a line that is never reached.
fn is_generated(method: &Method) -> bool {
    /// The `Code` attribute of a constructor that only calls its superclass's, with one line number.
    const DEFAULT_CONSTRUCTOR_SIZE: usize = 29;
    match method.name {
        b"<init>" => method.code_range.as_ref().is_some_and(|range| range.len() == DEFAULT_CONSTRUCTOR_SIZE),
        b"values" | b"valueOf" => true,
        b"toString" | b"hashCode" | b"equals" => method.flags & (FINAL | BRIDGE) != 0,
        _ => method.flags & BRIDGE != 0,
    }
}

/// The constants that refer to the probes' methods, of which the first has `first_index`.
fn create_probe_constants(first_index: usize) -> Option<Vec<u8>> {
    let text = |text: &str| Some([&[1][..], &encode_u16(text.len())?, text.as_bytes()].concat());
    let reference = |tag: u8, indexes: &[usize]| {
        let indexes: Vec<[u8; 2]> =
            indexes.iter().map(|index| encode_u16(first_index + index)).collect::<Option<_>>()?;
        Some([&[tag], indexes.as_flattened()].concat())
    };
    let (class, method, name_and_type) = (7, 10, 12);
    let constants: [Vec<u8>; PROBE_CONSTANT_COUNT] = [
        text("KarelWorker$Coverage")?,
        reference(class, &[0])?,
        text("recordBlock")?,
        text("(I)V")?,
        reference(name_and_type, &[2, 3])?,
        reference(method, &[1, 4])?,
        text("recordComparison")?,
        text("(III)V")?,
        reference(name_and_type, &[6, 7])?,
        reference(method, &[1, 8])?,
    ];
    Some(constants.concat())
}

/// Returns the contents of a `Code` attribute with probes, or `None` if it has no lines or an offset would overflow.
fn instrument_code(class: &ClassFile, attribute: &[u8], file: &SourceFile, sites: &mut Vec<Site>) -> Option<Vec<u8>> {
    let mut reader = Reader { bytes: attribute, offset: 0 };
    let (max_stack, max_locals, code_size) =
        (reader.read_unsigned(2)?, reader.read_bytes(2)?, reader.read_unsigned(4)?);
    let instructions = decode_instructions(reader.read_bytes(code_size)?)?;
    let handlers = read_rows::<4>(&mut reader)?;
    let mut line_by_offset = BTreeMap::new();
    for range in reader.find_attributes(&class.constants, b"LineNumberTable")? {
        let rows = read_rows::<2>(&mut Reader { bytes: attribute, offset: range.start })?;
        line_by_offset.extend(rows.into_iter().map(|[offset, line]| (offset, line)));
    }
    line_by_offset.first_key_value()?;
    let block_starts = find_block_starts(&instructions, &handlers);

    // Kotlin numbers the lines of inlined library functions from past the end of the file.
    let line_count = file.decode_text().lines().count();
    let find_line =
        |offset| line_by_offset.range(..=offset).next_back().map(|(_, &line)| line).filter(|&line| line <= line_count);
    let mut add_site = |kind, offsets: &[usize]| {
        let mut lines: Vec<u32> =
            offsets.iter().filter_map(|&offset| find_line(offset)).map(|line| line as u32).collect();
        let location = lines.first().map(|&line| SourceLocation { file: file.path.display().to_string(), line });
        lines.sort_unstable();
        lines.dedup();
        let cell = i16::try_from(sites.len()).ok()?;
        sites.push(Site { kind, location, is_inlined: false, lines, cell: sites.len() });
        Some(cell.to_be_bytes())
    };
    let create_call = |cell: [u8; 2], method_index| {
        Some([&[SIPUSH][..], &cell, &[INVOKESTATIC], &encode_u16(class.constants.len() + method_index)?].concat())
    };
    // For each instruction's old offset: the new offset of its probes, and its own.
    let (mut code, mut new_offsets) = (Vec::new(), BTreeMap::new());
    for (index, instruction) in instructions.iter().enumerate() {
        let probe_offset = code.len();
        if block_starts.contains(&instruction.offset) {
            let rest = instructions[index + 1..].iter().map(|it| it.offset).take_while(|it| !block_starts.contains(it));
            let offsets: Vec<usize> = [instruction.offset].into_iter().chain(rest).collect();
            code.extend([NOP, NOP]);
            code.extend(create_call(add_site(SiteKind::Block, &offsets)?, BLOCK_METHOD_INDEX)?);
        }
        let operand_copy = match instruction.bytes[0] {
            // `ifeq` to `ifle`, and `if_icmpeq` to `if_icmple`.
            0x99..=0x9e => Some([DUP, ICONST_0]),
            0x9f..=0xa4 => Some([DUP2, NOP]),
            _ => None,
        };
        if let Some(operand_copy) = operand_copy {
            code.extend(operand_copy);
            code.extend(create_call(add_site(SiteKind::Comparison, &[instruction.offset])?, COMPARE_METHOD_INDEX)?);
        }
        new_offsets.insert(instruction.offset, (probe_offset, code.len()));
        code.extend(instruction.bytes);
    }
    new_offsets.insert(code_size, (code.len(), code.len()));
    let relocate = |offset: usize| encode_u16(new_offsets.get(&offset)?.0);
    for instruction in &instructions {
        let (_, own_offset) = new_offsets[&instruction.offset];
        for &(index, size, target) in &instruction.jumps {
            // Every distance fits in the shorter kind of operand, or the method is left alone.
            let distance = i16::try_from(new_offsets.get(&target)?.0.cast_signed() - own_offset.cast_signed()).ok()?;
            code[own_offset + index..][..size].copy_from_slice(&i32::from(distance).to_be_bytes()[4 - size..]);
        }
    }

    let mut output =
        [&encode_u16(max_stack + PROBE_STACK_SIZE)?, max_locals, &[0, 0], &encode_u16(code.len())?, &code].concat();
    output.extend(encode_u16(handlers.len())?);
    for [start, end, handler, exception_class] in handlers {
        output.extend(
            [relocate(start)?, relocate(end)?, relocate(handler)?, encode_u16(exception_class)?].as_flattened(),
        );
    }
    let name_index = class.constants.iter().position(|&constant| constant == b"LineNumberTable")?;
    let (attribute_count, table_size) = (1, 2 + 4 * line_by_offset.len());
    for number in [attribute_count, name_index, 0, table_size, line_by_offset.len()] {
        output.extend(encode_u16(number)?);
    }
    for (offset, line) in line_by_offset {
        output.extend([relocate(offset)?, encode_u16(line)?].as_flattened());
    }
    Some(output)
}

fn find_block_starts(instructions: &[Instruction], handlers: &[[usize; 4]]) -> BTreeSet<usize> {
    let mut starts = BTreeSet::from([0]);
    for Instruction { offset, bytes, jumps } in instructions {
        starts.extend(jumps.iter().map(|&(.., target)| target));
        // The handler of `finally` covers its own first instruction, so a probe that threw there would loop.
        if !jumps.is_empty() || handlers.iter().any(|[_, _, handler, _]| handler == offset) {
            starts.insert(offset + bytes.len());
        }
    }
    starts.retain(|start| handlers.iter().all(|[_, _, handler, _]| handler != start));
    starts
}

fn decode_instructions(code: &[u8]) -> Option<Vec<Instruction<'_>>> {
    let (mut reader, mut instructions) = (Reader { bytes: code, offset: 0 }, Vec::new());
    while let (offset, Some(&[opcode])) = (reader.offset, reader.read_bytes(1)) {
        let mut jumps = Vec::new();
        let mut read_jump = |reader: &mut Reader, size| {
            jumps.push((reader.offset - offset, size, offset.checked_add_signed(reader.read_signed(size)?)?));
            Some(())
        };
        match opcode {
            0x99..=0xa8 | 0xc6 | 0xc7 => read_jump(&mut reader, 2)?,
            0xc8 | 0xc9 => read_jump(&mut reader, 4)?,
            TABLESWITCH | LOOKUPSWITCH => {
                reader.offset = reader.offset.next_multiple_of(4);
                read_jump(&mut reader, 4)?;
                // A table has its lowest and its highest key. A lookup has a count, and a key before each jump.
                let first = reader.read_signed(4)?;
                let (count, key_size) =
                    if opcode == TABLESWITCH { (reader.read_signed(4)? - first + 1, 0) } else { (first, 4) };
                for _ in 0..count {
                    reader.read_bytes(key_size)?;
                    read_jump(&mut reader, 4)?;
                }
            }
            _ => _ = reader.read_bytes(get_operand_size(opcode, code.get(offset + 1)))?,
        }
        instructions.push(Instruction { offset, bytes: &code[offset..reader.offset], jumps });
    }
    Some(instructions)
}

/// The size of the operands of an `opcode` that does not jump.
fn get_operand_size(opcode: u8, next_byte: Option<&u8>) -> usize {
    match opcode {
        0x10 | 0x12 | 0x15..=0x19 | 0x36..=0x3a | 0xa9 | 0xbc => 1,
        SIPUSH | 0x13 | 0x14 | IINC | 0xb2..=INVOKESTATIC | 0xbb | 0xbd | 0xc0 | 0xc1 => 2,
        WIDE if next_byte == Some(&IINC) => 5,
        WIDE | 0xc5 => 3,
        0xb9 | 0xba => 4,
        _ => 0,
    }
}

/// Reads a count, and that many rows of `N` 16-bit numbers.
fn read_rows<const N: usize>(reader: &mut Reader) -> Option<Vec<[usize; N]>> {
    let count = reader.read_unsigned(2)?;
    let numbers: Vec<usize> = (0..N * count).map(|_| reader.read_unsigned(2)).collect::<Option<_>>()?;
    Some(numbers.as_chunks().0.to_vec())
}

fn encode_u16(number: usize) -> Option<[u8; 2]> {
    u16::try_from(number).ok().map(u16::to_be_bytes)
}
