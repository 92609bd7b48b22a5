import Karel.Certificate
import Karel.Code
import Karel.Memo

/-!
# The certificate checker

The four rules of `docs/certificates.md`, in one pass over the lines:

1. A `halt` line's walk ends at the stated pose, using only earlier `halt` lines.
2. An `inf` line's walk reaches the place and pose of an `inf` line.
3. An `answer` line's walk does the one or the other.
4. No place and pose is on two lines.
-/

namespace Karel

/-- How a walk comes out. -/
inductive Walk
  | ends (final : Pose)
  /-- It met a call or a loop that has no `halt` line. -/
  | reaches (key : Key)

def walk (board : Board) (memo : Memo) (pose : Pose) : Code → Walk
  | .return => .ends pose
  | .move next => walk board memo (pose.move board) next
  | .left next => walk board memo pose.turnLeft next
  | .branch condition yes no =>
    if condition.holds board pose then walk board memo pose yes else walk board memo pose no
  | .call name next =>
    match memo.get ⟨.body name, pose⟩ with
    | .ended final => walk board memo final next
    | _ => .reaches ⟨.body name, pose⟩
  | .until condition site next =>
    if condition.holds board pose then walk board memo pose next
    else match memo.get ⟨.loop site, pose⟩ with
      | .ended final => walk board memo final next
      | _ => .reaches ⟨.loop site, pose⟩

/-- Why there may be no line about this key, if there is a reason. -/
def objection (case : Case) (memo : Memo) (key : Key) : Option String :=
  if memo.get key != .unknown then some "an earlier line has the same place and pose"
  else match key.place with
    | .body name => if (case.body name).isEmpty then some "no procedure has that name" else none
    | .loop site =>
      match case.loopAt site with
      | none => some "no loop starts at that character"
      | some (condition, _) =>
        if condition.holds case.board key.pose then
          some s!"the loop's condition holds at {key.pose}, so it takes no line"
        else none

/-- The part of the certificate that the last line belonged to. -/
inductive Part
  | nothing | halts | infs | answers | «end»

/-- A key that the walk of an `inf` line reached, and that must have an `inf` line of its own. -/
structure Debt where
  line : Nat
  key : Key

structure Checker where
  part : Part := .nothing
  memo : Memo := {}
  /-- The latest first. -/
  debts : List Debt := []
  answers : List Answer := []

def Debt.isPaid (memo : Memo) (debt : Debt) : Bool :=
  memo.get debt.key == .opened

namespace Checker

def haltLine (case : Case) (checker : Checker) (key : Key) (claim : Pose) : Except String Checker :=
  match objection case checker.memo key, walk case.board checker.memo key.pose (case.code key.place) with
  | some cause, _ => .error cause
  | none, .reaches needed => .error s!"the walk reaches `{needed}`, which is on no earlier `halt` line"
  | none, .ends final =>
    if final = claim then .ok { checker with memo := checker.memo.set key (.ended final) }
    else .error s!"the walk ends at {final}, not at {claim}"

def infLine (case : Case) (checker : Checker) (line : Nat) (key : Key) : Except String Checker :=
  match objection case checker.memo key, walk case.board checker.memo key.pose (case.code key.place) with
  | some cause, _ => .error cause
  | none, .ends final => .error s!"the walk ends at {final}, so this is not `inf`"
  | none, .reaches reached =>
    let memo := checker.memo.set key .opened
    -- Most lines pay the debt of the line before, so few debts are ever kept.
    let debts := ⟨line, reached⟩ :: checker.debts.dropWhile (·.isPaid memo)
    .ok { checker with part := .infs, memo, debts }

def answerLine (case : Case) (checker : Checker) (claim : Answer) : Except String Checker :=
  let index := checker.answers.length
  let accept (proved : Answer) :=
    if proved = claim then .ok { checker with part := .answers, answers := checker.answers ++ [proved] }
    else .error s!"the lines above give {proved}, not {claim}"
  match case.runs[index]? with
  | none => .error "expected `end`"
  | some run =>
    match walk case.board checker.memo run.start (case.main (.run index)) with
    | .ends final => accept (.halt final)
    | .reaches key =>
      if checker.memo.get key = .opened then accept .inf
      else .error s!"the walk reaches `{key}`, which is on no line"

/-- What has to come next, for a message. -/
def expected (case : Case) (checker : Checker) : String :=
  match checker.part with
  | .nothing => "expected `karel-certificate 1`"
  | .end => "expected nothing after `end`"
  | _ =>
    if checker.answers.length = case.runs.length then "expected `end`"
    else s!"expected the `answer` of run {checker.answers.length + 1}"

def visit (case : Case) (checker : Checker) (line : Nat) (words : List Word) : Except String Checker :=
  match checker.part, readLine case.board words with
  | _, .error cause => .error cause
  | .nothing, .ok .header => .ok { checker with part := .halts }
  | .halts, .ok (.halt key claim) => checker.haltLine case key claim
  | .halts, .ok (.inf key) | .infs, .ok (.inf key) => checker.infLine case line key
  | .halts, .ok (.answer claim) | .infs, .ok (.answer claim) | .answers, .ok (.answer claim) =>
    checker.answerLine case claim
  | .answers, .ok .end =>
    if checker.answers.length = case.runs.length then .ok { checker with part := .end }
    else .error (checker.expected case)
  | _, _ => .error (checker.expected case)

def finish (case : Case) (checker : Checker) (line : Nat) : Except Rejection (List Answer) :=
  if checker.part matches .end ∧ checker.answers.length = case.runs.length then
    match checker.debts.reverse.find? (!·.isPaid checker.memo) with
    | some debt => .error ⟨debt.line, s!"the walk reaches `{debt.key}`, which is on no line"⟩
    | none => .ok checker.answers
  else .error ⟨line, s!"{checker.expected case}, found the end of the file"⟩

end Checker

/-- The answers that the bytes of a certificate prove. -/
def check (case : Case) (certificate : ByteArray) : Except Rejection (List Answer) :=
  match foldLines (decode certificate) (Checker.visit case) {} with
  | .ok (checker, line) => checker.finish case line
  | .error rejection => .error rejection

end Karel
