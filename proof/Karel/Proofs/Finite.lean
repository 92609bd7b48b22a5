import Karel.Proofs.Code

/-! # A run enters only finitely many keys -/

namespace Karel

variable {case : Case} {origin state : State} {key : Key}

/-- Karel is on a free cell, or has not left its first. -/
theorem Case.Reaches.cell (reaches : case.Reaches origin state) :
    case.board.isFree state.pose.row state.pose.column ∨
      (state.pose.row = origin.pose.row ∧ state.pose.column = origin.pose.column) := by
  obtain ⟨steps, rfl⟩ := reaches
  induction steps generalizing origin with
  | zero => exact .inr ⟨rfl, rfl⟩
  | succ steps ih =>
    have := @ih (case.step origin)
    rw [Case.after]
    generalize case.after steps (case.step origin) = last at *
    revert this
    fun_cases Case.step case origin <;> grind [Pose.move, Pose.turnLeft, Board.blocks]

/-- Every free cell, among others. -/
def Board.cells (board : Board) : List (Nat × Nat) :=
  (List.range board.size).flatMap fun row =>
    (List.range (board.getD row #[]).size).map fun column => (row + 1, column + 1)

theorem Board.mem_cells {board : Board} {row column : Nat} (free : board.isFree row column) :
    (row, column) ∈ board.cells := by
  unfold Board.isFree at free
  split at free
  next row column =>
    simp only [Board.cells, List.mem_flatMap, List.mem_map, List.mem_range]
    exact ⟨row, by grind, column, by grind, rfl⟩
  next => contradiction

/-- Every body and every loop, among others. -/
def Case.places (case : Case) : List Place :=
  let owners := (List.finRange 26).map Owner.procedure ++ (List.range case.runs.length).map .run
  (List.finRange 26).map .body ++ owners.flatMap fun owner =>
    (List.range (width (case.program owner))).map fun offset => .loop ⟨owner, offset⟩

theorem Case.Calls.mem_places {rest : Program} (calls : case.Calls state key rest) :
    key.place ∈ case.places := by
  obtain ⟨_ | ⟨owner, offset⟩, _⟩ := key
  · simp [Case.places]
  · obtain ⟨_, found⟩ := Option.isSome_iff_exists.mp (calls.written _ rfl)
    have within : offset < width (case.program owner) := loopAt_lt found
    refine List.mem_append_right _ (List.mem_flatMap.mpr ⟨owner, ?_, by simpa using within⟩)
    cases owner with
    | procedure => simp
    | run index =>
      by_cases isRun : index < case.runs.length
      · simpa using isRun
      · simp [Case.program, isRun, width] at within

theorem finitely_many_keys (case : Case) (origin : State) :
    ∃ keys : List Key, ∀ key, case.Enters origin key → key ∈ keys := by
  let cells := (origin.pose.row, origin.pose.column) :: case.board.cells
  let headings : List Heading := [.north, .east, .south, .west]
  refine ⟨case.places.flatMap fun place => cells.flatMap fun cell =>
    headings.map fun heading => ⟨place, cell.1, cell.2, heading⟩, ?_⟩
  rintro key ⟨_, _, toCaller, calls⟩
  simp only [List.mem_flatMap, List.mem_map]
  refine ⟨key.place, calls.mem_places, (key.pose.row, key.pose.column), ?_, key.pose.heading, ?_, rfl⟩
  · obtain free | ⟨row, column⟩ := (toCaller.trans (.step calls.step)).cell
    · exact List.mem_cons_of_mem _ (Board.mem_cells free)
    · exact List.mem_cons.mpr (.inl (Prod.ext row column))
  · cases key.pose.heading <;> simp [headings]

end Karel
