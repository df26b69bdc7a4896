//! The rules of Sokoban, with undo and redo.

use std::collections::BTreeSet;

use super::board::{Board, Place, Side, Spelling};
use super::level::Level;
use super::solution::{self, Move};

/// What is to be seen at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// Nothing: it is not part of the warehouse.
    Outside,
    /// A wall.
    Wall,
    /// An empty floor.
    Floor,
    /// An empty target.
    Target,
    /// A box that is not on a target.
    Box,
    /// A box on a target.
    BoxOnTarget,
    /// The keeper.
    Keeper,
    /// The keeper, on a target.
    KeeperOnTarget,
}

/// A level being played.
pub struct Game {
    level: Level,
    keeper: Place,
    boxes: BTreeSet<Place>,
    done: Vec<Move>,
    undone: Vec<Side>,
    pushes: usize,
}

impl Game {
    /// The level before its first move.
    pub fn new(level: Level) -> Self {
        Self {
            keeper: level.keeper,
            boxes: level.boxes.clone(),
            level,
            done: Vec::new(),
            undone: Vec::new(),
            pushes: 0,
        }
    }

    /// Rows and columns.
    pub fn size(&self) -> (usize, usize) {
        (self.level.grid.rows, self.level.grid.cols)
    }

    /// Where the keeper is.
    pub fn keeper(&self) -> Place {
        self.keeper
    }

    /// How many moves were made, and how many of those were pushes.
    pub fn counts(&self) -> (usize, usize) {
        (self.done.len(), self.pushes)
    }

    /// Whether every box is on a target.
    pub fn is_won(&self) -> bool {
        self.boxes == self.level.targets
    }

    /// What is at `place`.
    pub fn sight(&self, place: Place) -> Sight {
        let is_target = self.level.targets.contains(&place);
        match (place == self.keeper, self.boxes.contains(&place)) {
            (true, _) if is_target => Sight::KeeperOnTarget,
            (true, _) => Sight::Keeper,
            (_, true) if is_target => Sight::BoxOnTarget,
            (_, true) => Sight::Box,
            _ if is_target => Sight::Target,
            _ if self.level.grid.is_free(place) => Sight::Floor,
            _ if self.level.outside.contains(&place) => Sight::Outside,
            _ => Sight::Wall,
        }
    }

    /// Moves the keeper, and returns whether that was possible.
    pub fn step(&mut self, towards: Side) -> bool {
        let has_moved = self.advance(towards);
        if has_moved {
            self.undone.clear();
        }
        has_moved
    }

    fn advance(&mut self, towards: Side) -> bool {
        let (next, beyond) = (self.keeper.step(towards), self.keeper.step(towards).step(towards));
        let is_push = self.boxes.contains(&next);
        if !self.level.grid.is_free(next)
            || (is_push && (!self.level.grid.is_free(beyond) || !self.boxes.insert(beyond)))
        {
            return false;
        }
        self.boxes.remove(&next);
        (self.keeper, self.pushes) = (next, self.pushes + usize::from(is_push));
        self.done.push(Move { towards, is_push });
        true
    }

    /// Takes the last move back, if there is one.
    pub fn undo(&mut self) -> bool {
        let Some(Move { towards, is_push }) = self.done.pop() else { return false };
        if is_push {
            self.boxes.remove(&self.keeper.step(towards));
            self.boxes.insert(self.keeper);
            self.pushes -= 1;
        }
        self.keeper = self.keeper.step(towards.opposite());
        self.undone.push(towards);
        true
    }

    /// Makes the move that was last taken back, if there is one.
    pub fn redo(&mut self) -> bool {
        self.undone.pop().is_some_and(|towards| self.advance(towards))
    }

    /// Takes every move back. They can still be redone.
    pub fn restart(&mut self) {
        while self.undo() {}
    }

    /// The position as the one-box problem, if there is just one box.
    fn board(&self) -> Option<Board> {
        let (&box_at, &target) =
            self.boxes.first().zip(self.level.targets.first()).filter(|_| self.boxes.len() == 1)?;
        Some(Board {
            grid: self.level.grid.clone(),
            keeper: self.keeper,
            box_at,
            target,
            spelling: Spelling::Maze,
        })
    }

    /// With one box: the least pushes that are still needed, if it can still be won.
    pub fn pushes_left(&self) -> Option<Option<u32>> {
        self.board().map(|board| if self.is_won() { Some(0) } else { super::least_pushes(&board) })
    }

    /// With one box: a best way to win from here, if there is any.
    pub fn best_moves(&self) -> Option<Vec<Move>> {
        solution::moves(&self.board()?)
    }
}
