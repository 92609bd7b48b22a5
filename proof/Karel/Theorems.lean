import Karel.Input
import Karel.Proofs.Checker
import Karel.Proofs.Syntax
import Karel.Proofs.Termination

/-!
# The theorems

`Case`, `IsAnswer` and `IsOutput` are defined in `Semantics.lean`. Nothing is assumed of a case, not
even the contest's limits.
-/

namespace Karel

/-- A run halts at one pose, or else never ends. -/
theorem exactly_one_answer (case : Case) (run : Run) :
    ∃ answer, case.IsAnswer run answer ∧ ∀ other, case.IsAnswer run other → other = answer :=
  have ⟨answer, isAnswer⟩ := answer_exists case run
  ⟨answer, isAnswer, fun _ isOther => answer_unique isOther isAnswer⟩

/-- Whatever the bytes of a certificate are, the answers that `check` returns are the true ones. -/
theorem checker_sound (case : Case) (certificate : ByteArray) (answers : List Answer) :
    check case certificate = .ok answers → case.IsOutput answers :=
  check_right

/-- The interpreter stops after finitely many steps, with the true answers. -/
theorem interpreter_correct (case : Case) :
    ∃ enough answers, case.IsOutput answers ∧ ∀ fuel ≥ enough, interpret case fuel = some answers :=
  interpret_right case

/-- The parser returns the program that the text spells, and fails only if there is none. -/
theorem parser_exact (text : List Char) (program : Program) :
    readProgram text = some program ↔ spell program = text :=
  readProgram_iff

/-! ## They are not vacuous

The example of `docs/certificates.md`. Lean's kernel does the computing.
-/

/-- `A=ub(m)l` and `B=llB` on three free cells, with the runs `A` and `AB`. -/
def sample : Case where
  board := #[#[true, true, true]]
  body | 0 => [.loop .blocked [.move], .left] | 1 => [.left, .left, .call 1] | _ => []
  runs := [⟨⟨1, 1, .east⟩, [.call 0]⟩, ⟨⟨1, 1, .east⟩, [.call 0, .call 1]⟩]

def sampleAnswers : List Answer := [.halt ⟨1, 3, .north⟩, .inf]

def sampleCertificate : String := "karel-certificate 1
halt A:1 1 2 e 1 3 e
halt A:1 1 1 e 1 3 e
halt A 1 1 e 1 3 n
inf B 1 3 n
inf B 1 3 s
answer 1 3 n
answer inf
end"

/-- Two lines that would justify each other. -/
def circularCertificate : String := "karel-certificate 1
halt B 1 3 n 1 3 n
halt B 1 3 s 1 3 n
answer 1 3 n
answer 1 3 n
end"

deriving instance DecidableEq for Rejection, Except

-- The plain machine does halt, and not at once.
example : sample.HaltsAt ⟨⟨1, 1, .east⟩, [.call 0]⟩ ⟨1, 3, .north⟩ := ⟨7, rfl⟩
example : (sample.after 6 ⟨⟨1, 1, .east⟩, [.call 0]⟩).todo = [.left] := rfl

-- The checker does accept, and so proves an `inf`.
example : sample.NeverEnds ⟨⟨1, 1, .east⟩, [.call 0, .call 1]⟩ :=
  (checker_sound sample sampleCertificate.toUTF8 sampleAnswers (by decide +kernel)).2 1 _ .inf rfl rfl

-- It does not accept everything.
example : check sample circularCertificate.toUTF8 =
    .error ⟨2, "the walk reaches `B 1 3 s`, which is on no earlier `halt` line"⟩ := by decide +kernel

-- The interpreter gives both kinds of answer, and a wrong output is not a true one.
example : interpret sample 20 = some sampleAnswers := by decide +kernel
example : ¬sample.IsOutput [.inf, .inf] := fun wrong => wrong.2 0 _ _ rfl rfl 7 rfl

example : readProgram "ub(m)l".toList = some (sample.body 0) := rfl

end Karel
