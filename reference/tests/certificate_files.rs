//! Certificates as files: sections, encodings, spacing, and input that is not a certificate at all.

mod common;

use std::io::{self, Read};

use common::build_case;
use karel_language::print_answers;
use karel_reference::{Rejection, check};

const PROOF: &str = "karel-certificate 1\nhalt A 1 1 n 1 1 w\ninf B 1 1 n\nanswer 1 1 w\nanswer inf\nend\n";
const PROVED: &str = "1 1 w\ninf\n";

fn check_certificate(certificate: impl Read) -> Result<String, Rejection> {
    let case = build_case(&["."], &["A=l", "B=B"], &[("1 1 n", "A"), ("1 1 n", "B")]);
    check(&case, certificate).map(|answers| print_answers(&answers))
}

fn format_rejection(certificate: impl Read) -> String {
    let rejection = check_certificate(certificate).unwrap_err();
    assert!(!rejection.is_inconclusive());
    rejection.to_string()
}

#[test]
fn spacing_and_line_endings_do_not_matter() {
    for text in [
        PROOF.to_owned(),
        PROOF.trim_end().to_owned(),
        PROOF.replace('\n', "\r\n"),
        PROOF.replace('\n', "\r"),
        PROOF.replace('\n', "\r\r\n"),
        PROOF.replace(' ', " \t "),
        format!("\n \n{}", PROOF.replace('\n', " \n\t\r\n\n  ")),
    ] {
        assert_eq!(check_certificate(text.as_bytes()).unwrap(), PROVED, "{text:?}");
    }
}

#[test]
fn every_line_ending_counts_as_one_however_the_file_is_cut_into_reads() {
    struct ByteByByte<'a>(&'a [u8]);
    impl Read for ByteByByte<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }
    for ending in ["\n", "\r\n", "\r"] {
        let text = PROOF.replace("end", "\nfin").replace('\n', ending);
        assert_eq!(format_rejection(text.as_bytes()), "line 7: expected `end`");
        assert_eq!(format_rejection(ByteByByte(text.as_bytes())), "line 7: expected `end`");
        for shift in 0..=101 {
            let padding = " ".repeat(shift) + &(" ".repeat(99) + ending).repeat(1000);
            assert_eq!(format_rejection((padding + &text).as_bytes()), "line 1007: expected `end`");
        }
    }
}

#[test]
fn a_byte_order_mark_names_the_encoding() {
    // Padded, so that the text fills the buffers several times.
    let text = format!("\u{feff}{}", PROOF.replace('\n', &format!("{}\r\n", " ".repeat(700))));
    assert_eq!(check_certificate(text.as_bytes()).unwrap(), PROVED);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = text.encode_utf16().flat_map(order).collect();
        assert_eq!(check_certificate(&bytes[..]).unwrap(), PROVED);
    }
}

#[test]
fn sections_are_complete_and_in_order() {
    let version = "line 1: unknown certificate version: this checker reads version 1";
    for (from, to, expected) in [
        (PROOF, "", "line 1: expected `karel-certificate 1`, found the end of the file"),
        ("karel-certificate 1\n", "", "line 1: expected `karel-certificate 1`"),
        ("certificate 1", "certificate 2", version),
        ("certificate 1", "certificate", version),
        ("answer 1 1 w", "halt A 1 1 w 1 1 s", "line 4: expected the `answer` of run 1"),
        ("answer inf", "inf B 1 1 w", "line 5: expected the `answer` of run 2"),
        ("answer inf\n", "", "line 5: expected the `answer` of run 2"),
        ("answer inf\nend\n", "", "line 5: expected the `answer` of run 2, found the end of the file"),
        ("end", "answer inf\nend", "line 6: expected `end`"),
        ("end\n", "", "line 6: expected `end`, found the end of the file"),
        ("end\n", "end\n\nend\n", "line 8: expected nothing after `end`"),
    ] {
        assert_eq!(format_rejection(PROOF.replace(from, to).as_bytes()), expected);
    }
}

#[test]
fn no_line_has_extra_words() {
    for (index, line) in PROOF.lines().enumerate() {
        let text = PROOF.replace(line, &format!("{line} 1"));
        assert_eq!(format_rejection(text.as_bytes()), format!("line {}: extra text at the end of the line", index + 1));
    }
}

#[test]
fn a_certificate_cut_anywhere_is_rejected() {
    for length in 0..PROOF.trim_end().len() {
        format_rejection(&PROOF.as_bytes()[..length]);
    }
}

#[test]
fn no_changed_byte_gives_a_wrong_answer_or_is_echoed() {
    for at in 0..PROOF.len() {
        for byte in 0..=u8::MAX {
            let mut bytes = PROOF.as_bytes().to_vec();
            bytes[at] = byte;
            match check_certificate(&bytes[..]) {
                Ok(answers) => assert_eq!(answers, PROVED),
                Err(rejection) => {
                    assert!(!rejection.is_inconclusive() && !rejection.to_string().contains(char::is_control))
                }
            }
        }
    }
}

#[test]
fn endless_and_binary_input_is_rejected() {
    assert_eq!(format_rejection(io::repeat(0)), "line 1: the line is longer than 1000 bytes");
    assert_eq!(format_rejection(io::repeat(b'\n')), "line 1001: more than 1000 blank lines in a row");
    assert_eq!(
        format_rejection(PROOF.as_bytes().chain(io::repeat(b' '))),
        "line 7: the line is longer than 1000 bytes"
    );
    assert_eq!(format_rejection(&b"karel-certificate 1\n\x80\n"[..]), "line 2: this is not text");
}

#[test]
fn the_limits_are_exact() {
    let with_last_line_of = |bytes: usize| PROOF.replace("end\n", &format!("{:>bytes$}", "end\n"));
    assert_eq!(check_certificate(with_last_line_of(1000).as_bytes()).unwrap(), PROVED);
    assert_eq!(format_rejection(with_last_line_of(1001).as_bytes()), "line 6: the line is longer than 1000 bytes");
    assert_eq!(check_certificate(("\n".repeat(1000) + PROOF).as_bytes()).unwrap(), PROVED);
    assert_eq!(check_certificate(("\n".repeat(1001) + PROOF).as_bytes()).unwrap_err().line, 1001);
}

#[test]
fn a_failed_read_is_inconclusive() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the disk is gone"))
        }
    }
    let rejection = check_certificate(Broken).unwrap_err();
    assert!(rejection.is_inconclusive());
    assert_eq!(rejection.to_string(), "line 1: cannot read the certificate: the disk is gone");
    assert!(check_certificate(PROOF.as_bytes().chain(Broken)).unwrap_err().is_inconclusive());
}
