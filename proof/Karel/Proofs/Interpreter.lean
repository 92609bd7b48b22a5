import Karel.Interpreter
import Karel.Proofs.Code
import Karel.Proofs.Memo

/-! # Whatever the interpreter answers is true -/

namespace Karel

variable {case : Case} {origin state last : State} {stack : List Frame} {memo : Memo} {key : Key}

/-- The plain machine, started at `origin`, is inside each frame's key, and within the innermost it
has got to the given state. -/
def Case.Inside (case : Case) (origin : State) : List Frame → State → Prop
  | [], state => case.Reaches origin state
  | frame :: stack, state =>
    case.Reaches (case.start frame.key) state ∧
      ∃ rest, case.Means frame.next rest ∧
        case.Inside origin stack ((case.start frame.key).before rest)

theorem Case.Inside.advance (inside : case.Inside origin stack state)
    (reaches : case.Reaches state last) : case.Inside origin stack last := by
  cases stack with
  | nil => exact Case.Reaches.trans inside reaches
  | cons => exact ⟨inside.1.trans reaches, inside.2⟩

/-- What the innermost frame enters, the run and every frame enter. -/
theorem Case.Inside.enters (inside : case.Inside origin stack state)
    (enters : case.Enters state key) :
    case.Enters origin key ∧ ∀ frame ∈ stack, case.Enters (case.start frame.key) key := by
  induction stack generalizing state with
  | nil => exact ⟨Case.Reaches.enters inside enters, nofun⟩
  | cons frame stack ih =>
    obtain ⟨reaches, rest, _, outside⟩ := inside
    have top := reaches.enters enters
    have ⟨run, below⟩ := ih outside (top.before rest)
    exact ⟨run, List.forall_mem_cons.mpr ⟨top, below⟩⟩

/-- The machine enters a key that enters itself. -/
def Case.Cycles (case : Case) (state : State) : Prop :=
  ∃ key, case.Enters state key ∧ case.Enters (case.start key) key

theorem Case.Cycles.endless : case.Cycles state → case.Endless state
  | ⟨key, enters, again⟩ =>
    endless_of_closed (· = key) (fun _ same => ⟨key, rfl, same ▸ again⟩) rfl enters

theorem Case.Enters.cycles : case.Enters state key → case.Cycles (case.start key) → case.Cycles state
  | ⟨_, rest, toCaller, calls⟩, ⟨repeated, enters, again⟩ =>
    ⟨repeated, (toCaller.trans (.step calls.step)).enters (enters.before rest), again⟩

/-- Ended entries are true. An open one is on the stack, or an earlier run found it endless. -/
structure Memo.Fits (memo : Memo) (case : Case) (stack : List Frame) : Prop where
  sound : memo.Sound case
  opened : ∀ key, memo.get key = .opened →
    (∃ frame ∈ stack, frame.key = key) ∨ case.Cycles (case.start key)

/-- The invariant of a running machine, and the promise of one that has stopped. -/
def Progress.Right (case : Case) (run : Run) : Progress → Prop
  | .running ⟨pose, code, stack, memo⟩ =>
    memo.Fits case stack ∧
      ∃ todo, case.Means code todo ∧ case.Inside ⟨run.start, run.program⟩ stack ⟨pose, todo⟩
  | .stopped answer memo => memo.Fits case [] ∧ case.IsAnswer run answer

variable {run : Run}

theorem enter_right {next : Code} {rest : Program} (fits : memo.Fits case stack)
    (inside : case.Inside ⟨run.start, run.program⟩ stack state) (calls : case.Calls state key rest)
    (means : case.Means next rest) : (enter case key next stack memo).Right case run := by
  unfold enter
  split
  next =>
    refine ⟨⟨fits.sound.opened key, fun other isOpen => ?_⟩,
      _, means_code _, .refl, rest, means, inside.advance (.step calls.step)⟩
    have := fits.opened other
    simp only [List.mem_cons, exists_eq_or_imp]
    grind [Memo.get_set]
  next isOpen =>
    have ⟨runEnters, framesEnter⟩ := inside.enters calls.enters
    have cycles : case.Cycles (case.start key) := by
      obtain ⟨frame, onStack, rfl⟩ | earlier := fits.opened key isOpen
      · exact ⟨_, framesEnter frame onStack, framesEnter frame onStack⟩
      · exact earlier
    refine ⟨⟨fits.sound, fun other otherOpen => .inr ?_⟩, (runEnters.cycles cycles).endless⟩
    obtain ⟨frame, onStack, rfl⟩ | earlier := fits.opened other otherOpen
    · exact (framesEnter frame onStack).cycles cycles
    · exact earlier
  next final ended =>
    exact ⟨fits, rest, means, inside.advance (calls.skip (fits.sound key final ended))⟩

theorem step_right {machine : Machine} (right : Progress.Right case run (.running machine)) :
    (machine.step case).Right case run := by
  obtain ⟨pose, code, stack, memo⟩ := machine
  obtain ⟨fits, todo, means, inside⟩ := right
  cases means with
  | move next | left next => exact ⟨fits, _, next, inside.advance (.step rfl)⟩
  | call next => exact enter_right fits inside (calls_body ..) next
  | branch yes no =>
    rw [Machine.step]
    split
    next holds => exact ⟨fits, _, yes, inside.advance (.step (if_pos holds))⟩
    next fails => exact ⟨fits, _, no, inside.advance (.step (if_neg fails))⟩
  | «until» found next =>
    rw [Machine.step]
    split
    next holds => exact ⟨fits, _, next, inside.advance (.step (if_pos holds))⟩
    next fails => exact enter_right fits inside (calls_loop found fails _) next
  | «return» =>
    cases stack with
    | nil => exact ⟨fits, inside⟩
    | cons frame stack =>
      obtain ⟨ends, rest, next, outside⟩ := inside
      refine ⟨⟨fits.sound.ended ends, fun other isOpen => ?_⟩,
        rest, next, outside.advance (ends.before rest)⟩
      have := fits.opened other
      grind [Memo.get_set]

end Karel
