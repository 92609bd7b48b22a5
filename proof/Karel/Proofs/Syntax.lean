import Karel.Syntax

/-! # The parser is the inverse of `spell` -/

namespace Karel

theorem readName_letter : ∀ name : Name, readName name.letter = some name := by
  decide

theorem readCondition_letter (condition : Condition) :
    readCondition condition.letter = some condition := by
  rcases condition with _ | _ | _ | _ | _ <;> rfl

theorem letter_of_readName {letter : Char} {name : Name} (reads : readName letter = some name) :
    name.letter = letter := by
  unfold readName at reads
  split at reads <;> cases reads
  next isCapital => simp [Name.letter, Nat.add_sub_cancel' isCapital.1]

theorem letter_of_readCondition {letter : Char} {condition : Condition}
    (reads : readCondition letter = some condition) : condition.letter = letter := by
  unfold readCondition readHeading at reads
  split at reads
  next => cases reads; subst letter; rfl
  next => split at reads <;> cases reads <;> rfl

theorem spell_of_readCommands {fuel : Nat} {text unread : List Char} {program : Program}
    (reads : readCommands fuel text = some (program, unread)) : spell program ++ unread = text := by
  induction fuel generalizing text program unread with
  | zero => contradiction
  | succ fuel ih =>
    simp only [readCommands] at reads
    repeat' split at reads
    all_goals try simp only [Option.map_eq_some_iff, Option.bind_eq_some_iff, Prod.exists] at reads
    all_goals grind [spell, → letter_of_readCondition, → letter_of_readName]

theorem readCommands_spell (program : Program) {fuel : Nat} {unread : List Char}
    (closes : unread = [] ∨ ∃ text, unread = ')' :: text) (enough : (spell program).length < fuel) :
    readCommands fuel (spell program ++ unread) = some (program, unread) := by
  fun_induction spell program generalizing fuel unread
  all_goals obtain ⟨fuel, rfl⟩ := Nat.exists_eq_add_one.mpr (Nat.zero_lt_of_lt enough)
  all_goals simp only [List.length_append, List.length_cons, List.length_nil] at enough
  next => obtain rfl | ⟨_, rfl⟩ := closes <;> simp [readCommands]
  next ih => simp [readCommands, @ih fuel _ closes (by omega)]
  next ih => simp [readCommands, @ih fuel _ closes (by omega)]
  next name _ ih =>
    have plain : ∀ name : Name, name.letter ∉ [')', 'm', 'l', 'i', 'u'] := by decide
    have := plain name
    simp only [readCommands, List.cons_append]
    split <;> simp_all [-List.cons.injEq] <;> grind [readName_letter]
  next yes no rest =>
    simp [readCommands, readCondition_letter, @yes fuel _ (.inr ⟨_, rfl⟩) (by omega),
      @no fuel _ (.inr ⟨_, rfl⟩) (by omega), @rest fuel _ closes (by omega)]
  next body rest =>
    simp [readCommands, readCondition_letter, @body fuel _ (.inr ⟨_, rfl⟩) (by omega),
      @rest fuel _ closes (by omega)]

theorem readProgram_iff {text : List Char} {program : Program} :
    readProgram text = some program ↔ spell program = text := by
  constructor
  · unfold readProgram
    split <;> rintro ⟨⟩
    next reads => simpa using spell_of_readCommands reads
  · rintro rfl
    have reads := readCommands_spell program (.inl rfl) (Nat.lt_add_one _)
    rw [List.append_nil] at reads
    simp [readProgram, reads]

end Karel
