//! A plain search over every position of the keeper and the box. It shares no idea with the fast
//! solver, so each checks the other.

use std::collections::VecDeque;

use super::board::{Board, Place, Side};

/// The largest board that the oracle takes: it needs the square of this many bits.
pub const MAX_CELLS: usize = 16_384;

/// The board is larger than [`MAX_CELLS`].
#[derive(Debug, PartialEq, Eq)]
pub struct TooLarge;

/// The least number of pushes, by breadth-first search in which a walk costs 0 and a push 1.
pub fn least_pushes(board: &Board) -> Result<Option<u32>, TooLarge> {
    let (rows, cols) = board.size();
    let cells = rows * cols;
    if cells > MAX_CELLS {
        return Err(TooLarge);
    }
    let number = |place: Place| place.row * cols + place.col;
    let mut done = vec![0_u64; (cells * cells).div_ceil(64)];
    let [keeper, box_at, target] = board.pieces();
    let mut queue = VecDeque::from([(keeper, box_at, 0)]);
    while let Some((keeper, box_at, pushes)) = queue.pop_front() {
        if box_at == target {
            return Ok(Some(pushes));
        }
        let state = number(box_at) * cells + number(keeper);
        if done[state / 64] >> (state % 64) & 1 == 1 {
            continue;
        }
        done[state / 64] |= 1 << (state % 64);
        for side in Side::ALL {
            let next = keeper.step(side);
            if next != box_at && board.is_free(next) {
                queue.push_front((next, box_at, pushes));
            } else if next == box_at && board.is_free(box_at.step(side)) {
                queue.push_back((next, box_at.step(side), pushes + 1));
            }
        }
    }
    Ok(None)
}
