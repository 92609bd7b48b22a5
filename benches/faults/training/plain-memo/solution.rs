//! Interprets the text with an explicit stack, and memoizes procedures and loops by pose.

use std::collections::HashMap;
use std::io::{read_to_string, stdin};

const HEADINGS: &[u8] = b"nwse";
const DELTAS: [(i8, i8); 4] = [(-1, 0), (0, -1), (1, 0), (0, 1)];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Pose {
    row: i8,
    column: i8,
    heading: u8,
}

/// Positions are offsets into the input.
enum Task {
    Run(usize),
    Repeat(usize),
    Record(usize, Pose),
}

struct World<'a> {
    text: &'a [u8],
    grid: Vec<&'a [u8]>,
    /// For each opening bracket, the position after its partner.
    after: Vec<usize>,
    bodies: [usize; 26],
    /// `None` while under way, and for good if the run is abandoned.
    memo: HashMap<(usize, Pose), Option<Pose>>,
}

impl World<'_> {
    fn ahead(&self, pose: Pose) -> Option<Pose> {
        let (down, right) = DELTAS[usize::from(pose.heading)];
        let mut next = pose;
        next.row += down;
        next.column += right;
        let row = self.grid.get(usize::try_from(next.row - 1).ok()?)?;
        let cell = row.get(usize::try_from(next.column - 1).ok()?)?;
        (*cell == b'.').then_some(next)
    }

    fn holds(&self, condition: u8, pose: Pose) -> bool {
        match condition {
            b'b' => self.ahead(pose).is_none(),
            _ => HEADINGS[usize::from(pose.heading)] == condition,
        }
    }

    fn run(&mut self, start: usize, mut pose: Pose) -> Option<Pose> {
        let mut tasks = vec![Task::Run(start)];
        while let Some(task) = tasks.pop() {
            let at = match task {
                Task::Run(at) => at,
                Task::Repeat(at) if self.holds(self.text[at + 1], pose) => continue,
                Task::Repeat(at) => {
                    let body = at + 3;
                    match self.memo.get(&(body, pose)) {
                        Some(&known) => pose = known?,
                        None => {
                            self.memo.insert((body, pose), None);
                            tasks.extend([Task::Record(body, pose), task, Task::Run(body)]);
                        }
                    }
                    continue;
                }
                Task::Record(body, from) => {
                    self.memo.insert((body, from), Some(pose));
                    continue;
                }
            };
            match self.text[at] {
                b'm' => {
                    pose = self.ahead(pose).unwrap_or(pose);
                    tasks.push(Task::Run(at + 1));
                }
                b'l' => {
                    pose.heading = (pose.heading + 1) % 4;
                    tasks.push(Task::Run(at + 1));
                }
                b'i' => {
                    let second = self.after[at + 2];
                    let holds = self.holds(self.text[at + 1], pose);
                    tasks.push(Task::Run(self.after[second]));
                    tasks.push(Task::Run(if holds { at + 3 } else { second + 1 }));
                }
                b'u' => tasks.extend([Task::Run(self.after[at + 2]), Task::Repeat(at)]),
                name @ b'A'..=b'Z' => {
                    tasks.push(Task::Run(at + 1));
                    let body = self.bodies[usize::from(name - b'A')];
                    match self.memo.get(&(body, pose)) {
                        Some(&known) => pose = known?,
                        None => {
                            self.memo.insert((body, pose), None);
                            tasks.extend([Task::Record(body, pose), Task::Run(body)]);
                        }
                    }
                }
                _ => {}
            }
        }
        Some(pose)
    }
}

fn main() {
    let input = read_to_string(stdin()).unwrap() + "\n";
    let text = input.as_bytes();
    let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    let mut words = input.split_whitespace();
    let mut word = || words.next().unwrap();
    let [rows, _, procedures, runs]: [usize; 4] = [(); 4].map(|()| word().parse().unwrap());
    let mut world = World {
        text,
        grid: (0..rows).map(|_| word().as_bytes()).collect(),
        after: vec![0; text.len()],
        bodies: [0; 26],
        memo: HashMap::new(),
    };
    let mut open = Vec::new();
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'(' => open.push(at),
            b')' => world.after[open.pop().unwrap()] = at + 1,
            _ => {}
        }
    }
    for _ in 0..procedures {
        let at = offset(word());
        world.bodies[usize::from(text[at] - b'A')] = at + 2;
    }
    for _ in 0..runs {
        let start = Pose {
            row: word().parse().unwrap(),
            column: word().parse().unwrap(),
            heading: "nwse".find(word()).unwrap() as u8,
        };
        match world.run(offset(word()), start) {
            Some(end) => {
                let heading = char::from(HEADINGS[usize::from(end.heading)]);
                println!("{} {} {heading}", end.row, end.column);
            }
            None => println!("inf"),
        }
    }
}
