//! The faulty engine's programs: a graph in which each command names the one that follows it.

use karel_language::{Block, Case, Command, Name, Owner, Program};

use super::kind::{FaultKind, MemoFault, SyntaxFault};
use super::world::get_condition_bit;

/// An index into [`Graph::nodes`].
pub type NodeId = u32;

/// The node that ends every body.
pub const RETURN: NodeId = 0;

#[derive(Clone, Copy, PartialEq)]
pub enum Node {
    Return,
    Move(NodeId),
    Left(NodeId),
    /// Condition bits, then where to go if one holds, and where otherwise.
    If(u8, NodeId, NodeId),
    /// Unless one of the condition bits holds, runs a routine. Then goes on.
    Enter(u8, u16, NodeId),
}

/// A procedure, or a loop from the start of a round.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Routine {
    pub entry: NodeId,
    /// Its row in the memo.
    pub row: usize,
    pub has_empty_body: bool,
}

/// What surrounds a command in its text.
#[derive(Clone, Copy, Default)]
pub struct CommandContext {
    pub offset: u16,
    pub nesting: u16,
    pub in_branch: bool,
    /// It is the test at the end of a loop's round.
    pub repeats: bool,
}

pub struct Graph<'a> {
    case: &'a Case,
    kind: FaultKind,
    pub nodes: Vec<Node>,
    pub contexts: Vec<CommandContext>,
    /// One for each name, then the loops.
    pub routines: Vec<Routine>,
    pub run_entries: Vec<NodeId>,
    pub rows: usize,
    next_row: usize,
    /// Procedures that the text being compiled can call, as bits.
    defined_names: u32,
}

impl<'a> Graph<'a> {
    pub fn new(case: &'a Case, kind: FaultKind) -> Self {
        let mut graph = Self {
            case,
            kind,
            nodes: vec![Node::Return],
            contexts: vec![CommandContext::default()],
            routines: vec![Routine::default(); Name::COUNT],
            run_entries: Vec::new(),
            rows: case.procedures.len(),
            next_row: case.procedures.len(),
            defined_names: 0,
        };
        let mut first_run_row = None;
        for (position, (owner, program)) in case.programs().enumerate() {
            match owner {
                Owner::Procedure(name) => {
                    graph.defined_names |= 1 << name.index();
                    let index = if graph.has_fault(SyntaxFault::NamesByPosition) { position } else { name.index() };
                    graph.routines[index] =
                        Routine { entry: graph.compile_program(program), row: position, has_empty_body: false };
                }
                Owner::Run(_) => {
                    if matches!(kind, FaultKind::Memo(MemoFault::SharesRunLoops)) {
                        graph.next_row = *first_run_row.get_or_insert(graph.next_row);
                    }
                    let run_entry = graph.compile_program(program);
                    graph.run_entries.push(run_entry);
                }
            }
        }
        if graph.has_fault(SyntaxFault::LosesTenthRun) {
            graph.run_entries.truncate(9);
        }
        graph
    }

    /// Whether the fault `kind` changes how `case` is compiled.
    pub fn is_changed_by(case: &Case, kind: FaultKind) -> bool {
        // Any fault that does not concern the syntax gives the correct graph.
        let [faulty, correct] = [kind, FaultKind::Memo(MemoFault::KeepsMain)].map(|kind| Graph::new(case, kind));
        (faulty.nodes, faulty.routines, faulty.run_entries) != (correct.nodes, correct.routines, correct.run_entries)
    }

    fn has_fault(&self, fault: SyntaxFault) -> bool {
        matches!(self.kind, FaultKind::Syntax(injected) if injected == fault)
    }

    fn compile_program(&mut self, program: &Program) -> NodeId {
        let length = program.text().len();
        let is_cut = self.has_fault(SyntaxFault::LosesHundredthCharacter) && length > 99;
        let cut = if is_cut { program.spliced(99..length, "") } else { None };
        self.compile_block(cut.as_ref().unwrap_or(program).block(), RETURN, CommandContext::default())
    }

    fn add_node(&mut self, node: Node, context: CommandContext) -> NodeId {
        self.nodes.push(node);
        self.contexts.push(context);
        self.nodes.len() as NodeId - 1
    }

    fn compile_block(&mut self, block: Block, end: NodeId, outer_context: CommandContext) -> NodeId {
        let commands: Vec<_> = block.into_iter().collect();
        commands.into_iter().rev().fold(end, |next, node| {
            let context = CommandContext { offset: node.span.start as u16, ..outer_context };
            let loses_rest = match node.command {
                Command::If(..) if self.has_fault(SyntaxFault::DropsAfterBranch) => true,
                _ => {
                    node.span.len() > 1 && outer_context.nesting > 0 && self.has_fault(SyntaxFault::StopsAtInnerBracket)
                }
            };
            self.compile_command(node.command, if loses_rest { end } else { next }, context)
        })
    }

    fn compile_command(&mut self, command: Command, next: NodeId, context: CommandContext) -> NodeId {
        let inner_context = CommandContext { nesting: context.nesting + 1, ..context };
        let node = match command {
            Command::Move => Node::Move(next),
            Command::Left => Node::Left(next),
            Command::Call(name) => {
                let is_missing = (self.has_fault(SyntaxFault::NoForwardCalls)
                    && self.defined_names >> name.index() & 1 == 0)
                    || (self.has_fault(SyntaxFault::LosesZ) && name.letter() == 'Z')
                    || (self.has_fault(SyntaxFault::NamesByPosition) && name.index() >= self.case.procedures.len());
                if is_missing {
                    return next;
                }
                Node::Enter(0, name.index() as u16, next)
            }
            Command::If(condition, then, otherwise) => {
                let (bit, inner_context) =
                    (get_condition_bit(condition), CommandContext { in_branch: true, ..inner_context });
                let otherwise = self.compile_block(otherwise, next, inner_context);
                let after = if self.has_fault(SyntaxFault::TestsAgainForElse) {
                    self.add_node(Node::If(bit, next, otherwise), context)
                } else {
                    next
                };
                Node::If(
                    bit,
                    if self.has_fault(SyntaxFault::DropsThen) {
                        next
                    } else {
                        self.compile_block(then, after, inner_context)
                    },
                    otherwise,
                )
            }
            Command::Until(condition, body) => {
                let (bit, routine, row) = (get_condition_bit(condition), self.routines.len(), self.next_row);
                self.next_row += 1;
                self.rows = self.rows.max(self.next_row);
                self.routines.push(Routine { entry: RETURN, row, has_empty_body: body.text().is_empty() });
                let back_edge = self
                    .add_node(Node::Enter(bit, routine as u16, RETURN), CommandContext { repeats: true, ..context });
                self.routines[routine].entry = self.compile_block(
                    body,
                    if self.has_fault(SyntaxFault::LoopRunsOnce) { RETURN } else { back_edge },
                    inner_context,
                );
                Node::Enter(if self.has_fault(SyntaxFault::LoopRunsFirst) { 0 } else { bit }, routine as u16, next)
            }
        };
        self.add_node(node, context)
    }
}
