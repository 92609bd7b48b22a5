//! Moving, turning and conditions, worked out once for each pose of the board.

use karel_language::{Board, Condition, Heading, Pose};

use super::rejection::Cause;

/// A pose's number. A robot that goes straight on meets neighbouring ones, so its facts lie together.
pub type PoseId = u16;

pub struct World {
    columns: usize,
    /// By row, column and heading; `None` on a barrier.
    ids: Vec<Option<PoseId>>,
    poses: Vec<Pose>,
    moved: Vec<PoseId>,
    turned: Vec<PoseId>,
}

/// The pose one cell forward, which may be on a barrier or past the south or east edge.
fn forward(pose: Pose) -> Option<Pose> {
    Some(match pose.heading {
        Heading::North => Pose { row: pose.row.checked_sub(1)?, ..pose },
        Heading::South => Pose { row: pose.row + 1, ..pose },
        Heading::West => Pose { column: pose.column.checked_sub(1)?, ..pose },
        Heading::East => Pose { column: pose.column + 1, ..pose },
    })
}

fn left(pose: Pose) -> Pose {
    let heading = match pose.heading {
        Heading::North => Heading::West,
        Heading::West => Heading::South,
        Heading::South => Heading::East,
        Heading::East => Heading::North,
    };
    Pose { heading, ..pose }
}

impl World {
    pub fn new(board: &Board) -> Self {
        let ids = vec![None; board.rows() * board.columns() * 4];
        let by_row: Vec<(usize, usize)> = board.free_cells().collect();
        let mut by_column = by_row.clone();
        by_column.sort_by_key(|&(_, column)| column);
        let mut poses = Vec::with_capacity(4 * by_row.len());
        for heading in Heading::ALL {
            let cells = if matches!(heading, Heading::East | Heading::West) { &by_row } else { &by_column };
            poses.extend(cells.iter().map(|&(row, column)| Pose::new(row, column, heading)));
        }
        let mut world = Self { columns: board.columns(), ids, poses, moved: Vec::new(), turned: Vec::new() };
        for (id, &pose) in (0..).zip(&world.poses) {
            let index = world.index(pose);
            world.ids[index] = Some(id);
        }
        // A robot stays where it is, unless the change leads to a pose of the board.
        let table = |change: fn(Pose) -> Option<Pose>| {
            let id_after = |pose| world.id(change(pose)?).ok();
            (0..).zip(&world.poses).map(|(id, &pose)| id_after(pose).unwrap_or(id)).collect()
        };
        (world.moved, world.turned) = (table(forward), table(|pose| Some(left(pose))));
        world
    }

    /// How many poses there are.
    pub fn size(&self) -> usize {
        self.poses.len()
    }

    #[inline]
    pub fn id(&self, pose: Pose) -> Result<PoseId, Cause> {
        let (row, column) = pose.cell();
        match self.ids.get(self.index(pose)) {
            Some(&Some(id)) if column < self.columns => Ok(id),
            _ => Err(Cause::NotFree { row, column }),
        }
    }

    pub fn pose(&self, id: PoseId) -> Pose {
        self.poses[usize::from(id)]
    }

    pub fn moved(&self, id: PoseId) -> PoseId {
        self.moved[usize::from(id)]
    }

    pub fn turned(&self, id: PoseId) -> PoseId {
        self.turned[usize::from(id)]
    }

    pub fn holds(&self, condition: Condition, id: PoseId) -> bool {
        match condition {
            Condition::Blocked => self.moved(id) == id,
            Condition::Facing(heading) => self.pose(id).heading == heading,
        }
    }

    fn index(&self, pose: Pose) -> usize {
        let (row, column) = pose.cell();
        (row * self.columns + column) * 4 + pose.heading as usize
    }
}
