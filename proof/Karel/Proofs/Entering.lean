import Karel.Place
import Karel.Proofs.Execution

/-!
# Why an `inf` is right

If each key of a set enters a key of the set, then whatever enters one of them never ends. The
checker's `inf` lines are such a set, and so is an entry that the interpreter meets inside itself.
-/

namespace Karel

variable {case : Case} {state middle : State} {key : Key}

/-- What a call, or a loop whose condition does not hold, is replaced with in one step. -/
def Case.text (case : Case) : Place → Program
  | .body name => case.body name
  | .loop site =>
    match case.loopAt site with
    | some (condition, body) => body ++ [.loop condition body]
    | none => []

/-- The machine with only this key to run. -/
abbrev Case.start (case : Case) (key : Key) : State :=
  ⟨key.pose, case.text key.place⟩

/-- The next step is a real one, and starts `key` with `rest` to follow. -/
structure Case.Calls (case : Case) (state : State) (key : Key) (rest : Program) : Prop where
  busy : state.todo ≠ []
  step : case.step state = (case.start key).before rest
  written : ∀ site, key.place = .loop site → (case.loopAt site).isSome

/-- After one step or more, the machine starts `key`. -/
def Case.Enters (case : Case) (state : State) (key : Key) : Prop :=
  ∃ caller rest, case.Reaches state caller ∧ case.Calls caller key rest

theorem calls_body (pose : Pose) (name : Name) (rest : Program) :
    case.Calls ⟨pose, .call name :: rest⟩ ⟨.body name, pose⟩ rest :=
  ⟨List.cons_ne_nil _ _, rfl, nofun⟩

theorem calls_loop {pose : Pose} {site : Site} {condition : Condition} {body : Program}
    (found : case.loopAt site = some (condition, body))
    (fails : ¬condition.holds case.board pose) (rest : Program) :
    case.Calls ⟨pose, .loop condition body :: rest⟩ ⟨.loop site, pose⟩ rest :=
  ⟨List.cons_ne_nil _ _, by simp [Case.step, Case.text, found, fails], by simp [found]⟩

theorem Case.Calls.enters {rest : Program} (calls : case.Calls state key rest) :
    case.Enters state key :=
  ⟨state, rest, .refl, calls⟩

/-- A call whose end is known can be skipped. -/
theorem Case.Calls.skip {rest : Program} {final : Pose} (calls : case.Calls state key rest)
    (ends : case.Reaches (case.start key) ⟨final, []⟩) : case.Reaches state ⟨final, rest⟩ :=
  (Case.Reaches.step calls.step).trans (ends.before rest)

theorem Case.Reaches.enters (reaches : case.Reaches state middle) :
    case.Enters middle key → case.Enters state key
  | ⟨caller, rest, toCaller, calls⟩ => ⟨caller, rest, reaches.trans toCaller, calls⟩

theorem Case.Enters.before (more : Program) :
    case.Enters state key → case.Enters (state.before more) key
  | ⟨caller, rest, toCaller, busy, next, written⟩ =>
    ⟨caller.before more, rest ++ more, toCaller.before more, by simp [busy],
      by simp [step_before busy, next], written⟩

/-- No number of steps is enough: entering the next key takes some, and leaves fewer. -/
theorem endless_of_closed (keys : Key → Prop)
    (closed : ∀ key, keys key → ∃ next, keys next ∧ case.Enters (case.start key) next)
    (member : keys key) (enters : case.Enters state key) : case.Endless state := by
  intro steps
  induction steps using Nat.strongRecOn generalizing state key with
  | ind steps ih =>
    obtain ⟨_, rest, ⟨spent, rfl⟩, busy, next, _⟩ := enters
    by_cases early : steps ≤ spent
    · exact fun halted => busy (by rw [after_mono halted early, halted])
    · obtain ⟨left, rfl⟩ : ∃ left, steps = spent + (left + 1) := ⟨steps - spent - 1, by omega⟩
      obtain ⟨following, isMember, entersNext⟩ := closed key member
      rw [after_add, Case.after, next]
      exact ih left (by omega) isMember (entersNext.before rest)

end Karel
