use std::collections::HashMap;
use std::io::Read;

const HEADINGS: &[u8] = b"nwse";
const UNKNOWN: u16 = u16::MAX;
const ACTIVE: u16 = u16::MAX - 1;

enum Command {
    Move,
    Turn,
    Call(usize),
    If(u8, Vec<Command>, Vec<Command>),
    Until(u8, Vec<Command>),
}

fn parse_block(text: &[u8], index: &mut usize) -> Vec<Command> {
    let mut block = Vec::new();
    while *index < text.len() && text[*index] != b')' {
        let kind = text[*index];
        *index += 1;
        block.push(match kind {
            b'm' => Command::Move,
            b'l' => Command::Turn,
            b'i' | b'u' => {
                let condition = text[*index];
                *index += 2;
                let first = parse_block(text, index);
                if kind == b'u' {
                    Command::Until(condition, first)
                } else {
                    *index += 1;
                    Command::If(condition, first, parse_block(text, index))
                }
            }
            _ => Command::Call((kind - b'A') as usize),
        });
    }
    *index += 1;
    block
}

/// Returns the net number of left turns if `block` is a rotation that is independent of the pose.
fn summarize_turns(block: &[Command], turns: &[Option<usize>]) -> Option<usize> {
    let mut total = 0;
    for command in block {
        total += match command {
            Command::Turn => 1,
            Command::Call(callee) => turns[*callee]?,
            Command::If(_, first, second) => {
                let count = summarize_turns(first, turns)?;
                if summarize_turns(second, turns)? != count {
                    return None;
                }
                count
            }
            _ => return None,
        };
    }
    Some(total % 4)
}

fn may_return(block: &[Command], returns: &[bool]) -> bool {
    block.iter().all(|command| match command {
        Command::Call(callee) => returns[*callee],
        Command::If(_, first, second) => may_return(first, returns) || may_return(second, returns),
        Command::Until(_, _) => true,
        Command::Move | Command::Turn => true,
    })
}

struct Machine<'a> {
    bodies: &'a [Vec<Command>],
    free: Vec<bool>,
    width: usize,
    turns: Vec<Option<usize>>,
    returns: Vec<bool>,
    memo: Vec<Vec<u16>>,
    loop_exits: HashMap<(*const Command, u8, usize), usize>,
}

fn turn_left(pose: usize, count: usize) -> usize {
    pose / 4 * 4 + (pose + count) % 4
}

impl Machine<'_> {
    fn move_forward(&self, pose: usize) -> usize {
        let cell = pose / 4;
        let target = [cell - self.width, cell - 1, cell + self.width, cell + 1][pose % 4];
        if self.free[target] {
            target * 4 + pose % 4
        } else {
            pose
        }
    }

    fn test_condition(&self, condition: u8, pose: usize) -> bool {
        match condition {
            b'b' => self.move_forward(pose) == pose,
            _ => HEADINGS[pose % 4] == condition,
        }
    }

    fn call_procedure(&mut self, callee: usize, pose: usize) -> Option<usize> {
        if !self.returns[callee] {
            return None;
        }
        if let Some(count) = self.turns[callee] {
            return Some(turn_left(pose, count));
        }
        if self.memo[callee][pose] == UNKNOWN {
            self.memo[callee][pose] = ACTIVE;
            let bodies = self.bodies;
            self.memo[callee][pose] = self.run_block(&bodies[callee], pose)? as u16;
        }
        let result = self.memo[callee][pose];
        (result != ACTIVE).then_some(result as usize)
    }

    fn run_loop(&mut self, condition: u8, body: &[Command], mut pose: usize) -> Option<usize> {
        let mut path = Vec::new();
        let mut limit = self.free.len() * 4;
        if summarize_turns(body, &self.turns).is_some() {
            limit = 3;
        }
        loop {
            let key = (body.as_ptr(), condition, pose);
            if let Some(&exit) = self.loop_exits.get(&key) {
                pose = exit;
                break;
            }
            path.push(key);
            if self.test_condition(condition, pose) {
                break;
            }
            if limit == 0 {
                return None;
            }
            limit -= 1;
            pose = self.run_block(body, pose)?;
        }
        for key in path {
            self.loop_exits.insert(key, pose);
        }
        Some(pose)
    }

    fn run_block(&mut self, block: &[Command], mut pose: usize) -> Option<usize> {
        for command in block {
            pose = match command {
                Command::Move => self.move_forward(pose),
                Command::Turn => turn_left(pose, 1),
                Command::Call(callee) => self.call_procedure(*callee, pose)?,
                Command::Until(condition, body) => self.run_loop(*condition, body, pose)?,
                Command::If(condition, first, second) => {
                    let holds = self.test_condition(*condition, pose);
                    self.run_block(if holds { first } else { second }, pose)?
                }
            };
        }
        Some(pose)
    }
}

fn solve_input() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let mut read_token = || tokens.next().unwrap();
    let header: Vec<usize> = (0..4).map(|_| read_token().parse().unwrap()).collect();
    let width = header[1] + 2;
    let mut free = vec![false; (header[0] + 2) * width];
    for row in 1..=header[0] {
        for (column, symbol) in read_token().bytes().enumerate() {
            free[row * width + column + 1] = symbol == b'.';
        }
    }
    let mut bodies: Vec<Vec<Command>> = (0..26).map(|_| Vec::new()).collect();
    for _ in 0..header[2] {
        let text = read_token().as_bytes();
        bodies[(text[0] - b'A') as usize] = parse_block(text, &mut 2);
    }
    let mut turns = vec![None; 26];
    let mut returns = vec![false; 26];
    for _ in 0..26 {
        for (procedure, body) in bodies.iter().enumerate() {
            turns[procedure] = summarize_turns(body, &turns);
            returns[procedure] = may_return(body, &returns);
        }
    }
    let memo = vec![vec![UNKNOWN; free.len() * 4]; 26];
    let mut machine = Machine { bodies: &bodies, free, width, turns, returns, memo, loop_exits: HashMap::new() };
    for _ in 0..header[3] {
        let row: usize = read_token().parse().unwrap();
        let column: usize = read_token().parse().unwrap();
        let heading = "nwse".find(read_token()).unwrap();
        let program = parse_block(read_token().as_bytes(), &mut 0);
        machine.loop_exits.clear();
        match machine.run_block(&program, (row * width + column) * 4 + heading) {
            Some(pose) => println!("{} {} {}", pose / 4 / width, pose / 4 % width, HEADINGS[pose % 4] as char),
            None => println!("inf"),
        }
    }
}

fn main() {
    let builder = std::thread::Builder::new();
    let builder = builder.stack_size(1 << 30);
    builder.spawn(solve_input).unwrap().join().unwrap();
}
