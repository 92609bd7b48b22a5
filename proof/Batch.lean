import Karel.Checker
import Karel.Input
import Karel.Interpreter

/-!
# `karel-batch`

Runs the definitions on many files in one process, for the tests that compare them with the Rust.
Each input, or each input and certificate, gets one line of output.
-/

open Karel

/-- The plain machine's answer, if it halts in time. It cannot say `inf`. -/
def simulate (case : Case) : (fuel : Nat) → State → String
  | _, ⟨pose, []⟩ => toString pose
  | 0, _ => "out of fuel"
  | fuel + 1, state => simulate case fuel (case.step state)

def joined {α : Type} [ToString α] (answers : List α) : String :=
  ", ".intercalate (answers.map toString)

def report (input : String) (describe : Case → String) : IO Unit := do
  match readCase (← IO.FS.readBinFile input) with
  | .ok case => IO.println (describe case)
  | .error rejection => IO.println s!"unreadable at {rejection.message}"

def checkPairs : List String → IO Unit
  | [] => pure ()
  | [_] => throw (.userError "an input has no certificate")
  | input :: certificate :: rest => do
    let certificate ← IO.FS.readBinFile certificate
    report input fun case =>
      match check case certificate with
      | .ok answers => joined answers
      | .error rejection => s!"rejected at {rejection.message}"
    checkPairs rest

def main : List String → IO Unit
  | "semantics" :: fuel :: inputs => inputs.forM fun input =>
    report input fun case =>
      joined (case.runs.map fun run => simulate case fuel.toNat! ⟨run.start, run.program⟩)
  | "model" :: fuel :: inputs => inputs.forM fun input =>
    report input fun case => ((interpret case fuel.toNat!).map joined).getD "out of fuel"
  | "check" :: files => checkPairs files
  | _ => throw (.userError "usage: karel-batch semantics|model FUEL FILE... | check (FILE CERT)...")
