use std::collections::HashMap;
use std::io::read_to_string;

#[derive(Clone, PartialEq)]
enum Term {
    Move,
    Turn(u8),
    Call(u8),
    Branch(u8, Vec<Term>, Vec<Term>),
    Until(u8, Vec<Term>),
}
use Term::*;

type Pose = (u8, u8, u8);
const HEADINGS: &[u8] = b"nwse";

fn append_term(output: &mut Vec<Term>, term: Term) {
    match (output.last(), term) {
        (_, Turn(0)) => {}
        (Some(&Turn(previous)), Turn(count)) => {
            output.pop();
            append_term(output, Turn((previous + count) % 4));
        }
        (Some(Until(b'b', _)), Move) => {}
        (Some(&Until(known, _)), Until(condition, _)) if known == condition => {}
        (Some(&Until(known, _)), Branch(condition, first, _)) if known == condition => {
            first.into_iter().for_each(|term| append_term(output, term));
        }
        (Some(&Until(known, _)), Branch(condition, _, second))
            if known != condition
                && known != b'b'
                && condition != b'b' =>
        {
            second.into_iter().for_each(|term| append_term(output, term));
        }
        (_, Branch(condition, mut first, mut second)) => {
            let mut suffix = Vec::new();
            while !first.is_empty() && first.last() == second.last() {
                suffix.extend(first.pop());
                second.pop();
            }
            suffix.reverse();
            while first.first() == Some(&Move)
                && condition != b'b'
                && second.first() == Some(&Move)
            {
                second.remove(0);
                append_term(output, first.remove(0));
            }
            if !first.is_empty() || !second.is_empty() {
                output.push(Branch(condition, first, second));
            }
            suffix.into_iter().for_each(|term| append_term(output, term));
        }
        (_, Until(condition, body)) => {
            let body = match &body[..] {
                [Branch(inner, _, second)] if *inner == condition => second.clone(),
                [Turn(3)] if condition != b'b' => vec![Turn(1)],
                _ => body,
            };
            output.push(Until(condition, body));
        }
        (_, term) => output.push(term),
    }
}

fn parse_terms(bytes: &mut std::str::Bytes) -> Vec<Term> {
    let mut output = Vec::new();
    while let Some(byte) = bytes.next() {
        let term = match byte {
            b')' => break,
            b'(' => continue,
            b'm' => Move,
            b'l' => Turn(1),
            b'i' => Branch(bytes.next().unwrap(), parse_terms(bytes), parse_terms(bytes)),
            b'u' => Until(bytes.next().unwrap(), parse_terms(bytes)),
            name => Call(name - b'A'),
        };
        append_term(&mut output, term);
    }
    output
}

struct Machine<'a> {
    board: Vec<&'a [u8]>,
    procedures: &'a [Vec<Term>],
    calls: HashMap<(u8, Pose), Option<Pose>>,
    loops: HashMap<*const Term, Vec<Option<Option<Pose>>>>,
}

impl Machine<'_> {
    fn step_forward(&self, (row, column, heading): Pose) -> Option<Pose> {
        let row = row.wrapping_add_signed([-1, 0, 1, 0][heading as usize]);
        let column = column.wrapping_add_signed([0, -1, 0, 1][heading as usize]);
        let cell = *self.board.get(row as usize)?.get(column as usize)?;
        (cell == b'.').then_some((row, column, heading))
    }

    fn test_condition(&self, condition: u8, pose: Pose) -> bool {
        if condition == b'b' {
            return self.step_forward(pose).is_none();
        }
        HEADINGS[pose.2 as usize] == condition
    }

    fn get_loop_slot(&mut self, term: &Term, pose: Pose) -> &mut Option<Option<Pose>> {
        let index = (pose.0 as usize * 40 + pose.1 as usize) * 4 + pose.2 as usize;
        &mut self.loops.entry(term).or_insert_with(|| vec![None; 6400])[index]
    }

    fn run_terms(&mut self, terms: &[Term], mut pose: Pose) -> Option<Pose> {
        for term in terms {
            match term {
                Move => pose = self.step_forward(pose).unwrap_or(pose),
                Turn(count) => pose.2 = (pose.2 + count) % 4,
                Branch(condition, first, second) => {
                    let branch = if self.test_condition(*condition, pose) { first } else { second };
                    pose = self.run_terms(branch, pose)?;
                }
                Call(name) => {
                    let key = (*name, pose);
                    if let Some(&result) = self.calls.get(&key) {
                        pose = result?;
                        continue;
                    }
                    self.calls.insert(key, None);
                    pose = self.run_terms(&self.procedures[*name as usize], pose)?;
                    self.calls.insert(key, Some(pose));
                }
                Until(condition, body) => {
                    let mut path = Vec::new();
                    while !self.test_condition(*condition, pose) {
                        if let Some(result) = *self.get_loop_slot(term, pose) {
                            pose = result?;
                            break;
                        }
                        *self.get_loop_slot(term, pose) = Some(None);
                        path.push(pose);
                        pose = self.run_terms(body, pose)?;
                    }
                    for visited in path {
                        *self.get_loop_slot(term, visited) = Some(Some(pose));
                    }
                }
            }
        }
        Some(pose)
    }
}

fn solve_input() {
    let input = read_to_string(std::io::stdin()).unwrap();
    let mut lines = input.lines();
    let header: Vec<usize> = lines.next().unwrap().split(' ').map(|field| field.parse().unwrap()).collect();
    let board = lines.by_ref().take(header[0]).map(str::as_bytes).collect();
    let mut procedures = vec![Vec::new(); 26];
    for line in lines.by_ref().take(header[2]) {
        procedures[(line.as_bytes()[0] - b'A') as usize] = parse_terms(&mut line[2..].bytes());
    }
    let mut machine = Machine { board, procedures: &procedures, calls: HashMap::new(), loops: HashMap::new() };
    let mut programs = Vec::new();
    for _ in 0..header[3] {
        let fields: Vec<&str> = lines.next().unwrap().split(' ').collect();
        let heading = HEADINGS.iter().position(|byte| fields[2].as_bytes() == [*byte]).unwrap();
        let start = (fields[0].parse::<u8>().unwrap() - 1, fields[1].parse::<u8>().unwrap() - 1, heading as u8);
        let program = parse_terms(&mut lines.next().unwrap().bytes());
        match machine.run_terms(&program, start) {
            Some((row, column, heading)) => println!("{} {} {}", row + 1, column + 1, HEADINGS[heading as usize] as char),
            None => println!("inf"),
        }
        programs.push(program);
    }
}

fn main() {
    std::thread::Builder::new().stack_size(1500 << 20).spawn(solve_input).unwrap().join().unwrap();
}
