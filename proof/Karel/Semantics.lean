/-!
# What a run means

The problem statement (`testdata/assets/problem.en.tex`), in the statement's order. The machine takes
one command at a time. It remembers nothing and detects nothing.
-/

namespace Karel

inductive Heading
  | north | east | south | west
  deriving DecidableEq

/-- Row 1 is the northmost, and column 1 the westmost. -/
structure Pose where
  row : Nat
  column : Nat
  heading : Heading
  deriving DecidableEq

/-- The rows from north to south, each from west to east. A free cell is `true`. -/
abbrev Board := Array (Array Bool)

/-- Nothing beyond the edge is free. -/
def Board.isFree (board : Board) : (row column : Nat) → Bool
  | row + 1, column + 1 => (board.getD row #[]).getD column false
  | _, _ => false

/-- The pose one cell further on, whatever is there. -/
def Pose.ahead (pose : Pose) : Pose :=
  match pose.heading with
  | .north => { pose with row := pose.row - 1 }
  | .south => { pose with row := pose.row + 1 }
  | .west => { pose with column := pose.column - 1 }
  | .east => { pose with column := pose.column + 1 }

def Board.blocks (board : Board) (pose : Pose) : Bool :=
  !board.isFree pose.ahead.row pose.ahead.column

def Pose.move (pose : Pose) (board : Board) : Pose :=
  if board.blocks pose then pose else pose.ahead

def Heading.left : Heading → Heading
  | .north => .west
  | .west => .south
  | .south => .east
  | .east => .north

def Pose.turnLeft (pose : Pose) : Pose :=
  { pose with heading := pose.heading.left }

inductive Condition
  | blocked
  | facing (heading : Heading)
  deriving DecidableEq

def Condition.holds (board : Board) (pose : Pose) : Condition → Bool
  | .blocked => board.blocks pose
  | .facing heading => pose.heading == heading

/-- A capital letter: `A` is 0. -/
abbrev Name := Fin 26

inductive Command
  /-- `m` -/
  | move
  /-- `l` -/
  | left
  /-- `A` to `Z` -/
  | call (name : Name)
  /-- `iC(P)(Q)` -/
  | branch (condition : Condition) (yes no : List Command)
  /-- `uC(P)` -/
  | loop (condition : Condition) (body : List Command)

abbrev Program := List Command

structure Run where
  start : Pose
  program : Program

/-- One input. A name that is not defined, and so is never called, has an empty body. -/
structure Case where
  board : Board
  body : Name → Program
  runs : List Run

/-- Where Karel is, and all that it has yet to do. -/
structure State where
  pose : Pose
  todo : Program

/-- Obeys the next command. With none left, nothing changes. -/
def Case.step (case : Case) : State → State
  | ⟨pose, []⟩ => ⟨pose, []⟩
  | ⟨pose, .move :: rest⟩ => ⟨pose.move case.board, rest⟩
  | ⟨pose, .left :: rest⟩ => ⟨pose.turnLeft, rest⟩
  | ⟨pose, .call name :: rest⟩ => ⟨pose, case.body name ++ rest⟩
  | ⟨pose, .branch condition yes no :: rest⟩ =>
    if condition.holds case.board pose then ⟨pose, yes ++ rest⟩ else ⟨pose, no ++ rest⟩
  | ⟨pose, .loop condition body :: rest⟩ =>
    if condition.holds case.board pose then ⟨pose, rest⟩
    else ⟨pose, body ++ .loop condition body :: rest⟩

/-- The state after a number of steps. -/
def Case.after (case : Case) : Nat → State → State
  | 0, state => state
  | steps + 1, state => case.after steps (case.step state)

/-- After some number of steps, Karel is at `final` with nothing left to do. -/
def Case.HaltsAt (case : Case) (run : Run) (final : Pose) : Prop :=
  ∃ steps, case.after steps ⟨run.start, run.program⟩ = ⟨final, []⟩

/-- After any number of steps, something is left to do. -/
def Case.NeverEnds (case : Case) (run : Run) : Prop :=
  ∀ steps, (case.after steps ⟨run.start, run.program⟩).todo ≠ []

/-- A line of output. -/
inductive Answer
  | halt (final : Pose)
  | inf
  deriving DecidableEq

def Case.IsAnswer (case : Case) (run : Run) : Answer → Prop
  | .halt final => case.HaltsAt run final
  | .inf => case.NeverEnds run

/-- The right output: one true answer for each run, in order. -/
def Case.IsOutput (case : Case) (answers : List Answer) : Prop :=
  answers.length = case.runs.length ∧
    ∀ (index : Nat) run answer,
      case.runs[index]? = some run → answers[index]? = some answer → case.IsAnswer run answer

end Karel
