import Karel.Semantics

/-!
# Places

A place is a piece of text whose effect is worth remembering: a procedure's body, or a loop. Loops
are told apart by where they are written, as in a certificate.
-/

namespace Karel

/-- Whose program something is written in. Runs count from 0. -/
inductive Owner
  | procedure (name : Name)
  | run (index : Nat)
  deriving DecidableEq

/-- A character of a program. Offsets count from 0. -/
structure Site where
  owner : Owner
  offset : Nat
  deriving DecidableEq

inductive Place
  | body (name : Name)
  | loop (site : Site)
  deriving DecidableEq

/-- A place, started at a pose. -/
structure Key where
  place : Place
  pose : Pose
  deriving DecidableEq

mutual
  /-- The number of characters that a command is written with. -/
  def Command.width : Command → Nat
    | .move | .left | .call _ => 1
    | .branch _ yes no => 6 + Karel.width yes + Karel.width no
    | .loop _ body => 4 + Karel.width body

  def width : Program → Nat
    | [] => 0
    | command :: rest => command.width + width rest
end

mutual
  /-- The condition and the body of the loop whose `u` is at an offset. -/
  def Command.loopAt : Command → Nat → Option (Condition × Program)
    | .loop condition body, 0 => some (condition, body)
    | .loop _ body, offset + 3 => Karel.loopAt body offset
    | .branch _ yes no, offset + 3 =>
      if offset < Karel.width yes + 2 then Karel.loopAt yes offset
      else Karel.loopAt no (offset - (Karel.width yes + 2))
    | _, _ => none

  def loopAt : Program → Nat → Option (Condition × Program)
    | [], _ => none
    | command :: rest, offset =>
      match command.loopAt offset with
      | some found => some found
      | none => if offset < command.width then none else loopAt rest (offset - command.width)
end

def Case.program (case : Case) : Owner → Program
  | .procedure name => case.body name
  | .run index => (case.runs[index]?.map (·.program)).getD []

def Case.loopAt (case : Case) (site : Site) : Option (Condition × Program) :=
  Karel.loopAt (case.program site.owner) site.offset

end Karel
