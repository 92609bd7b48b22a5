import Karel.Syntax

/-!
# Reading an input

The statement's input format, within its limits. Line ends, blank lines and spaces are free. The
theorems start from the `Case` that this returns, so this file has to be trusted.
-/

namespace Karel

/-- Consumes the lines that are not blank, each with its number. The last has no words, and stands
for the end of the file. -/
abbrev Reader := StateT (List (Nat × List Word)) (Except Rejection)

/-- Reads the next line with `read`, and gives its errors that line's number. -/
def Reader.line {α : Type} (read : List Word → Except String α) : Reader α
  | [] => .error ⟨1, "the file is empty"⟩
  | (line, words) :: lines =>
    match read words with
    | .ok value => .ok (value, lines)
    | .error cause =>
      .error ⟨line, if words.isEmpty then cause ++ ", found the end of the file" else cause⟩

def Reader.times {α : Type} (count : Nat) (read : Reader α) : Reader (List α) :=
  (List.range count).mapM fun _ => read

def require (holds : Bool) (cause : String) : Except String Unit :=
  if holds then .ok () else .error cause

structure Header where
  (rows columns procedures runs : Nat)

def readHeader (words : List Word) : Except String Header := do
  let some [rows, columns, procedures, runs] := words.mapM readNumber
    | throw "expected four numbers: rows, columns, procedures and runs"
  require (1 ≤ rows ∧ rows ≤ 40) "expected 1 to 40 rows"
  require (1 ≤ columns ∧ columns ≤ 40) "expected 1 to 40 columns"
  require (procedures ≤ 26) "expected at most 26 procedures"
  require (1 ≤ runs ∧ runs ≤ 10) "expected 1 to 10 runs"
  return { rows, columns, procedures, runs }

def readRow (columns : Nat) (text : List Char) : Except String (Array Bool) := do
  require (text.length = columns ∧ text.all (· ∈ ['.', '#']))
    s!"expected a row of {columns} cells, each `.` or `#`"
  return (text.map (· == '.')).toArray

def readBody (defined : List Char) (text : List Char) : Except String Program := do
  require (1 ≤ text.length ∧ text.length ≤ 100) "expected a program of 1 to 100 characters"
  let some program := readProgram text | throw "this is not a well-formed program"
  match text.find? fun letter => letter.isUpper && !defined.contains letter with
  | some letter => throw s!"procedure {letter} is not defined"
  | none => return program

def readProcedure (defined : List Char) (text : List Char) : Except String (Name × Program) := do
  let expected := "expected a procedure, such as `A=ml`"
  let letter :: '=' :: body := text | throw expected
  let some name := readName letter | throw expected
  require (defined.count letter = 1) s!"procedure {letter} is defined twice"
  return (name, ← readBody defined body)

def Reader.case : Reader Case := do
  let header ← line readHeader
  let board := (← times header.rows (line (readRow header.columns ·.flatten))).toArray
  -- A body may call a procedure that is defined later.
  let defined := ((← get).take header.procedures).filterMap (·.2.flatten.head?)
  let procedures ← times header.procedures (line (readProcedure defined ·.flatten))
  let runs ← times header.runs do
    return { start := ← line (readPose board), program := ← line (readBody defined ·.flatten) }
  line (require ·.isEmpty "expected nothing after the last run")
  return { board, body := fun name => (procedures.lookup name).getD [], runs }

def readCase (input : ByteArray) : Except Rejection Case := do
  let (lines, last) ← foldLines (decode input) (fun lines line words => .ok ((line, words) :: lines)) []
  Reader.case.run' ((last, []) :: lines).reverse

end Karel
