import Karel.Place

/-!
# Code

Programs as the checker and the interpreter run them. Calls and loops only name their place, and
each place has code of its own. A loop's is its body and then the loop again, so a round is a tail
call.
-/

namespace Karel

/-- An operation, with all that follows it. The two sides of a branch share what follows both. -/
inductive Code
  | return
  | move (next : Code)
  | left (next : Code)
  | call (name : Name) (next : Code)
  | branch (condition : Condition) (yes no : Code)
  /-- Calls the loop at `site`, unless the condition holds. -/
  | until (condition : Condition) (site : Site) (next : Code)

mutual
  /-- The code of a command that is written at `offset` of the owner's program, and then `next`. -/
  def Command.compile (owner : Owner) (offset : Nat) (next : Code) : Command → Code
    | .move => .move next
    | .left => .left next
    | .call name => .call name next
    | .branch condition yes no =>
      .branch condition (Karel.compile owner (offset + 3) next yes)
        (Karel.compile owner (offset + (Karel.width yes + 5)) next no)
    | .loop condition _ => .until condition ⟨owner, offset⟩ next

  def compile (owner : Owner) (offset : Nat) (next : Code) : Program → Code
    | [] => next
    | command :: rest =>
      command.compile owner offset (compile owner (offset + command.width) next rest)
end

/-- The code of a whole program. -/
def Case.main (case : Case) (owner : Owner) : Code :=
  compile owner 0 .return (case.program owner)

/-- The code of a place. -/
def Case.code (case : Case) : Place → Code
  | .body name => case.main (.procedure name)
  | .loop site =>
    match case.loopAt site with
    | some (condition, body) =>
      compile site.owner (site.offset + 3) (.until condition site .return) body
    | none => .return

end Karel
