import Karel.Checker
import Karel.Proofs.Code
import Karel.Proofs.Memo

/-! # Whatever the checker accepts is true -/

namespace Karel

variable {case : Case} {memo : Memo} {checker next : Checker} {key : Key} {state : State}

-- Unfolding these is slow, and never needed.
attribute [local irreducible] Memo.get Memo.set objection Case.code Case.main

/-- The plain machine does what the walk did. -/
def Walk.Follows (case : Case) (state : State) : Walk → Prop
  | .ends final => case.Reaches state ⟨final, []⟩
  | .reaches key => case.Enters state key

theorem Walk.Follows.back {middle : State} {outcome : Walk} (follows : outcome.Follows case middle)
    (reaches : case.Reaches state middle) : outcome.Follows case state := by
  cases outcome with
  | ends => exact reaches.trans follows
  | reaches => exact reaches.enters follows

theorem walk_follows {code : Code} {todo : Program} (sound : memo.Sound case)
    (means : case.Means code todo) (pose : Pose) :
    (walk case.board memo pose code).Follows case ⟨pose, todo⟩ := by
  induction means generalizing pose <;> rw [walk]
  case «return» => exact .refl
  case move ih => exact (ih (pose.move case.board)).back (.step rfl)
  case left ih => exact (ih pose.turnLeft).back (.step rfl)
  case branch yes no =>
    split
    next holds => exact (yes pose).back (.step (if_pos holds))
    next fails => exact (no pose).back (.step (if_neg fails))
  case call ih =>
    split
    next final ended => exact (ih final).back ((calls_body ..).skip (sound _ _ ended))
    next => exact (calls_body ..).enters
  case «until» found _ ih =>
    split
    next holds => exact (ih pose).back (.step (if_pos holds))
    next fails =>
      split
      next final ended => exact (ih final).back ((calls_loop found fails _).skip (sound _ _ ended))
      next => exact (calls_loop found fails _).enters

/-- The key has an `inf` line, or will have to. -/
def Checker.Promises (checker : Checker) (key : Key) : Prop :=
  checker.memo.get key = .opened ∨ ∃ debt ∈ checker.debts, debt.key = key

/-- The answer is true, provided that all promised keys are endless. -/
def Checker.Supports (checker : Checker) (case : Case) (state : State) : Answer → Prop
  | .halt final => case.Reaches state ⟨final, []⟩
  | .inf => ∃ key, checker.Promises key ∧ case.Enters state key

theorem Checker.Supports.mono (keeps : ∀ key, checker.Promises key → next.Promises key) :
    ∀ {answer}, checker.Supports case state answer → next.Supports case state answer
  | .halt _, ends => ends
  | .inf, ⟨key, promised, enters⟩ => ⟨key, keeps key promised, enters⟩

/-- What holds after each line. -/
structure Checker.Right (checker : Checker) (case : Case) : Prop where
  halts : checker.memo.Sound case
  infs : ∀ key, checker.memo.get key = .opened → checker.Supports case (case.start key) .inf
  answers : ∀ (index : Nat) run answer, case.runs[index]? = some run →
    checker.answers[index]? = some answer → checker.Supports case ⟨run.start, run.program⟩ answer

theorem unknown_of_no_objection (none : objection case memo key = none) :
    memo.get key = .unknown := by
  unfold objection at none
  split at none <;> simp_all

namespace Checker.Right

theorem haltLine {claim : Pose} (right : checker.Right case)
    (accepts : checker.haltLine case key claim = .ok next) : next.Right case := by
  have follows := walk_follows right.halts (means_code key.place) key.pose
  revert accepts
  fun_cases Checker.haltLine case checker key claim <;> rintro ⟨⟩
  next allowed walks =>
    have unknown := unknown_of_no_objection allowed
    rw [walks] at follows
    refine ⟨right.halts.ended follows, fun other isOpen => (right.infs other ?_).mono ?_,
      fun index run answer isRun isAnswer => (right.answers index run answer isRun isAnswer).mono ?_⟩
    all_goals grind [Checker.Promises, Memo.get_set]

