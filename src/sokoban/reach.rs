//! Which sides of the box the keeper can walk to, in constant time.
//!
//! The grid is planar, so two free sides are cut off from each other exactly when one component
//! of walls touches the ring around the box on both arcs between them.

use super::board::{Board, Grid, Side};
use super::components::{Components, Kind};

/// A set of sides, as bits in the order of [`Side::ALL`].
pub(super) type Sides = u8;

/// The ring clockwise from the top, as positions in the 3 × 3 block around the box.
const RING: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];

/// What one 3 × 3 block says by itself.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Ring {
    free: Sides,
    /// The free sides, split into the groups that the ring itself links, clockwise.
    groups: [Sides; 4],
    /// For each group, the row and column of the wall that ends it.
    walls: [(u8, u8); 4],
    group_count: u8,
}

static RINGS: [Ring; 512] = {
    let mut rings = [Ring { free: 0, groups: [0; 4], walls: [(0, 0); 4], group_count: 0 }; 512];
    let mut block = 0;
    while block < 512 {
        let ring = &mut rings[block];
        let mut first_wall = 0;
        while first_wall < 7 && block >> RING[first_wall] & 1 == 1 {
            first_wall += 1;
        }
        let (mut group, mut turn) = (0, 1);
        while turn <= 8 {
            let at = (first_wall + turn) % 8;
            let is_free = block >> RING[at] & 1 == 1;
            if is_free && at % 2 == 0 {
                group |= 1 << (at / 2);
            }
            if (!is_free || turn == 8) && group != 0 {
                ring.groups[ring.group_count as usize] = group;
                ring.walls[ring.group_count as usize] = (RING[at] as u8 / 3, RING[at] as u8 % 3);
                ring.group_count += 1;
                ring.free |= group;
                group = 0;
            }
            turn += 1;
        }
        block += 1;
    }
    rings
};

pub(super) struct Reach<'a> {
    grid: &'a Grid,
    /// Labelled when first needed: in open space the ring alone decides.
    walls: Option<Components>,
}

impl<'a> Reach<'a> {
    pub fn new(grid: &'a Grid) -> Self {
        Self { grid, walls: None }
    }

    /// With the box on `cell` and the keeper on its `side`: the sides that the keeper can reach,
    /// and the sides that are free.
    #[inline]
    pub fn sides(&mut self, cell: usize, side: Side) -> (Sides, Sides) {
        let (free, stride) = (&self.grid.free, self.grid.stride());
        let corner = cell - stride - 1;
        let block =
            free.three(corner) | free.three(cell - 1) << 3 | free.three(cell + stride - 1) << 6;
        let ring = &RINGS[block];
        if ring.group_count == 1 {
            return (ring.free, ring.free);
        }
        (self.around_walls(ring, corner, side), ring.free)
    }

    fn around_walls(&mut self, ring: &Ring, corner: usize, side: Side) -> Sides {
        let grid = self.grid;
        let walls = self.walls.get_or_insert_with(|| Components::of(grid, Kind::Walls));
        let mut label_after = |group: usize| {
            let (row, col) = ring.walls[group];
            walls.label(corner + usize::from(row) * grid.stride() + usize::from(col))
        };
        let count = usize::from(ring.group_count);
        let own = ring.groups.iter().position(|group| group >> side as u8 & 1 == 1).unwrap_or(0);
        if count == 2 {
            return if label_after(0) == label_after(1) { ring.groups[own] } else { ring.free };
        }
        let clockwise = |turn| if own + turn < count { own + turn } else { own + turn - count };
        let mut labels = [0; 4];
        for (turn, label) in labels[..count].iter_mut().enumerate() {
            *label = label_after(clockwise(turn));
        }
        let mut linked = ring.groups[own];
        for turn in 1..count {
            let (one_arc, other_arc) = labels[..count].split_at(turn);
            if !one_arc.iter().any(|label| other_arc.contains(label)) {
                linked |= ring.groups[clockwise(turn)];
            }
        }
        linked
    }
}

/// A side of the box that the keeper can walk to from the start.
pub(super) fn first_side(board: &Board) -> Option<Side> {
    let mut sides = Side::ALL.into_iter().filter(|&side| board.is_free(board.box_at.step(side)));
    let is_near = |&side: &Side| board.box_at.step(side).distance(board.keeper) <= 1;
    sides.clone().find(is_near).or_else(|| {
        let mut grid = board.grid.clone();
        grid.set_free(board.box_at, false);
        let mut floors = Components::of(&grid, Kind::Floors);
        let keepers = floors.label(grid.cell(board.keeper));
        sides.find(|&side| floors.label(grid.cell(board.box_at.step(side))) == keepers)
    })
}
