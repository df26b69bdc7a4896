//! A solution with the least pushes, down to the keeper's every step.

use std::collections::VecDeque;

use super::board::{Board, Place, Side};
use super::reach::Sides;
use super::search::{Node, Observer, search};

/// One step of the keeper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Its direction.
    pub towards: Side,
    /// Whether it pushes the box.
    pub is_push: bool,
}

impl Move {
    /// Its letter in LURD notation: a capital for a push.
    pub fn letter(self) -> char {
        char::from(if self.is_push { b"URDL" } else { b"urdl" }[self.towards as usize])
    }
}

/// For each cell and side, two bits: the side that the keeper was on when the box arrived.
struct Arrivals(Vec<u8>);

impl Observer for Arrivals {
    fn take(&mut self, node: Node, sides: Sides) {
        for side in (0..4).filter(|side| sides >> side & 1 == 1) {
            self.0[node.cell] |= (node.side as u8) << (2 * side);
        }
    }
}

/// The direction of each push of a best solution.
pub fn pushes(board: &Board) -> Option<Vec<Side>> {
    let mut arrivals = Arrivals(vec![0; board.grid.len()]);
    let Node { mut cell, mut side, bound } = search(board, &mut arrivals)?;
    let mut pushes = vec![Side::Up; bound as usize];
    for push in pushes.iter_mut().rev() {
        *push = side.opposite();
        // The keeper stands where the box was, and pushed it from the same side.
        cell = board.grid.beside(cell, side);
        side = Side::ALL[usize::from(arrivals.0[cell] >> (2 * side as u8) & 3)];
    }
    Some(pushes)
}

/// A best solution, with the shortest walk before each push.
pub fn moves(board: &Board) -> Option<Vec<Move>> {
    let mut walker = Walker { board, came_by: vec![None; board.grid.len()] };
    let (mut keeper, mut box_at, mut moves) = (board.keeper, board.box_at, Vec::new());
    for towards in pushes(board)? {
        let walk = walker.walk(keeper, box_at.step(towards.opposite()), box_at)?;
        moves.extend(walk.into_iter().map(|towards| Move { towards, is_push: false }));
        moves.push(Move { towards, is_push: true });
        (keeper, box_at) = (box_at, box_at.step(towards));
    }
    Some(moves)
}

struct Walker<'a> {
    board: &'a Board,
    /// Kept between walks and wiped only where it was used, since most walks are short.
    came_by: Vec<Option<Side>>,
}

impl Walker<'_> {
    fn walk(&mut self, from: Place, to: Place, box_at: Place) -> Option<Vec<Side>> {
        let grid = &self.board.grid;
        let [from, to, box_at] = [from, to, box_at].map(|place| grid.cell(place));
        let spread = |came_by: &mut [Option<Side>], marks: bool| {
            let mut queue = VecDeque::from([from as u32]);
            while let Some(cell) = queue.pop_front().filter(|&cell| !marks || cell as usize != to) {
                for side in Side::ALL {
                    let next = grid.beside(cell as usize, side);
                    if next != box_at
                        && next != from
                        && grid.free.get(next)
                        && came_by[next].is_none() == marks
                    {
                        came_by[next] = marks.then_some(side);
                        queue.push_back(next as u32);
                    }
                }
            }
        };
        spread(&mut self.came_by, true);
        let (mut steps, mut cell) = (Vec::new(), to);
        while cell != from {
            let side = self.came_by[cell]?;
            steps.push(side);
            cell = grid.beside(cell, side.opposite());
        }
        spread(&mut self.came_by, false);
        steps.reverse();
        Some(steps)
    }
}
