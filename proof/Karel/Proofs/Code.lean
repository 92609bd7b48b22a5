import Karel.Code
import Karel.Proofs.Entering

/-! # Code means what the program does -/

namespace Karel

/-- The code stands for the program, and each of its loops names a site where that loop is. -/
inductive Case.Means (case : Case) : Code → Program → Prop
  | return : case.Means .return []
  | move {next rest} : case.Means next rest → case.Means (.move next) (.move :: rest)
  | left {next rest} : case.Means next rest → case.Means (.left next) (.left :: rest)
  | call {name next rest} : case.Means next rest → case.Means (.call name next) (.call name :: rest)
  | branch {condition first second yes no rest} :
    case.Means first (yes ++ rest) → case.Means second (no ++ rest) →
    case.Means (.branch condition first second) (.branch condition yes no :: rest)
  | until {condition site body next rest} :
    case.loopAt site = some (condition, body) → case.Means next rest →
    case.Means (.until condition site next) (.loop condition body :: rest)

theorem loopAt_lt {program : Program} {offset : Nat} {found : Condition × Program}
    (isAt : loopAt program offset = some found) : offset < width program := by
  revert found
  induction program, offset using loopAt.induct
    (motive_1 := fun command offset =>
      ∀ found, command.loopAt offset = some found → offset < command.width)
  all_goals simp_all [Command.loopAt, loopAt, Command.width, width] <;> grind

/-- The loops of `part` are those of `whole` from `offset` on. -/
def WrittenAt (part whole : Program) (offset : Nat) : Prop :=
  ∀ inner found, loopAt part inner = some found → loopAt whole (inner + offset) = some found

theorem loopAt_singleton (command : Command) (offset : Nat) :
    loopAt [command] offset = command.loopAt offset := by
  grind [loopAt]

namespace WrittenAt

variable {part middle whole yes no body rest : Program} {offset inner : Nat} {condition : Condition}
  {command : Command}

theorem refl : WrittenAt whole whole 0 :=
  fun _ _ => id

theorem trans (outside : WrittenAt middle whole offset) (inside : WrittenAt part middle inner) :
    WrittenAt part whole (offset + inner) := by
  intro start found isAt
  rw [Nat.add_comm offset, ← Nat.add_assoc]
  exact outside _ _ (inside _ _ isAt)

theorem head : WrittenAt [command] (command :: rest) 0 := by
  grind [WrittenAt, loopAt]

theorem tail : WrittenAt rest (command :: rest) command.width := by
  intro inner found isAt
  have := @loopAt_lt [command] (inner + command.width)
  grind [loopAt, width]

theorem in_yes : WrittenAt yes [.branch condition yes no] 3 := by
  intro inner found isAt
  have := loopAt_lt isAt
  rwa [loopAt_singleton, Command.loopAt, if_pos (by omega)]

theorem in_no : WrittenAt no [.branch condition yes no] (width yes + 5) := by
  intro inner found isAt
  rwa [loopAt_singleton, show inner + (width yes + 5) = inner + (width yes + 2) + 3 by omega,
    Command.loopAt, if_neg (by omega), Nat.add_sub_cancel]

theorem in_loop : WrittenAt body [.loop condition body] 3 := by
  intro inner found isAt
  rwa [loopAt_singleton, Command.loopAt]

/-- A loop's body is written three characters after its `u`. -/
theorem of_loopAt {whole : Program} {offset : Nat} (isAt : loopAt whole offset = some (condition, body)) :
    WrittenAt body whole (offset + 3) := by
  have moved {whole one other} (written : WrittenAt body whole one) (same : one = other) :
    WrittenAt body whole other := same ▸ written
  match whole with
  | command :: rest => ?_
  rw [loopAt] at isAt
  split at isAt
  next inCommand =>
    cases isAt
    refine moved (head.trans (inner := offset + 3) ?_) (by omega)
    unfold Command.loopAt at inCommand
    split at inCommand
    next => cases inCommand; exact in_loop
    next => exact moved (in_loop.trans (of_loopAt inCommand)) (by omega)
    next =>
      split at inCommand
      next => exact moved (in_yes.trans (of_loopAt inCommand)) (by omega)
      next => exact moved (in_no.trans (of_loopAt inCommand)) (by omega)
    next => contradiction
  next =>
    split at isAt
    next => contradiction
    next => exact moved (tail.trans (of_loopAt isAt)) (by omega)
termination_by sizeOf whole

end WrittenAt

variable {case : Case}

theorem means_compile {owner : Owner} {offset : Nat} {next : Code} {rest : Program} :
    ∀ {program}, WrittenAt program (case.program owner) offset → case.Means next rest →
      case.Means (compile owner offset next program) (program ++ rest)
  | [], _, follows => follows
  | command :: _, written, follows =>
    have after := means_compile (written.trans .tail) follows
    have written := written.trans .head
    match command with
    | .move => .move after
    | .left => .left after
    | .call _ => .call after
    | .branch .. =>
      .branch (means_compile (written.trans .in_yes) after) (means_compile (written.trans .in_no) after)
    | .loop .. => .until (Nat.zero_add offset ▸ written 0 _ rfl) after

theorem means_main (owner : Owner) : case.Means (case.main owner) (case.program owner) := by
  simpa [Case.main] using means_compile (case := case) (owner := owner) .refl .return

theorem means_run {index : Nat} {run : Run} (isRun : case.runs[index]? = some run) :
    case.Means (case.main (.run index)) run.program := by
  simpa [Case.program, isRun] using means_main (case := case) (.run index)

theorem means_code : ∀ place, case.Means (case.code place) (case.text place)
  | .body name => means_main (.procedure name)
  | .loop site => by
    simp only [Case.code, Case.text]
    split
    next found => simp only [found]; exact means_compile (.of_loopAt found) (.until found .return)
    next missing => simp only [missing]; exact .return

end Karel
