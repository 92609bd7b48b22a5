use std::io::BufRead;

enum Statement {
    Forward,
    Left,
    Invoke(usize),
    Choose(u8, Vec<Statement>, Vec<Statement>),
    Repeat(u8, Vec<Statement>, usize),
}

const HEADINGS: &str = "nesw";
const UNKNOWN: i16 = -1;
const DIVERGENT: i16 = -2;

fn parse_block(text: &[u8], cursor: &mut usize, table_count: &mut usize) -> Vec<Statement> {
    let mut block = Vec::new();
    while *cursor < text.len() && text[*cursor] != b')' {
        let letter = text[*cursor];
        *cursor += 1;
        block.push(match letter {
            b'm' => Statement::Forward,
            b'l' => Statement::Left,
            b'A'..=b'Z' => Statement::Invoke(usize::from(letter - b'A')),
            _ => {
                let condition = text[*cursor];
                *cursor += 2;
                let first = parse_block(text, cursor, table_count);
                if letter == b'u' {
                    *table_count += 1;
                    Statement::Repeat(condition, first, *table_count - 1)
                } else {
                    *cursor += 1;
                    Statement::Choose(condition, first, parse_block(text, cursor, table_count))
                }
            }
        });
    }
    *cursor += 1;
    block
}

fn may_return(block: &[Statement], returning: &[bool; 26]) -> bool {
    block.iter().all(|statement| match statement {
        Statement::Invoke(name) => returning[*name],
        Statement::Choose(_, first, second) => may_return(first, returning) || may_return(second, returning),
        _ => true,
    })
}

fn depends_on_cell(block: &[Statement], dependent: &[bool; 26]) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Forward => true,
        Statement::Left => false,
        Statement::Invoke(name) => dependent[*name],
        Statement::Choose(condition, first, second) => {
            depends_on_cell(first, dependent)
                || *condition == b'b'
                || depends_on_cell(second, dependent)
        }
        Statement::Repeat(condition, body, _) => *condition == b'b' || depends_on_cell(body, dependent),
    })
}

struct Evaluator<'a> {
    open: Vec<bool>,
    bodies: &'a [Vec<Statement>],
    alias: [usize; 26],
    returning: [bool; 26],
    dependent: [bool; 26],
    tables: Vec<Vec<i16>>,
}

impl Evaluator<'_> {
    fn move_forward(&self, pose: i16) -> i16 {
        let next = pose + [-168, 4, 168, -4][pose as usize % 4];
        if self.open[next as usize / 4] { next } else { pose }
    }

    fn test_condition(&self, condition: u8, pose: i16) -> bool {
        HEADINGS.as_bytes()[pose as usize % 4] == condition || (condition == b'b' && self.move_forward(pose) == pose)
    }

    fn run_procedure(&mut self, name: usize, pose: i16) -> i16 {
        if !self.returning[name] {
            return DIVERGENT;
        }
        let base = if self.dependent[name] { 0 } else { pose & !3 };
        let key = (pose - base) as usize;
        if self.tables[name][key] == UNKNOWN {
            self.tables[name][key] = DIVERGENT;
            let result = self.run_block(&self.bodies[name], pose);
            self.tables[name][key] = if result < 0 { DIVERGENT } else { result - base };
        }
        let result = self.tables[name][key];
        if result < 0 { DIVERGENT } else { result + base }
    }

    fn run_loop(&mut self, condition: u8, body: &[Statement], table: usize, pose: i16) -> i16 {
        if pose < 0 || self.test_condition(condition, pose) {
            return pose;
        }
        if self.tables[table][pose as usize] == UNKNOWN {
            self.tables[table][pose as usize] = DIVERGENT;
            let next = self.run_block(body, pose);
            self.tables[table][pose as usize] = self.run_loop(condition, body, table, next);
        }
        self.tables[table][pose as usize]
    }

    fn run_block(&mut self, block: &[Statement], mut pose: i16) -> i16 {
        for statement in block {
            pose = match statement {
                Statement::Forward => self.move_forward(pose),
                Statement::Left => (pose & !3) | ((pose + 3) & 3),
                Statement::Invoke(name) => self.run_procedure(self.alias[*name], pose),
                Statement::Choose(condition, first, _) if self.test_condition(*condition, pose) => self.run_block(first, pose),
                Statement::Choose(_, _, second) => self.run_block(second, pose),
                Statement::Repeat(condition, body, table) => self.run_loop(*condition, body, *table, pose),
            };
            if pose < 0 {
                break;
            }
        }
        pose
    }
}

fn solve_input() {
    let lines: Vec<String> = std::io::stdin().lock().lines().map(Result::unwrap).collect();
    let header: Vec<usize> = lines[0].split(' ').map(|field| field.parse().unwrap()).collect();
    let mut open = vec![false; 42 * 42];
    for row in 1..=header[0] {
        for (column, cell) in lines[row].bytes().enumerate() {
            open[row * 42 + column + 1] = cell == b'.';
        }
    }
    let (definitions, runs) = lines[1 + header[0]..].split_at(header[2]);
    let mut table_count = 26;
    let mut bodies: Vec<Vec<Statement>> = (0..26).map(|_| Vec::new()).collect();
    for line in definitions.iter().map(String::as_bytes) {
        bodies[usize::from(line[0] - b'A')] = parse_block(line, &mut 2, &mut table_count);
    }
    let mut returning = [false; 26];
    let mut dependent = [false; 26];
    for _ in 0..26 {
        for (name, body) in bodies.iter().enumerate() {
            returning[name] = may_return(body, &returning);
            dependent[name] = depends_on_cell(body, &dependent);
        }
    }
    let alias = std::array::from_fn(|mut name| {
        while let [Statement::Invoke(target)] = bodies[name][..] {
            if !returning[name] {
                break;
            }
            name = target;
        }
        name
    });
    let mut evaluator = Evaluator { open, bodies: &bodies, alias, returning, dependent, tables: Vec::new() };
    for run in runs.chunks(2).take(header[3]) {
        let fields: Vec<&str> = run[0].split(' ').collect();
        let cell = fields[0].parse::<i16>().unwrap() * 42 + fields[1].parse::<i16>().unwrap();
        let mut run_table_count = table_count;
        let program = parse_block(run[1].as_bytes(), &mut 0, &mut run_table_count);
        evaluator.tables.truncate(table_count);
        evaluator.tables.resize(run_table_count, vec![UNKNOWN; 42 * 42 * 4]);
        match evaluator.run_block(&program, cell * 4 + HEADINGS.find(fields[2]).unwrap() as i16) {
            DIVERGENT => println!("inf"),
            pose => println!("{} {} {}", pose / 168, pose / 4 % 42, HEADINGS.as_bytes()[pose as usize % 4] as char),
        }
    }
}

fn main() {
    let solver = std::thread::Builder::new().stack_size(1 << 30).spawn(solve_input);
    solver.unwrap().join().unwrap();
}
