import Karel.Checker
import Karel.Input

/-!
# `karel-verified FILE [CERT]`

Prints what `check` returns. The exit status is that of `karel check`: 0 if the certificate is
accepted, 1 if it is rejected, and 2 if a file cannot be read.
-/

open Karel

def usage : String := "Check a certificate with the proved checker, and print the answers that it proves

Usage: karel-verified FILE [CERT]

A missing CERT, or `-` for one of the two, is standard input.
Exit status: 0 accepted, 1 rejected, 2 the job could not be done."

/-- Reads a file of up to `limit` MiB. It may be a pipe, and endless. -/
def readBytes (path : String) (limit : Nat) : IO ByteArray := do
  let stream ← if path == "-" then IO.getStdin else .ofHandle <$> IO.FS.Handle.mk path .read
  let mut bytes := ByteArray.empty
  for _ in [0:limit + 2] do
    let piece ← stream.read (1024 * 1024)
    if piece.isEmpty then break
    bytes := bytes ++ piece
  if bytes.size > limit * 1024 * 1024 then throw (.userError s!"it is larger than {limit} MiB")
  return bytes

def describe (path : String) : String :=
  if path == "-" then "standard input" else path

def readOrExplain (path : String) (limit : Nat) : IO ByteArray := do
  try readBytes path limit
  catch error =>
    throw (.userError s!"cannot read {describe path}: {(toString error).takeWhile (· != '\n')}")

def verify (input certificate : String) : IO UInt32 := do
  let case ← match readCase (← readOrExplain input 8) with
    | .ok case => pure case
    | .error rejection => throw (.userError s!"{describe input}: {rejection.message}")
  match check case (← readOrExplain certificate 512) with
  | .ok answers =>
    answers.forM IO.println
    (← IO.getStdout).flush
    return 0
  | .error rejection =>
    IO.eprintln s!"{describe certificate} is rejected: {rejection.message}"
    return 1

def main (arguments : List String) : IO UInt32 := do
  try
    match arguments with
    | ["-h"] | ["--help"] => IO.println usage; return 0
    | ["-"] | ["-", "-"] => throw (.userError "only one file can be standard input")
    | [input] => verify input "-"
    | [input, certificate] => verify input certificate
    | _ => IO.eprintln usage; return 2
  catch error =>
    IO.eprintln s!"karel-verified: {error}"
    return 2