theorem infLine {line : Nat} (right : checker.Right case)
    (accepts : checker.infLine case line key = .ok next) : next.Right case := by
  have follows := walk_follows right.halts (means_code key.place) key.pose
  revert accepts
  fun_cases Checker.infLine case checker line key <;> try (rintro ⟨⟩; done)
  next reached walks _ memo debts =>
    intro accepts
    have keeps : ∀ other, checker.Promises other → next.Promises other := by
      cases accepts
      rintro other (isOpen | ⟨debt, owed, rfl⟩)
      · exact .inl (by simp [memo, Memo.get_set, isOpen])
      · rw [← checker.debts.takeWhile_append_dropWhile (p := (·.isPaid memo))] at owed
        obtain paid | kept := List.mem_append.mp owed
        · exact .inl (eq_of_beq (List.all_eq_true.mp List.all_takeWhile debt paid))
        · exact .inr ⟨debt, List.mem_cons_of_mem _ kept, rfl⟩
    cases accepts
    rw [walks] at follows
    refine ⟨right.halts.opened key, fun other isOpen => ?_,
      fun index run answer isRun isAnswer => (right.answers index run answer isRun isAnswer).mono keeps⟩
    by_cases same : key = other
    · exact ⟨reached, .inr ⟨_, List.mem_cons_self, rfl⟩, same ▸ follows⟩
    · exact (right.infs other (by simpa [memo, Memo.get_set, same] using isOpen)).mono keeps

/-- An answer that the next run's walk supports can be added. -/
theorem append {run : Run} {answer : Answer} (right : checker.Right case)
    (isRun : case.runs[checker.answers.length]? = some run)
    (supported : checker.Supports case ⟨run.start, run.program⟩ answer) :
    Checker.Right { checker with part := .answers, answers := checker.answers ++ [answer] } case := by
  refine ⟨right.halts, right.infs, fun index other claim isOther isClaim => ?_⟩
  have := right.answers index other claim isOther
  exact Checker.Supports.mono (checker := checker) (fun _ => id) (by grind)

theorem answerLine {claim : Answer} (right : checker.Right case)
    (accepts : checker.answerLine case claim = .ok next) : next.Right case := by
  simp only [Checker.answerLine] at accepts
  split at accepts
  next => contradiction
  next run isRun =>
    have follows := walk_follows right.halts (means_run isRun) run.start
    split at accepts
    next walks =>
      rw [walks] at follows
      split at accepts <;> cases accepts
      exact right.append isRun follows
    next key walks =>
      rw [walks] at follows
      split at accepts
      next isOpen =>
        split at accepts <;> cases accepts
        exact right.append isRun ⟨key, .inl isOpen, follows⟩
      next => contradiction

theorem part (right : checker.Right case) (part : Part) : Checker.Right { checker with part } case :=
  ⟨right.halts, right.infs, right.answers⟩

theorem visit {line : Nat} {words : List Word} (right : checker.Right case)
    (accepts : checker.visit case line words = .ok next) : next.Right case := by
  revert accepts
  fun_cases Checker.visit case checker line words
  all_goals first
    | with_reducible exact right.haltLine
    | with_reducible exact right.infLine
    | with_reducible exact right.answerLine
    | rintro ⟨⟩ <;> exact right.part _

/-- Once every debt is paid, the `inf` lines are a closed set. -/
theorem finish {line : Nat} {answers : List Answer} (right : checker.Right case)
    (accepts : checker.finish case line = .ok answers) : case.IsOutput answers := by
  revert accepts
  fun_cases Checker.finish case checker line <;> rintro ⟨⟩
  next complete paid =>
    have isOpen : ∀ key, checker.Promises key → checker.memo.get key = .opened := by
      rintro key (isOpen | ⟨debt, owed, rfl⟩)
      · exact isOpen
      · simpa [Debt.isPaid] using List.find?_eq_none.mp paid debt (List.mem_reverse.mpr owed)
    refine ⟨complete.2, fun index run answer isRun isAnswer => ?_⟩
    match answer, right.answers index run answer isRun isAnswer with
    | .halt _, ends => exact ends
    | .inf, ⟨_, promised, enters⟩ =>
      exact endless_of_closed checker.Promises (fun key promised => right.infs key (isOpen key promised))
        promised enters

end Checker.Right

/-- What each visit preserves holds at the end of the file. -/
theorem foldLines_preserves {σ : Type} {bytes : ByteArray} {first last : σ} {lines : Nat}
    {visit : σ → Nat → List Word → Except String σ} (holds : σ → Prop) (initially : holds first)
    (preserves : ∀ state line words next, holds state → visit state line words = .ok next → holds next)
    (folds : foldLines bytes visit first = .ok (last, lines)) : holds last := by
  suffices ∀ fuel position line blanks state, holds state →
      foldLines.go bytes visit fuel position line blanks state = .ok (last, lines) → holds last from
    this _ _ _ _ _ initially folds
  intro fuel position line blanks state
  fun_induction foldLines.go bytes visit fuel position line blanks state <;> grind

theorem check_right {certificate : ByteArray} {answers : List Answer}
    (accepts : check case certificate = .ok answers) : case.IsOutput answers := by
  unfold check at accepts
  split at accepts
  next folds =>
    have initially : Checker.Right {} case := ⟨Memo.sound_empty, by simp, by simp⟩
    exact (foldLines_preserves (Checker.Right · case) initially (fun _ _ _ _ => .visit) folds).finish accepts
  next => contradiction

end Karel
