//! Branch and bound as it is taught: a heap on `step + dis`, and a search for each walk.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let lines: Vec<&str> = text.split_whitespace().skip(2).collect();
    let (letters, none) = if text.contains('P') { (b"SMPK", "No solution!") } else { (b"#SBT", "no solution") };
    let width = lines[0].len() + 1;
    let mut grid = vec![letters[0]; (lines.len() + 2) * width];
    for (row, line) in lines.iter().enumerate() {
        grid[(row + 1) * width..][..width - 1].copy_from_slice(line.as_bytes());
    }
    let [keeper, start, target] = [1, 2, 3].map(|piece| grid.iter().position(|&cell| cell == letters[piece]).unwrap());
    let dis = |cell: usize| (cell / width).abs_diff(target / width) + (cell % width).abs_diff(target % width);
    let around = |cell: usize| [cell - width, cell + 1, cell + width, cell - 1];

    let mut walked = vec![0; grid.len()];
    let mut taken = vec![[false; 4]; grid.len()];
    let mut heap = BinaryHeap::from([Reverse((dis(start), dis(start), start, keeper))]);
    for turn in 1.. {
        let Some(Reverse((bound, left, at, keeper))) = heap.pop() else { return println!("{none}") };
        if left == 0 {
            return println!("{bound}");
        }
        let sides = around(at);
        let mut wanted: Vec<usize> = (0..4).filter(|&d| !taken[at][d] && grid[sides[d]] != letters[0] && grid[sides[d ^ 2]] != letters[0]).collect();
        let mut open = VecDeque::from([keeper]);
        (walked[at], walked[keeper]) = (turn, turn);
        while let Some(cell) = open.pop_front().filter(|_| !wanted.is_empty()) {
            if let Some(found) = wanted.iter().position(|&d| sides[d] == cell) {
                let side = wanted.swap_remove(found);
                let ahead = sides[side ^ 2];
                taken[at][side] = true;
                heap.push(Reverse((bound - left + 1 + dis(ahead), dis(ahead), ahead, at)));
            }
            for next in around(cell) {
                if grid[next] != letters[0] && std::mem::replace(&mut walked[next], turn) != turn {
                    open.push_back(next);
                }
            }
        }
    }
}
