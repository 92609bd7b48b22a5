import Karel.Text

/-!
# How programs are written

`spell` is the statement's grammar. The parser is proved to be its exact inverse.
-/

namespace Karel

def Condition.letter : Condition → Char
  | .blocked => 'b'
  | .facing heading => heading.letter

def spell : Program → List Char
  | [] => []
  | .move :: rest => 'm' :: spell rest
  | .left :: rest => 'l' :: spell rest
  | .call name :: rest => name.letter :: spell rest
  | .branch condition yes no :: rest =>
    ['i', condition.letter, '('] ++ spell yes ++ [')', '('] ++ spell no ++ [')'] ++ spell rest
  | .loop condition body :: rest =>
    ['u', condition.letter, '('] ++ spell body ++ [')'] ++ spell rest

def readCondition (letter : Char) : Option Condition :=
  if letter = 'b' then some .blocked else (readHeading letter).map .facing

/-- Reads commands up to a closing bracket or the end, and returns them with the unread text. -/
def readCommands : (fuel : Nat) → List Char → Option (Program × List Char)
  | 0, _ => none
  | fuel + 1, text =>
    let andRest (command : Command) (text : List Char) :=
      (readCommands fuel text).map fun (rest, text) => (command :: rest, text)
    match text with
    | [] => some ([], [])
    | ')' :: text => some ([], ')' :: text)
    | 'm' :: text => andRest .move text
    | 'l' :: text => andRest .left text
    | 'i' :: letter :: '(' :: text =>
      match readCondition letter, readCommands fuel text with
      | some condition, some (yes, ')' :: '(' :: text) =>
        match readCommands fuel text with
        | some (no, ')' :: text) => andRest (.branch condition yes no) text
        | _ => none
      | _, _ => none
    | 'u' :: letter :: '(' :: text =>
      match readCondition letter, readCommands fuel text with
      | some condition, some (body, ')' :: text) => andRest (.loop condition body) text
      | _, _ => none
    | letter :: text => (readName letter).bind fun name => andRest (.call name) text

def readProgram (text : List Char) : Option Program :=
  match readCommands (text.length + 1) text with
  | some (program, []) => some program
  | _ => none

end Karel
