import Karel.Place

/-!
# The memo

An entry for each place and pose, in nested arrays that grow when they are written to. A look-up is
four array reads, and an update is made in place, which certificates of millions of lines need.
-/

namespace Karel

inductive Entry
  | unknown
  /-- Started, and not ended. In the checker, this is what an `inf` line records. -/
  | opened
  | ended (final : Pose)
  deriving DecidableEq

/-- Changes one element, after padding the array with `blank` to reach it. -/
@[inline] def update {α : Type} (array : Array α) (index : Nat) (blank : α) (change : α → α) :
    Array α :=
  let padded :=
    if index < array.size then array else array ++ Array.replicate (index + 1 - array.size) blank
  padded.modify index change

def Owner.index : Owner → Nat
  | .procedure name => name
  | .run index => 26 + index

def Place.owner : Place → Owner
  | .body name => .procedure name
  | .loop site => site.owner

/-- Tells apart the places of one owner. -/
def Place.index : Place → Nat
  | .body _ => 0
  | .loop site => site.offset + 1

/-- Tells apart the poses of one row. -/
def Pose.index (pose : Pose) : Nat :=
  4 * pose.column + match pose.heading with | .north => 0 | .east => 1 | .south => 2 | .west => 3

/-- Indexed by owner, place, row, and pose in the row. -/
structure Memo where
  entries : Array (Array (Array (Array Entry))) := #[]

def Memo.get (memo : Memo) (key : Key) : Entry :=
  memo.entries.getD key.place.owner.index #[]
    |>.getD key.place.index #[]
    |>.getD key.pose.row #[]
    |>.getD key.pose.index .unknown

def Memo.set (memo : Memo) (key : Key) (entry : Entry) : Memo where
  entries :=
    update memo.entries key.place.owner.index #[] fun places =>
      update places key.place.index #[] fun rows =>
        update rows key.pose.row #[] fun poses =>
          update poses key.pose.index .unknown fun _ => entry

end Karel
