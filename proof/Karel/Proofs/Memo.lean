import Karel.Memo
import Karel.Proofs.Entering

/-! # The memo is a map, and what it means for it to be right -/

namespace Karel

theorem getD_update {α : Type} (array : Array α) (index other : Nat) (blank : α) (change : α → α) :
    (update array index blank change).getD other blank =
      if index = other then change (array.getD other blank) else array.getD other blank := by
  simp only [update, Array.getD_eq_getD_getElem?, Array.getElem?_modify]
  grind

theorem Owner.index_injective {one other : Owner} (same : one.index = other.index) :
    one = other := by
  rcases one with ⟨_, _⟩ | _ <;> rcases other with ⟨_, _⟩ | _ <;>
    simp [Owner.index] at same ⊢ <;> omega

theorem Place.index_injective {one other : Place} (owners : one.owner = other.owner)
    (same : one.index = other.index) : one = other := by
  rcases one with _ | ⟨_, _⟩ <;> rcases other with _ | ⟨_, _⟩ <;>
    simp_all [Place.owner, Place.index]

theorem Pose.index_injective {one other : Pose} (rows : one.row = other.row)
    (same : one.index = other.index) : one = other := by
  obtain ⟨_, _, first⟩ := one
  obtain ⟨_, _, second⟩ := other
  cases first <;> cases second <;> simp [Pose.index] at rows same ⊢ <;> omega

@[simp] theorem Memo.get_empty (key : Key) : Memo.get {} key = .unknown := by
  simp [Memo.get]

theorem Memo.get_set (memo : Memo) (key other : Key) (entry : Entry) :
    (memo.set key entry).get other = if key = other then entry else memo.get other := by
  by_cases same : key = other
  · simp only [Memo.get, Memo.set, getD_update, same, if_true]
  · simp only [Memo.get, Memo.set, if_neg same]
    rw [getD_update]; split <;> try with_reducible rfl
    rw [getD_update]; split <;> try with_reducible rfl
    rw [getD_update]; split <;> try with_reducible rfl
    rw [getD_update]; split <;> try with_reducible rfl
    rename_i owners places rows poses
    have place := Place.index_injective (Owner.index_injective owners) places
    have pose := Pose.index_injective rows poses
    cases key; cases other; simp_all

/-- Each entry that has ended says truly where. -/
def Memo.Sound (memo : Memo) (case : Case) : Prop :=
  ∀ key final, memo.get key = .ended final → case.Reaches (case.start key) ⟨final, []⟩

variable {case : Case} {memo : Memo}

theorem Memo.sound_empty : Memo.Sound {} case := by
  simp [Memo.Sound]

theorem Memo.Sound.opened (sound : memo.Sound case) (key : Key) :
    (memo.set key .opened).Sound case := by
  intro other final
  rw [Memo.get_set]
  split
  · nofun
  · exact sound other final

theorem Memo.Sound.ended (sound : memo.Sound case) {key : Key} {final : Pose}
    (ends : case.Reaches (case.start key) ⟨final, []⟩) :
    (memo.set key (.ended final)).Sound case := by
  intro other otherFinal
  rw [Memo.get_set]
  split
  · rintro ⟨⟩; subst other; exact ends
  · exact sound other otherFinal

end Karel
