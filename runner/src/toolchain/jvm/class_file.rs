//! Reading a JVM class file, as chapter 4 of the JVM specification defines it. Each function returns
//! `None` if the file is malformed.

use std::ops::Range;

pub const PRIVATE: usize = 0x2;
pub const STATIC: usize = 0x8;
pub const FINAL: usize = 0x10;
pub const BRIDGE: usize = 0x40;

/// The offset of the number of constants, which the constants follow.
pub const CONSTANT_COUNT_OFFSET: usize = 8;

/// The size of each kind of constant other than text.
const SIZE_BY_TAG: [usize; 21] = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

pub struct ClassFile<'a> {
    pub bytes: &'a [u8],
    /// The contents of each constant, by its index.
    pub constants: Vec<&'a [u8]>,
    /// The offset just after the last constant.
    pub constants_end: usize,
    pub methods: Vec<Method<'a>>,
    /// The last component of the path that it was compiled from.
    pub source_file_name: Option<&'a [u8]>,
}

pub struct Method<'a> {
    pub flags: usize,
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
    /// The offsets of the contents of its `Code` attribute, which its length precedes.
    pub code_range: Option<Range<usize>>,
}

/// A position in big-endian data.
pub struct Reader<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
}

impl<'a> Reader<'a> {
    pub fn read_bytes(&mut self, size: usize) -> Option<&'a [u8]> {
        let bytes = self.bytes.get(self.offset..)?.get(..size)?;
        self.offset += size;
        Some(bytes)
    }

    pub fn read_unsigned(&mut self, size: usize) -> Option<usize> {
        Some(self.read_bytes(size)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    pub fn read_signed(&mut self, size: usize) -> Option<isize> {
        let unused_bits = isize::BITS as usize - 8 * size;
        Some((self.read_unsigned(size)? << unused_bits).cast_signed() >> unused_bits)
    }

    /// Reads a list of attributes, and returns the offsets of the contents of each that is called `name`.
    pub fn find_attributes(&mut self, constants: &[&[u8]], name: &[u8]) -> Option<Vec<Range<usize>>> {
        let mut ranges = Vec::new();
        for _ in 0..self.read_unsigned(2)? {
            let (own_name, size) = (*constants.get(self.read_unsigned(2)?)?, self.read_unsigned(4)?);
            self.read_bytes(size)?;
            ranges.extend((own_name == name).then_some(self.offset - size..self.offset));
        }
        Some(ranges)
    }

    /// Reads a list of fields or of methods, which have the same layout.
    fn read_members(&mut self, constants: &[&'a [u8]]) -> Option<Vec<Method<'a>>> {
        let count = self.read_unsigned(2)?;
        let read_member = |_| {
            let flags = self.read_unsigned(2)?;
            let (name, descriptor) = (*constants.get(self.read_unsigned(2)?)?, *constants.get(self.read_unsigned(2)?)?);
            Some(Method { flags, name, descriptor, code_range: self.find_attributes(constants, b"Code")?.pop() })
        };
        (0..count).map(read_member).collect()
    }
}

impl<'a> ClassFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        bytes.strip_prefix(b"\xca\xfe\xba\xbe")?;
        let mut reader = Reader { bytes, offset: CONSTANT_COUNT_OFFSET };
        let (constant_count, mut constants) = (reader.read_unsigned(2)?, vec![&[][..]]);
        while constants.len() < constant_count {
            let tag = reader.read_unsigned(1)?;
            let size = if tag == 1 { reader.read_unsigned(2)? } else { *SIZE_BY_TAG.get(tag)? };
            // A `long` or a `double` takes two indexes.
            constants.extend(std::iter::repeat_n(reader.read_bytes(size)?, if matches!(tag, 5 | 6) { 2 } else { 1 }));
        }
        let constants_end = reader.offset;
        let _flags_and_classes = reader.read_bytes(6)?;
        let interface_count = reader.read_unsigned(2)?;
        reader.read_bytes(2 * interface_count)?;
        let (_fields, methods) = (reader.read_members(&constants)?, reader.read_members(&constants)?);
        let source_file = reader.find_attributes(&constants, b"SourceFile")?.pop();
        let name_index = source_file.and_then(|range| Reader { bytes, offset: range.start }.read_unsigned(2));
        let source_file_name = name_index.and_then(|index| constants.get(index).copied());
        Some(Self { bytes, constants, constants_end, methods, source_file_name })
    }
}
