import Karel.Place
import Karel.Text

/-!
# The lines of a certificate

Version 1, as in `docs/certificates.md`. Nothing here has to be trusted: the checker is sound
however a line is read.
-/

namespace Karel

inductive Line
  | header
  | halt (key : Key) (final : Pose)
  | inf (key : Key)
  | answer (answer : Answer)
  | «end»

instance : ToString Key where
  toString key := match key.place with
    | .body name => s!"{name.letter} {key.pose}"
    | .loop ⟨.procedure name, offset⟩ => s!"{name.letter}:{offset + 1} {key.pose}"
    | .loop ⟨.run index, offset⟩ => s!"{index + 1}:{offset + 1} {key.pose}"

/-- The index, from 0, of a number that counts from 1. -/
def readOrdinal (word : Word) : Option Nat := do
  let index + 1 ← readNumber word | none
  return index

def readOwner (word : Word) : Option Owner :=
  match word, readOrdinal word with
  | _, some index => some (.run index)
  | [letter], none => (readName letter).map .procedure
  | _, none => none

def readPlace (word : Word) : Option Place :=
  match word.span (· != ':') with
  | ([letter], []) => (readName letter).map .body
  | (owner, _ :: character) => return .loop ⟨← readOwner owner, ← readOrdinal character⟩
  | _ => none

def readKey (board : Board) (place : Word) (pose : List Word) : Except String Key :=
  match readPlace place with
  | some place => return ⟨place, ← readPose board pose⟩
  | none => .error "expected a place, such as `A`, `A:5` or `3:1`"

def readLine (board : Board) : List Word → Except String Line
  | ['h', 'a', 'l', 't'] :: place :: poses =>
    return .halt (← readKey board place (poses.take 3)) (← readPose board (poses.drop 3))
  | ['i', 'n', 'f'] :: place :: pose => return .inf (← readKey board place pose)
  | keyword :: rest =>
    match String.ofList keyword, rest.map String.ofList with
    | "karel-certificate", ["1"] => return .header
    | "karel-certificate", _ => .error "unknown certificate version: this checker reads version 1"
    | "answer", ["inf"] => return .answer .inf
    | "answer", _ => return .answer (.halt (← readPose board rest))
    | "end", [] => return .end
    | _, _ => .error "this is not a line of a certificate"
  | [] => .error "this is not a line of a certificate"

end Karel
