//! What is read, what is refused and where, and what is valid.

use karel_language::{MAX_INPUT_BYTES, ReadError, SizeLimits, read, read_bytes, validate};

const CLEAN: &str = "2 3 2 2\n..#\n...\nR=lll\nG=ub(m)R\n1 1 e\nG\n2 3 w\nib(l)(mG)\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(to_bytes).collect()
}

fn place_and_cause(error: ReadError) -> String {
    format!("{}:{} {}", error.line, error.column, error.cause)
}

#[test]
fn files_as_people_save_them_read_as_the_clean_one_but_are_not_valid() {
    let edit = |old: &str, new: &str| CLEAN.replacen(old, new, 1).into_bytes();
    let forms = [
        (CLEAN.replace('\n', "\r\n").into_bytes(), "1:8 lines must end in LF alone"),
        (CLEAN.replace('\n', "\r").into_bytes(), "1:8 lines must end in LF alone"),
        (format!("\u{feff}{CLEAN}").into_bytes(), "1:1 a byte-order mark"),
        (utf16(CLEAN, u16::to_le_bytes), "1:1 a byte-order mark"),
        (utf16(CLEAN, u16::to_be_bytes), "1:1 a byte-order mark"),
        (CLEAN.trim_end().into(), "9:10 the last line must end in LF"),
        (format!("{CLEAN}\n").into_bytes(), "10:1 a blank line"),
        (edit("R=", "\n \t\nR="), "4:1 a blank line"),
        (edit("2 3 2", "2\t3  2"), "1:2 stray white space"),
        (edit("..#", "  . . #"), "2:1 stray white space"),
        (edit("R=lll", "R = l l l"), "4:2 stray white space"),
        (edit("ub(m)", "u\u{a0}b (m)"), "5:4 stray white space"),
        (edit("1 1 e", "1 1 E"), "6:5 the heading must be in lower case"),
        (edit("1 1 e", "1 01 e"), "6:3 numbers must have no sign"),
        (edit("1 1 e", "+1 1 e"), "6:1 numbers must have no sign"),
        (format!("Sample Input 1\n-----\n{CLEAN}").into_bytes(), "1:1 text above the header"),
        (format!("2019 World Finals\n{CLEAN}").into_bytes(), "1:2 "),
    ];
    for (bytes, complaint) in forms {
        assert_eq!(read(&bytes).unwrap().to_string(), CLEAN);
        let said = place_and_cause(validate(&bytes).unwrap_err());
        assert!(said.starts_with(complaint), "{said} for {:?}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(validate(CLEAN.as_bytes()).unwrap().to_string(), CLEAN);
}

#[test]
fn refusals_give_the_line_the_column_and_the_cause() {
    let damage = [
        ("2 3 2 2", "2 3 2", "1:6 expected the header `rows columns procedures runs`: 4 fields, separated by spaces"),
        ("2 3 2 2", "2,3,2,2", "1:8 expected the header"),
        ("2 3 2 2", "2 3 2 2 2", "1:9 expected the header"),
        ("2 3 2 2\n", "", "1:4 expected the header"),
        ("2 3 2 2", "0 3 2 2", "1:1 the number of rows must be a number from 1 to 16000"),
        ("2 3 2 2", "2 3 2 x", "1:7 the number of runs must be a number from 1 to 1000"),
        ("2 3 2 2", "2 3 27 2", "1:5 the number of procedures must be a number from 0 to 26"),
        ("2 3 2 2", "2 8001 2 2", "1:1 the board has 16002 cells, and the most is 16000"),
        ("2 3 2 2", "2 3 2 3", "10:1 the input ends before run 3 of 3"),
        ("2 3 2 2", "2 3 2 1", "8:1 text after the last run (the header announces 1)"),
        ("..#", "..", "2:3 this row's width is 2, and the header announces 3"),
        ("..#", "..##", "2:4 this row's width is 4"),
        ("...", ".o.", "3:2 expected '.' or '#' in row 2 of 2, found 'o'"),
        ("R=lll", "r=lll", "4:1 expected procedure 1 of 2, as `X=body`"),
        ("R=lll", "R:lll", "4:2 expected '=' after the name R"),
        ("R=lll", "R=", "4:3 expected a command (m, l, i, u or A to Z), found the end of the line"),
        ("R=lll", "G=lll", "5:1 G is defined twice"),
        ("R=lll", "R = l X", "4:7 X is called but never defined"),
        ("R=lll", "R = l é", "4:7 expected a command (m, l, i, u or A to Z), found 'é'"),
        ("ub(m)", "ux(m)", "5:4 expected a condition (b, n, e, s or w), found 'x'"),
        ("ub(m)", "ubm", "5:5 expected '(' after the condition, found 'm'"),
        ("ub(m)", "ub(m", "5:5 this '(' is never closed"),
        ("ub(m)", "m)", "5:4 this ')' closes nothing"),
        ("(l)(mG)", "(l)", "9:6 expected the second branch of 'i', which may be '()', found the end of the line"),
        ("(mG)", "(mH)", "9:8 H is called but never defined"),
        ("1 1 e", "3 1 e", "6:1 the row must be a number from 1 to 2"),
        ("1 1 e", "1 4 e", "6:3 the column must be a number from 1 to 3"),
        ("1 1 e", "1 3 e", "6:1 the run starts on a barrier"),
        ("1 1 e", "1 1 east", "6:5 the heading must be n, e, s or w"),
        ("ib(l)(mG)\n", "", "9:1 the input ends before the program of run 2"),
        (CLEAN, "", "1:1 the input ends before the header"),
        (CLEAN, "only words\n", "1:1 expected the header"),
        (CLEAN, "2\0 \x003\0", "1:2 a NUL character"),
    ];
    for (old, new, complaint) in damage {
        for ending in ["\n", "\r\n"] {
            let said = place_and_cause(read(CLEAN.replacen(old, new, 1).replace('\n', ending).as_bytes()).unwrap_err());
            assert!(said.starts_with(complaint), "{new:?} gives {said}");
        }
    }
}

#[test]
fn a_refusal_points_into_the_line_and_shows_no_control_character() {
    let error = read(CLEAN.replace("lll", "l\tl\x1b[2J").as_bytes()).unwrap_err().to_string();
    assert!(error.starts_with("line 4, column 6: expected a command"));
    assert!(error.ends_with("\n  | R=l l\u{fffd}[2J\n  |      ^"), "{error}");

    let long = format!("{}?{}", "l".repeat(200), "m".repeat(200));
    let error = read(CLEAN.replace("lll", &long).as_bytes()).unwrap_err().to_string();
    assert!(error.ends_with(&format!("\n  | {}?{}\n  | {}^", "l".repeat(50), "m".repeat(49), " ".repeat(50))));
}

fn sized(rows: usize, columns: usize, length: usize, runs: usize) -> Vec<u8> {
    let (row, run) = (".".repeat(columns) + "\n", format!("1 1 n\n{}\n", "m".repeat(length)));
    format!("{rows} {columns} 0 {runs}\n{}{}", row.repeat(rows), run.repeat(runs)).into_bytes()
}

#[test]
fn each_limit_is_exact() {
    assert!(validate(&sized(40, 40, 100, 10)).unwrap().is_valid());
    for beyond in [sized(41, 1, 1, 1), sized(1, 41, 1, 1), sized(1, 1, 101, 1), sized(1, 1, 1, 11)] {
        assert!(validate(&beyond).is_err());
        let case = read(&beyond).unwrap();
        assert!(!case.is_valid() && case.is_within(SizeLimits::READABLE));
    }
    assert!(read(&sized(1, 16_000, 1000, 1000)).is_ok() && read(&sized(16_000, 1, 1, 1)).is_ok());
    assert!(read(&sized(127, 126, 1, 1)).is_err() && read(&sized(1, 1, 1, 1001)).is_err());
    assert_eq!(
        place_and_cause(read(&sized(1, 1, 1001, 1)).unwrap_err()),
        "4:1001 a program has at most 1000 characters"
    );
}

#[test]
fn an_endless_source_is_cut_off_and_refused() {
    let bytes = read_bytes(std::io::repeat(b'\n')).unwrap();
    assert_eq!(bytes.len(), 8 * 1024 * 1024 + 1);
    assert!(read(&bytes).unwrap_err().cause.contains("larger than 8 MiB"));
    let padded = CLEAN.to_owned() + &" ".repeat(MAX_INPUT_BYTES - CLEAN.len());
    assert!(read(padded.as_bytes()).is_ok());
}
