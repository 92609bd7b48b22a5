import Karel.Semantics

/-!
# Facts about the plain machine

All later proofs speak of `Reaches` and `Endless`, and never count steps.
-/

namespace Karel

variable {case : Case} {state middle last : State}

def Case.Reaches (case : Case) (state last : State) : Prop :=
  ∃ steps, case.after steps state = last

def Case.Endless (case : Case) (state : State) : Prop :=
  ∀ steps, (case.after steps state).todo ≠ []

/-- The same state, with more to do afterwards. -/
abbrev State.before (state : State) (rest : Program) : State :=
  ⟨state.pose, state.todo ++ rest⟩

theorem after_add (first second : Nat) (state : State) :
    case.after (first + second) state = case.after second (case.after first state) := by
  induction first generalizing state with
  | zero => simp [Case.after]
  | succ first ih => rw [Nat.add_right_comm]; exact ih _

theorem after_halted (halted : state.todo = []) (steps : Nat) : case.after steps state = state := by
  obtain ⟨pose, _⟩ := state
  subst halted
  induction steps with
  | zero => rfl
  | succ _ ih => exact ih

/-- A machine that has halted stays as it is. -/
theorem after_mono {early late : Nat} (halted : (case.after early state).todo = [])
    (later : early ≤ late) : case.after late state = case.after early state := by
  obtain ⟨more, rfl⟩ := Nat.exists_eq_add_of_le later
  rw [after_add, after_halted halted]

/-- A step looks only at the first command. -/
theorem step_before (busy : state.todo ≠ []) (rest : Program) :
    case.step (state.before rest) = (case.step state).before rest := by
  obtain ⟨pose, _ | ⟨command, todo⟩⟩ := state
  · contradiction
  · cases command <;> simp only [State.before, List.cons_append, Case.step] <;>
      (try split) <;> simp

namespace Case.Reaches

theorem refl : case.Reaches state state := ⟨0, rfl⟩

theorem step (next : case.step state = last) : case.Reaches state last := ⟨1, next⟩

theorem trans : case.Reaches state middle → case.Reaches middle last → case.Reaches state last
  | ⟨first, toMiddle⟩, ⟨second, toLast⟩ => ⟨first + second, by rw [after_add, toMiddle, toLast]⟩

/-- What a program does is the same whatever follows it. -/
theorem before (reaches : case.Reaches state last) (rest : Program) :
    case.Reaches (state.before rest) (last.before rest) := by
  obtain ⟨steps, rfl⟩ := reaches
  induction steps generalizing state with
  | zero => exact refl
  | succ steps ih =>
    by_cases halted : state.todo = []
    · rw [after_halted halted]; exact refl
    · exact (step (step_before halted rest)).trans ih

end Case.Reaches

/-! ## Exactly one answer -/

theorem answer_exists (case : Case) (run : Run) : ∃ answer, case.IsAnswer run answer := by
  by_cases halts : ∃ steps, (case.after steps ⟨run.start, run.program⟩).todo = []
  · obtain ⟨steps, halted⟩ := halts
    exact ⟨.halt (case.after steps ⟨run.start, run.program⟩).pose, steps, by rw [← halted]⟩
  · exact ⟨.inf, fun steps halted => halts ⟨steps, halted⟩⟩

theorem answer_unique {run : Run} :
    ∀ {one other}, case.IsAnswer run one → case.IsAnswer run other → one = other
  | .inf, .inf, _, _ => rfl
  | .inf, .halt _, endless, ⟨steps, halted⟩
  | .halt _, .inf, ⟨steps, halted⟩, endless => (endless steps (by rw [halted])).elim
  | .halt _, .halt _, ⟨first, one⟩, ⟨second, other⟩ => by
    have viaFirst := after_mono (congrArg State.todo one) (Nat.le_max_left first second)
    have viaSecond := after_mono (congrArg State.todo other) (Nat.le_max_right first second)
    simp_all

end Karel
