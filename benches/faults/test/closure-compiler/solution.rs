use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

type Action = Rc<dyn Fn(&World, usize) -> Option<usize>>;

const HEADINGS: &[u8] = b"nwse";
const UNKNOWN: u16 = u16::MAX;
const ACTIVE: u16 = u16::MAX - 1;

struct World {
    forward: Vec<usize>,
    procedures: Vec<OnceCell<Action>>,
}

impl World {
    fn test_condition(&self, condition: u8, pose: usize) -> bool {
        match condition {
            b'b' => self.forward[pose] == pose,
            _ => HEADINGS[pose % 4] == condition,
        }
    }
}

fn memoize_action(action: Action) -> Action {
    let memo = vec![Cell::new(UNKNOWN); 6400];
    Rc::new(move |world, pose| match memo[pose].get() {
        ACTIVE => None,
        UNKNOWN => {
            memo[pose].set(ACTIVE);
            let result = action(world, pose)?;
            memo[pose].set(result as u16);
            Some(result)
        }
        result => Some(result as usize),
    })
}

fn build_loop(condition: u8, body: Action) -> Action {
    let memo = vec![Cell::new(UNKNOWN); 6400];
    Rc::new(move |world, mut pose| {
        let mut path = Vec::new();
        while !world.test_condition(condition, pose) {
            match memo[pose].get() {
                ACTIVE => return None,
                UNKNOWN => {
                    memo[pose].set(ACTIVE);
                    path.push(pose);
                    pose = body(world, pose)?;
                }
                result => pose = result as usize,
            }
        }
        for visited in path {
            memo[visited].set(pose as u16);
        }
        Some(pose)
    })
}

fn find_closing(text: &[u8], opening: usize) -> usize {
    let mut depth = 0;
    let length = text[opening..].iter().position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    opening + length.unwrap()
}

fn hash_text(text: &[u8]) -> u128 {
    let mut hash = 0u128;
    for &byte in text {
        hash = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        hash = hash.wrapping_add(u128::from(byte));
    }
    hash
}

#[derive(Default)]
struct Compiler {
    cache: HashMap<u128, Vec<(Vec<u8>, Action)>>,
}

impl Compiler {
    fn compile_block(&mut self, text: &[u8]) -> Action {
        let hash = hash_text(text);
        for (source, action) in self.cache.entry(hash).or_default() {
            if source == text {
                return action.clone();
            }
        }
        let mut actions: Vec<Action> = Vec::new();
        let mut index = 0;
        while index < text.len() {
            let (action, end) = self.compile_command(text, index);
            actions.push(action);
            index = end;
        }
        let action: Action = match actions.len() {
            1 => actions.remove(0),
            _ => Rc::new(move |world, pose| actions.iter().try_fold(pose, |pose, action| action(world, pose))),
        };
        self.cache.entry(hash).or_default().push((text.to_vec(), action.clone()));
        action
    }

    fn compile_command(&mut self, text: &[u8], index: usize) -> (Action, usize) {
        match text[index] {
            b'm' => (Rc::new(|world, pose| Some(world.forward[pose])), index + 1),
            b'l' => {
                let count = text[index..].iter().take_while(|&&byte| byte == b'l').count();
                (Rc::new(move |_, pose| Some(pose / 4 * 4 + (pose + count) % 4)), index + count)
            }
            kind @ (b'i' | b'u') => {
                let condition = text[index + 1];
                let middle = find_closing(text, index + 2);
                let first = self.compile_block(&text[index + 3..middle]);
                if kind == b'u' {
                    return (build_loop(condition, first), middle + 1);
                }
                let end = find_closing(text, middle + 1);
                let second = self.compile_block(&text[middle + 2..end]);
                if Rc::ptr_eq(&first, &second) {
                    return (first, end + 1);
                }
                if middle == index + 3
                    && condition == b'b'
                    && &text[middle + 2..end] == b"m"
                {
                    return (second, end + 1);
                }
                let action: Action = Rc::new(move |world, pose| match world.test_condition(condition, pose) {
                    true => first(world, pose),
                    false => second(world, pose),
                });
                (action, end + 1)
            }
            name => {
                let name = usize::from(name - b'A');
                (Rc::new(move |world, pose| world.procedures[name].get().unwrap()(world, pose)), index + 1)
            }
        }
    }
}

fn solve_input() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let [rows, columns, procedure_count, run_count] = [(); 4].map(|_| tokens.next().unwrap().parse::<usize>().unwrap());
    let board: Vec<u8> = tokens.by_ref().take(rows).flat_map(str::bytes).collect();
    let forward = (0..board.len() * 4).map(|pose| {
        let cell = pose / 4;
        let target = match pose % 4 {
            0 if cell >= columns => cell - columns,
            1 if cell % columns > 0 => cell - 1,
            2 if cell + columns < board.len() => cell + columns,
            3 if cell % columns + 1 < columns => cell + 1,
            _ => cell,
        };
        if board[target] == b'.' { target * 4 + pose % 4 } else { pose }
    });
    let world = World { forward: forward.collect(), procedures: vec![OnceCell::new(); 26] };
    let mut compiler = Compiler::default();
    for line in tokens.by_ref().take(procedure_count).map(str::as_bytes) {
        let mut action = compiler.compile_block(&line[2..]);
        if line[2..].iter().any(u8::is_ascii_uppercase) {
            action = memoize_action(action);
        }
        world.procedures[usize::from(line[0] - b'A')].get_or_init(|| action);
    }
    for _ in 0..run_count {
        let [row, column] = [(); 2].map(|_| tokens.next().unwrap().parse::<usize>().unwrap() - 1);
        let letter = tokens.next().unwrap().as_bytes()[0];
        let heading = HEADINGS.iter().position(|&byte| byte == letter).unwrap();
        let program = compiler.compile_block(tokens.next().unwrap().as_bytes());
        match program(&world, (row * columns + column) * 4 + heading) {
            Some(pose) => println!("{} {} {}", pose / 4 / columns + 1, pose / 4 % columns + 1, HEADINGS[pose % 4] as char),
            None => println!("inf"),
        }
    }
}

fn main() {
    let builder = std::thread::Builder::new().stack_size(1 << 30);
    builder.spawn(solve_input).unwrap().join().unwrap();
}
