use std::collections::HashMap;
use std::io::Read;

const DIVERGES: i16 = -1;
const UNKNOWN: i16 = -2;
type NodeId = u32;

#[derive(Clone, Copy, PartialEq)]
enum Node {
    Empty,
    Move,
    Turn,
    Call(u8),
    Sequence(NodeId, NodeId),
    If(u8, NodeId, NodeId),
    Until(u8, NodeId),
}

#[derive(Default)]
struct Machine {
    nodes: Vec<Node>,
    buckets: HashMap<u32, Vec<NodeId>>,
    tables: Vec<Vec<i16>>,
    roots: [NodeId; 26],
    forward: Vec<i16>,
}

fn hash_node(node: Node) -> u32 {
    let fields = match node {
        Node::Empty => [0, 0, 0, 0],
        Node::Move => [1, 0, 0, 0],
        Node::Turn => [2, 0, 0, 0],
        Node::Call(name) => [3, name as u32, 0, 0],
        Node::Sequence(first, second) => [4, 0, first as u32, second as u32],
        Node::If(condition, first, second) => [5, condition as u32, first as u32, second as u32],
        Node::Until(condition, body) => [6, condition as u32, body as u32, 0],
    };
    fields.iter().fold(5381u32, |hash, field| hash.wrapping_mul(33).wrapping_add(*field))
}

impl Machine {
    fn intern_node(&mut self, node: Node) -> NodeId {
        let bucket = self.buckets.entry(hash_node(node)).or_default();
        for &id in bucket.iter() {
            if self.nodes[id as usize] == node {
                return id;
            }
        }
        let id = self.nodes.len() as NodeId;
        bucket.push(id);
        self.nodes.push(node);
        self.tables.push(Vec::new());
        id
    }

    fn build_conditional(&mut self, condition: u8, mut first: NodeId, second: NodeId) -> NodeId {
        if let Node::If(inner, taken, _) = self.nodes[first as usize] {
            if inner == condition {
                first = taken;
            }
        }
        if let Node::Until(inner, _) = self.nodes[second as usize] {
            if first == 0 && inner == condition {
                return second;
            }
        }
        self.intern_node(Node::If(condition, first, second))
    }

    fn build_sequence(&mut self, first: NodeId, second: NodeId) -> NodeId {
        let idempotent = matches!(self.nodes[first as usize], Node::Until(..));
        if second == 0 || (idempotent && first == second) {
            return first;
        }
        self.intern_node(Node::Sequence(first, second))
    }

    fn parse_block(&mut self, text: &mut std::str::Bytes) -> NodeId {
        let head = match text.next() {
            None | Some(b')') => return 0,
            Some(b'm') => self.intern_node(Node::Move),
            Some(b'l') => self.intern_node(Node::Turn),
            Some(kind @ (b'i' | b'u')) => {
                let condition = text.next().unwrap();
                text.next();
                let first = self.parse_block(text);
                if kind == b'u' {
                    self.intern_node(Node::Until(condition, first))
                } else {
                    text.next();
                    let second = self.parse_block(text);
                    self.build_conditional(condition, first, second)
                }
            }
            Some(name) => self.intern_node(Node::Call(name - b'A')),
        };
        let tail = self.parse_block(text);
        self.build_sequence(head, tail)
    }

    fn test_condition(&self, condition: u8, pose: i16) -> bool {
        match condition {
            b'b' => self.forward[pose as usize] == pose,
            _ => b"nesw"[pose as usize % 4] == condition,
        }
    }

    fn get_entry(&mut self, id: NodeId, pose: i16) -> &mut i16 {
        let table = &mut self.tables[id as usize];
        table.resize(self.forward.len(), UNKNOWN);
        &mut table[pose as usize]
    }

    fn run_loop(&mut self, id: NodeId, condition: u8, body: NodeId, mut pose: i16) -> i16 {
        let mut path = Vec::new();
        while pose != DIVERGES && !self.test_condition(condition, pose) {
            let known = std::mem::replace(self.get_entry(id, pose), DIVERGES);
            if known != UNKNOWN {
                *self.get_entry(id, pose) = known;
                pose = known;
                break;
            }
            path.push(pose);
            pose = self.run_node(body, pose);
        }
        for start in path {
            *self.get_entry(id, start) = pose;
        }
        pose
    }

    fn run_node(&mut self, id: NodeId, pose: i16) -> i16 {
        if pose == DIVERGES {
            return DIVERGES;
        }
        match self.nodes[id as usize] {
            Node::Empty => pose,
            Node::Move => self.forward[pose as usize],
            Node::Turn => pose / 4 * 4 + (pose + 3) % 4,
            Node::Until(condition, body) => self.run_loop(id, condition, body, pose),
            Node::Sequence(first, second) => {
                let middle = self.run_node(first, pose);
                self.run_node(second, middle)
            }
            Node::If(condition, first, second) => {
                let holds = self.test_condition(condition, pose);
                self.run_node(if holds { first } else { second }, pose)
            }
            Node::Call(name) => {
                let root = self.roots[name as usize];
                if *self.get_entry(id, pose) == UNKNOWN {
                    *self.get_entry(id, pose) = DIVERGES;
                    *self.get_entry(id, pose) = self.run_node(root, pose);
                }
                *self.get_entry(id, pose)
            }
        }
    }
}

fn solve_input() {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut tokens = input.split_ascii_whitespace();
    let mut read_token = || tokens.next().unwrap();
    let header: Vec<i16> = (0..4).map(|_| read_token().parse().unwrap()).collect();
    let (height, width) = (header[0], header[1]);
    let board: Vec<&[u8]> = (0..height).map(|_| read_token().as_bytes()).collect();
    let mut machine = Machine::default();
    machine.intern_node(Node::Empty);
    for pose in 0..height * width * 4 {
        let row = pose / 4 / width + [-1, 0, 1, 0][pose as usize % 4];
        let column = pose / 4 % width + [0, 1, 0, -1][pose as usize % 4];
        let inside = (0..height).contains(&row) && (0..width).contains(&column);
        let free = inside && board[row as usize][column as usize] == b'.';
        machine.forward.push(if free { (row * width + column) * 4 + pose % 4 } else { pose });
    }
    for _ in 0..header[2] {
        let text = read_token();
        machine.roots[(text.as_bytes()[0] - b'A') as usize] = machine.parse_block(&mut text[2..].bytes());
    }
    for _ in 0..header[3] {
        let row: i16 = read_token().parse().unwrap();
        let column: i16 = read_token().parse().unwrap();
        let heading = "nesw".find(read_token()).unwrap() as i16;
        let program = machine.parse_block(&mut read_token().bytes());
        let pose = machine.run_node(program, ((row - 1) * width + column - 1) * 4 + heading);
        if pose == DIVERGES {
            println!("inf");
        } else {
            let heading = b"nesw"[pose as usize % 4] as char;
            println!("{} {} {}", pose / 4 / width + 1, pose / 4 % width + 1, heading);
        }
    }
}

fn main() {
    let builder = std::thread::Builder::new().stack_size(1500 << 20);
    builder.spawn(solve_input).unwrap().join().unwrap();
}
