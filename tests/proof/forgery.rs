//! Small edits to a certificate. Most make it wrong, and some leave it valid.

use karel_generator::Choices;

/// The words of each line.
type Lines = Vec<Vec<String>>;

/// Returns `certificate` after one edit, or sometimes two.
pub fn forge_certificate(choices: &mut dyn Choices, certificate: &str) -> Vec<u8> {
    if choices.choose_one_in(8) {
        return corrupt_byte(choices, certificate);
    }
    let mut lines: Lines = certificate.lines().map(|line| line.split(' ').map(String::from).collect()).collect();
    for _ in 0..=choices.choose_weighted(&[3, 1]) {
        edit_lines(choices, &mut lines);
    }
    lines.iter().flat_map(|words| (words.join(" ") + "\n").into_bytes()).collect()
}

/// Returns `text` with one byte replaced, added or removed.
pub fn corrupt_byte(choices: &mut dyn Choices, text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let index = choices.choose_below(bytes.len());
    let byte = choices.choose_item(b"01239ABZmliubnsew()=.#:- \t\n\r\x0b\x0c\0\xff");
    match choices.choose_below(3) {
        0 => bytes[index] = byte,
        1 => bytes.insert(index, byte),
        _ => _ = bytes.remove(index),
    }
    bytes
}

fn edit_lines(choices: &mut dyn Choices, lines: &mut Lines) {
    let (index, other_index) = (choices.choose_below(lines.len()), choices.choose_below(lines.len()));
    match choices.choose_below(9) {
        0 => _ = lines.remove(index),
        1 => lines.insert(index, lines[index].clone()),
        2 => lines.swap(index, index.saturating_sub(1)),
        3 => lines.swap(index, other_index),
        4 | 5 => {
            let word = choices.choose_below(lines[index].len());
            lines[index][word] = pick_similar_word(choices, &lines[index][word]);
        }
        6 => claim_inf(&mut lines[index..]),
        7 => claim_halting(lines),
        _ => insert_forged_line(choices, lines, index),
    }
}

/// Returns another heading, number or location of the same kind as `word`.
fn pick_similar_word(choices: &mut dyn Choices, word: &str) -> String {
    let pick_number = |choices: &mut dyn Choices| choices.choose_log_uniform(0..=12).to_string();
    match word.split_once(':') {
        Some((owner, _)) if choices.choose_one_in(2) => format!("{owner}:{}", pick_number(choices)),
        Some((_, character)) => format!("{}:{character}", choices.choose_item(&["A", "B", "1", "2", "11"])),
        None if word.parse::<u32>().is_ok() => pick_number(choices),
        None if word.len() == 1 && "nesw".contains(word) => choices.choose_item(&["n", "e", "s", "w"]).into(),
        None => choices.choose_item(&["A", "B", "Z", "1:1", "halt", "inf", "answer", "end"]).into(),
    }
}

/// Claims that nothing on `lines` halts.
fn claim_inf(lines: &mut [Vec<String>]) {
    for words in lines {
        if words[0] == "halt" {
            words[0] = "inf".into();
            words.truncate(5);
        } else if words[0] == "answer" {
            *words = vec!["answer".into(), "inf".into()];
        }
    }
}

/// Claims that every `inf` location halts at one pose, which lines in a cycle would confirm for each other.
fn claim_halting(lines: &mut Lines) {
    let Some(pose) = lines.iter().find(|words| words[0] == "inf").and_then(|words| words.get(2..)) else { return };
    let pose = pose.to_vec();
    for words in lines {
        if words[0] == "inf" {
            words[0] = "halt".into();
            words.extend_from_slice(&pose);
        } else if words == &["answer", "inf"] {
            words.splice(1.., pose.clone());
        }
    }
}

/// Follows a `halt` or `inf` line with one about its cell, for another heading and perhaps another
/// location. No answer depends on it, so only its own rules can reject it.
fn insert_forged_line(choices: &mut dyn Choices, lines: &mut Lines, index: usize) {
    let [keyword, location, row, column, heading, ..] = &lines[index][..] else { return };
    let location = if choices.choose_one_in(3) { pick_similar_word(choices, location) } else { location.clone() };
    let pose = [row.clone(), column.clone(), pick_similar_word(choices, heading)];
    let poses = if keyword == "halt" { 2 } else { 1 };
    let line = [keyword.clone(), location].into_iter().chain(pose.into_iter().cycle().take(3 * poses)).collect();
    lines.insert(index + 1, line);
}
