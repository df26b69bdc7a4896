//! Connected components of a grid, found 64 cells at a time by runs and union-find.

use super::bits::ones;
use super::board::Grid;

/// Which cells are joined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Blocked cells that share an edge or a corner.
    Walls,
    /// Free cells that share an edge.
    Floors,
}

pub(super) struct Components {
    /// For each word of the grid: where runs start in it, and how many started before it.
    starts: Vec<(u64, u32)>,
    /// For each run, how far before it its parent is. Zero marks a root, so nothing needs set-up.
    parent_gap: Vec<u32>,
}

impl Components {
    pub fn of(grid: &Grid, kind: Kind) -> Self {
        let flip = if kind == Kind::Walls { u64::MAX } else { 0 };
        let word = |cell: usize| grid.free.word(cell) ^ flip;
        let (mut runs, mut carry) = (0, 0);
        let starts = (0..grid.len() + 64).step_by(64).map(|cell| {
            let here = word(cell);
            let entry = (here & !(here << 1 | carry), runs);
            (runs, carry) = (runs + entry.0.count_ones(), here >> 63);
            entry
        });
        let starts = starts.collect();
        let mut components = Self { starts, parent_gap: vec![0; runs as usize + 1] };

        let stride = grid.stride();
        for cell in (stride + 1..grid.len()).step_by(64) {
            let (here, left) = (word(cell), word(cell - 1));
            let (above, above_left) = (word(cell - stride), word(cell - stride - 1));
            // One contact for each pair of runs is enough.
            components.join_all(here & above & !(left & above_left), cell, stride);
            if kind == Kind::Walls {
                let (right, above_right) = (word(cell + 1), word(cell - stride + 1));
                components.join_all(here & above_left & !above & !left, cell, stride + 1);
                components.join_all(here & above_right & !above & !right, cell, stride - 1);
            }
        }
        components
    }

    /// A number that two cells of the labelled kind share exactly when they are joined.
    #[inline]
    pub fn label(&mut self, cell: usize) -> u32 {
        let (starts, before) = self.starts[cell / 64];
        let mut run = before + (starts << (63 - cell % 64)).count_ones();
        loop {
            let gap = self.parent_gap[run as usize];
            if gap == 0 {
                return run;
            }
            // Path halving: point at the grandparent, and go there.
            let skip = gap + self.parent_gap[(run - gap) as usize];
            self.parent_gap[run as usize] = skip;
            run -= skip;
        }
    }

    #[inline]
    fn join_all(&mut self, contacts: u64, first_cell: usize, back: usize) {
        for cell in ones(contacts).map(|bit| first_cell + bit) {
            let (one, other) = (self.label(cell), self.label(cell - back));
            self.parent_gap[one.max(other) as usize] = one.abs_diff(other);
        }
    }
}
