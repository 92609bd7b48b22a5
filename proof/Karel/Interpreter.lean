import Karel.Code
import Karel.Memo

/-!
# The interpreter's algorithm

A model of `interpreter/src/machine.rs`, with the same rules:

- Entering an unknown entry opens it and pushes a frame. Returning fills it in.
- Entering an open entry means that the run never ends.
- The entries on the stack then stay open, which tells later runs the same.

It leaves out sweeps, the sharing of equal loops, and how the Rust lays out its code and memo.
-/

namespace Karel

/-- An open entry, and the code to go on with when it ends. -/
structure Frame where
  key : Key
  next : Code

structure Machine where
  pose : Pose
  code : Code
  stack : List Frame
  memo : Memo

/-- What a step of the machine leads to. The memo outlives the run. -/
inductive Progress
  | running (machine : Machine)
  | stopped (answer : Answer) (memo : Memo)

/-- A call and a loop's round are the same thing. -/
def enter (case : Case) (key : Key) (next : Code) (stack : List Frame) (memo : Memo) : Progress :=
  match memo.get key with
  | .unknown =>
    .running ⟨key.pose, case.code key.place, ⟨key, next⟩ :: stack, memo.set key .opened⟩
  | .opened => .stopped .inf memo
  | .ended final => .running ⟨final, next, stack, memo⟩

def Machine.step (case : Case) : Machine → Progress
  | ⟨pose, .move next, stack, memo⟩ => .running ⟨pose.move case.board, next, stack, memo⟩
  | ⟨pose, .left next, stack, memo⟩ => .running ⟨pose.turnLeft, next, stack, memo⟩
  | ⟨pose, .branch condition yes no, stack, memo⟩ =>
    if condition.holds case.board pose then .running ⟨pose, yes, stack, memo⟩
    else .running ⟨pose, no, stack, memo⟩
  | ⟨pose, .call name next, stack, memo⟩ => enter case ⟨.body name, pose⟩ next stack memo
  | ⟨pose, .until condition site next, stack, memo⟩ =>
    if condition.holds case.board pose then .running ⟨pose, next, stack, memo⟩
    else enter case ⟨.loop site, pose⟩ next stack memo
  | ⟨pose, .return, frame :: stack, memo⟩ =>
    .running ⟨pose, frame.next, stack, memo.set frame.key (.ended pose)⟩
  | ⟨pose, .return, [], memo⟩ => .stopped (.halt pose) memo

/-- Steps until the machine stops, or gives `none` if that takes more than `fuel` steps. -/
def Machine.execute (case : Case) : (fuel : Nat) → Machine → Option (Answer × Memo)
  | 0, _ => none
  | fuel + 1, machine =>
    match machine.step case with
    | .running machine => machine.execute case fuel
    | .stopped answer memo => some (answer, memo)

/-- Answers the runs from `index` on, each with the memo that the last one left. -/
def interpretFrom (case : Case) (fuel index : Nat) (memo : Memo) : List Run → Option (List Answer)
  | [] => some []
  | run :: runs => do
    let (answer, memo) ← Machine.execute case fuel ⟨run.start, case.main (.run index), [], memo⟩
    return answer :: (← interpretFrom case fuel (index + 1) memo runs)

/-- The answer of every run. The Rust has no fuel: it is here so that termination is a theorem. -/
def interpret (case : Case) (fuel : Nat) : Option (List Answer) :=
  interpretFrom case fuel 0 {} case.runs

end Karel
