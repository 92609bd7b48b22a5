import Karel.Semantics

/-!
# Lines and words

What inputs and certificates have in common. Both are ASCII, so a byte is a character.
-/

namespace Karel

abbrev Word := List Char

/-- Why a file was not accepted. Lines count from 1. -/
structure Rejection where
  line : Nat
  cause : String

def Rejection.message (rejection : Rejection) : String :=
  s!"line {rejection.line}: {rejection.cause}"

def maxLineBytes : Nat := 1000
def maxBlankLines : Nat := 1000

/-- Drops a byte-order mark, and narrows UTF-16. What is not ASCII stays so, and fits no word. -/
def decode (bytes : ByteArray) : ByteArray :=
  let narrow (low high : Nat) : ByteArray :=
    Nat.fold ((bytes.size - 1) / 2) (init := .empty) fun index _ narrowed =>
      let unit := 2 + 2 * index
      let isNarrow := unit + 1 < bytes.size && bytes[unit + high]! == 0
      narrowed.push (if isNarrow then bytes[unit + low]! else 0xFF)
  match (bytes.extract 0 3).data.toList with
  | [0xEF, 0xBB, 0xBF] => bytes.extract 3 bytes.size
  | 0xFF :: 0xFE :: _ => narrow 0 1
  | 0xFE :: 0xFF :: _ => narrow 1 0
  | _ => bytes

@[inline] def charAt (bytes : ByteArray) (position : Nat) : Char :=
  Char.ofUInt8 bytes[position]!

/-- The position after the next LF or CR, looking at no more than `limit` bytes. -/
def lineEnd (bytes : ByteArray) (position : Nat) : (limit : Nat) → Nat
  | 0 => position
  | limit + 1 =>
    if position ≥ bytes.size then position
    else if charAt bytes position == '\n' || charAt bytes position == '\r' then position + 1
    else lineEnd bytes (position + 1) limit

/-- Skips the LF of a CRLF. -/
def nextLine (bytes : ByteArray) (lineEnd : Nat) : Nat :=
  if lineEnd < bytes.size && charAt bytes (lineEnd - 1) == '\r' && charAt bytes lineEnd == '\n' then
    lineEnd + 1
  else lineEnd

/-- The words in `length` bytes from `start`. Going backwards builds each list in order. -/
def wordsIn (bytes : ByteArray) (start length : Nat) : List Word :=
  go length [] []
where
  go : Nat → Word → List Word → List Word
    | 0, word, words => if word.isEmpty then words else word :: words
    | length + 1, word, words =>
      let char := charAt bytes (start + length)
      if char.isWhitespace || char == '\x0c' then
        go length [] (if word.isEmpty then words else word :: words)
      else go length (char :: word) words

/-- Visits each line that is not blank, with its number, and keeps none of them. Also returns the
number after the last line's. -/
def foldLines {σ : Type} (bytes : ByteArray) (visit : σ → Nat → List Word → Except String σ)
    (state : σ) : Except Rejection (σ × Nat) :=
  go bytes.size 0 1 0 state
where
  go : (fuel position line blanks : Nat) → σ → Except Rejection (σ × Nat)
    | 0, _, line, _, state => .ok (state, line)
    | fuel + 1, position, line, blanks, state =>
      let length := lineEnd bytes position (maxLineBytes + 1) - position
      let next := nextLine bytes (position + length)
      let words := wordsIn bytes position length
      if length = 0 then .ok (state, line)
      else if length > maxLineBytes then
        .error ⟨line, s!"the line is longer than {maxLineBytes} bytes"⟩
      else if words.isEmpty then
        if blanks < maxBlankLines then go fuel next (line + 1) (blanks + 1) state
        else .error ⟨line, s!"more than {maxBlankLines} blank lines in a row"⟩
      else match visit state line words with
        | .ok state => go fuel next (line + 1) 0 state
        | .error cause => .error ⟨line, cause⟩

def readNumber (word : Word) : Option Nat :=
  let digits := match word with | '+' :: digits => digits | digits => digits
  if digits.isEmpty || !digits.all Char.isDigit then none
  else some (digits.foldl (fun number digit => 10 * number + (digit.toNat - '0'.toNat)) 0)

def Name.letter (name : Name) : Char :=
  Char.ofNat ('A'.toNat + name)

def readName (letter : Char) : Option Name :=
  if isCapital : 65 ≤ letter.toNat ∧ letter.toNat < 65 + 26 then some ⟨letter.toNat - 65, by omega⟩
  else none

def Heading.letter : Heading → Char
  | .north => 'n' | .east => 'e' | .south => 's' | .west => 'w'

def readHeading : Char → Option Heading
  | 'n' => some .north | 'e' => some .east | 's' => some .south | 'w' => some .west | _ => none

/-- Three words that name a pose on a free cell. -/
def readPose (board : Board) (words : List Word) : Except String Pose :=
  let pose : Option Pose := do
    let [row, column, [heading]] := words | none
    return ⟨← readNumber row, ← readNumber column, ← readHeading heading⟩
  match pose with
  | none => .error "expected a pose: a row and a column from 1, then n, e, s or w"
  | some pose =>
    if board.isFree pose.row pose.column then .ok pose
    else .error s!"row {pose.row}, column {pose.column} is not a free cell"

instance : ToString Pose where
  toString pose := s!"{pose.row} {pose.column} {pose.heading.letter}"

instance : ToString Answer where
  toString | .halt final => toString final | .inf => "inf"

end Karel
