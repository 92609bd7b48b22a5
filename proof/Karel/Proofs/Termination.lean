import Karel.Proofs.Finite
import Karel.Proofs.Interpreter

/-!
# The interpreter always stops

Each step either opens one of finitely many unknown entries, or leaves less code to run.
-/

namespace Karel

variable {case : Case} {run : Run} {keys : List Key} {memo : Memo} {key : Key} {entry : Entry}

def Memo.unknowns (memo : Memo) (keys : List Key) : Nat :=
  keys.countP (memo.get · = .unknown)

theorem Memo.unknowns_set_le (known : entry ≠ .unknown) :
    (memo.set key entry).unknowns keys ≤ memo.unknowns keys :=
  List.countP_mono_left (by grind [Memo.get_set])

theorem Memo.unknowns_set_lt (member : key ∈ keys) (unknown : memo.get key = .unknown) :
    (memo.set key .opened).unknowns keys < memo.unknowns keys := by
  obtain ⟨before, after, rfl⟩ := List.append_of_mem member
  have inBefore := @Memo.unknowns_set_le before memo key .opened nofun
  have inAfter := @Memo.unknowns_set_le after memo key .opened nofun
  have isOpen : (memo.set key .opened).get key = .opened := by simp [Memo.get_set]
  simp [Memo.unknowns, isOpen, unknown] at *
  omega

/-- The most operations that can run before the code has returned. -/
def Code.length : Code → Nat
  | .return => 1
  | .move next | .left next | .call _ next | .until _ _ next => next.length + 1
  | .branch _ yes no => max yes.length no.length + 1

def Machine.pending (machine : Machine) : Nat :=
  machine.code.length + (machine.stack.map (·.next.length)).sum

def Machine.Closer (keys : List Key) (next machine : Machine) : Prop :=
  next.memo.unknowns keys < machine.memo.unknowns keys ∨
    (next.memo.unknowns keys ≤ machine.memo.unknowns keys ∧ next.pending < machine.pending)

theorem enter_closer {pose : Pose} {code next : Code} {stack : List Frame} {machine : Machine}
    (member : key ∈ keys) (shorter : next.length < code.length)
    (steps : enter case key next stack memo = .running machine) :
    machine.Closer keys ⟨pose, code, stack, memo⟩ := by
  unfold enter at steps
  split at steps <;> cases steps
  next unknown => exact .inl (Memo.unknowns_set_lt member unknown)
  next => exact .inr ⟨Nat.le_refl _, Nat.add_lt_add_right shorter _⟩

theorem step_closer {machine next : Machine}
    (complete : ∀ key, case.Enters ⟨run.start, run.program⟩ key → key ∈ keys)
    (right : Progress.Right case run (.running machine)) (steps : machine.step case = .running next) :
    next.Closer keys machine := by
  obtain ⟨pose, code, stack, memo⟩ := machine
  obtain ⟨_, todo, means, inside⟩ := right
  have member {key rest} (calls : case.Calls ⟨pose, todo⟩ key rest) : key ∈ keys :=
    complete key (inside.enters calls.enters).1
  cases means with
  | move | left => cases steps; simp [Machine.Closer, Machine.pending, Code.length]
  | call => exact enter_closer (member (calls_body ..)) (Nat.lt_succ_self _) steps
  | branch =>
    rw [Machine.step] at steps
    split at steps <;> cases steps <;> simp [Machine.Closer, Machine.pending, Code.length] <;> omega
  | «until» found =>
    rw [Machine.step] at steps
    split at steps
    next => cases steps; simp [Machine.Closer, Machine.pending, Code.length]
    next fails => exact enter_closer (member (calls_loop found fails _)) (Nat.lt_succ_self _) steps
  | «return» =>
    cases stack <;> cases steps
    exact .inr ⟨Memo.unknowns_set_le nofun, by simp [Machine.pending, Code.length]⟩

theorem execute_right (complete : ∀ key, case.Enters ⟨run.start, run.program⟩ key → key ∈ keys)
    (machine : Machine) (right : Progress.Right case run (.running machine)) :
    ∃ enough answer memo, Progress.Right case run (.stopped answer memo) ∧
      ∀ more, machine.execute case (more + enough) = some (answer, memo) :=
  match steps : machine.step case with
  | .stopped answer memo =>
    ⟨1, answer, memo, steps ▸ step_right right, by simp [Machine.execute, steps]⟩
  | .running next =>
    have := step_closer complete right steps
    have ⟨enough, answer, memo, stopped, executes⟩ :=
      execute_right complete next (steps ▸ step_right right)
    ⟨enough + 1, answer, memo, stopped, by simpa [← Nat.add_assoc, Machine.execute, steps]⟩
termination_by (machine.memo.unknowns keys, machine.pending)
decreasing_by simp only [Prod.lex_def, Machine.Closer] at *; omega

theorem interpretFrom_right (runs : List Run) (index : Nat) (fits : memo.Fits case [])
    (remaining : case.runs.drop index = runs) :
    ∃ enough answers, answers.length = runs.length ∧
      (∀ (nth : Nat) run answer,
        runs[nth]? = some run → answers[nth]? = some answer → case.IsAnswer run answer) ∧
      ∀ fuel ≥ enough, interpretFrom case fuel index memo runs = some answers := by
  induction runs generalizing index memo with
  | nil => exact ⟨0, [], rfl, by simp, fun _ _ => rfl⟩
  | cons run runs ih =>
    have isRun : case.runs[index]? = some run := by rw [← List.head?_drop, remaining]; rfl
    have ⟨_, complete⟩ := finitely_many_keys case ⟨run.start, run.program⟩
    have ⟨first, answer, _, ⟨stillFits, isAnswer⟩, executes⟩ :=
      execute_right complete ⟨run.start, _, [], memo⟩ ⟨fits, _, means_run isRun, .refl⟩
    have ⟨second, answers, length, areAnswers, interprets⟩ :=
      ih (index + 1) stillFits (by simpa using congrArg List.tail remaining)
    refine ⟨first + second, answer :: answers, by simpa, ?_, fun fuel enough => ?_⟩
    · rintro (_ | nth)
      · rintro _ _ ⟨⟩ ⟨⟩; exact isAnswer
      · exact areAnswers nth
    · have executed := executes (fuel - first)
      rw [Nat.sub_add_cancel (by omega)] at executed
      simp [interpretFrom, executed, interprets fuel (by omega)]

theorem interpret_right (case : Case) :
    ∃ enough answers, case.IsOutput answers ∧ ∀ fuel ≥ enough, interpret case fuel = some answers :=
  have ⟨enough, answers, length, areAnswers, interprets⟩ :=
    interpretFrom_right (case := case) case.runs 0 ⟨Memo.sound_empty, by simp⟩ rfl
  ⟨enough, answers, ⟨length, areAnswers⟩, interprets⟩

end Karel
