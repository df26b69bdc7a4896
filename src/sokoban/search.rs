//! Best-first branch and bound on `step + dis`.

use super::board::{Board, Side};
use super::reach::{self, Reach, Sides};

/// How many cells the search from the target may visit before it gives up its proof.
const BACKWARD_CELLS: usize = 256;

/// A box, the side that the keeper is on, and `step + dis`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub cell: usize,
    pub side: Side,
    pub bound: u32,
}

/// Watches the search. The calls compile to nothing for `()`.
pub(super) trait Observer {
    /// Whether a hopeless board may be given up before any node is made.
    const ALLOWS_SHORTCUT: bool = true;

    /// `node` left the heap; it stands for every node with that box and a keeper on `sides`.
    fn take(&mut self, _node: Node, _sides: Sides) {}

    /// `child` of the node last taken entered the heap.
    fn branch(&mut self, _child: Node) {}
}

impl Observer for () {}

/// The least number of pushes that brings the box to the target, if any does.
pub fn least_pushes(board: &Board) -> Option<u32> {
    search(board, &mut ()).map(|goal| goal.bound)
}

/// The node that first has the box on the target.
pub(super) fn search<O: Observer>(board: &Board, observer: &mut O) -> Option<Node> {
    if O::ALLOWS_SHORTCUT && is_hopeless(board) {
        return None;
    }
    let grid = &board.grid;
    let pack = |cell: usize, side: Side| (cell << 2 | side as usize) as u32;
    let (stride, target) = (grid.stride() as u32, grid.cell(board.target) as u32);
    let (target_row, target_col) = (target / stride, target % stride);
    let mut reach = Reach::new(grid);
    let mut taken: Vec<Sides> = vec![0; grid.len()];

    // A push changes the bound by 0 or 2, so two stacks are the whole heap.
    let mut bound = board.box_at.distance(board.target) as u32;
    let mut now = vec![pack(grid.cell(board.box_at), reach::first_side(board)?)];
    let mut later = Vec::new();
    while !now.is_empty() {
        while let Some(packed) = now.pop() {
            let (cell, side) = (packed as usize >> 2, Side::ALL[packed as usize & 3]);
            if taken[cell] >> side as u8 & 1 == 1 {
                continue;
            }
            let (sides, free) = reach.sides(cell, side);
            taken[cell] |= sides;
            observer.take(Node { cell, side, bound }, sides);
            if cell == target as usize {
                return Some(Node { cell, side, bound });
            }

            let (row, col) = (cell as u32 / stride, cell as u32 % stride);
            let mut push = |towards: Side, is_closer: bool| {
                let side = towards.opposite();
                let ahead = grid.beside(cell, towards);
                if (sides & !taken[ahead]) >> side as u8 & free >> towards as u8 & 1 == 1 {
                    let (stack, rise) = if is_closer { (&mut now, 0) } else { (&mut later, 2) };
                    stack.push(pack(ahead, side));
                    observer.branch(Node { cell: ahead, side, bound: bound + rise });
                }
            };
            // The longer leg goes on top, which keeps both ways open for as long as possible.
            let rows_first = row.abs_diff(target_row) < col.abs_diff(target_col);
            for vertical in [rows_first, !rows_first] {
                if vertical {
                    push(Side::Up, row > target_row);
                    push(Side::Down, row < target_row);
                } else {
                    push(Side::Left, col > target_col);
                    push(Side::Right, col < target_col);
                }
            }
        }
        std::mem::swap(&mut now, &mut later);
        bound += 2;
    }
    None
}

/// Pulls the box away from the target with a keeper who can be anywhere. If that soon runs out of
/// cells without meeting the box, there is no solution.
fn is_hopeless(board: &Board) -> bool {
    let mut reached = std::collections::BTreeSet::from([board.target]);
    let mut open = vec![board.target];
    while let Some(place) = open.pop() {
        if place == board.box_at || reached.len() > BACKWARD_CELLS {
            return false;
        }
        for side in Side::ALL {
            let from = place.step(side);
            if board.is_free(from) && board.is_free(from.step(side)) && reached.insert(from) {
                open.push(from);
            }
        }
    }
    true
}
