//! Sokoban levels with any number of boxes, and the XSB files that they are kept in.

use std::collections::BTreeSet;

use super::board::{Board, Grid, MAX_CELLS, Place, Side};

/// The levels that come with the game.
pub const OWN_LEVELS: &str = include_str!("levels.xsb");

/// A warehouse as it is before the first move.
#[derive(Clone, Debug)]
pub struct Level {
    /// Its name.
    pub title: String,
    pub(super) grid: Grid,
    /// The blocked places that are not walls, but the emptiness around them.
    pub(super) outside: BTreeSet<Place>,
    pub(super) keeper: Place,
    pub(super) boxes: BTreeSet<Place>,
    pub(super) targets: BTreeSet<Place>,
}

impl Level {
    /// The level that a board of the one-box problem is.
    pub fn of_board(title: String, board: Board) -> Self {
        let Board { grid, keeper, box_at, target, .. } = board;
        Self {
            title,
            grid,
            outside: BTreeSet::new(),
            keeper,
            boxes: [box_at].into(),
            targets: [target].into(),
        }
    }

    /// Reads a set of levels. The error names the line and the cause.
    pub fn read_set(text: &str) -> Result<Vec<Self>, String> {
        let lines: Vec<_> = (1..)
            .zip(text.lines().map(|line| {
                line.trim_end_matches(|sign: char| sign.is_whitespace() || sign == '\x1a')
            }))
            .collect();
        let (mut levels, mut title) = (Vec::<Self>::new(), None);
        for block in lines.chunk_by(|one, next| is_row(one.1) && is_row(next.1)) {
            let (number, line) = block[0];
            if is_row(line) {
                let title = title.take().unwrap_or_else(|| (levels.len() + 1).to_string());
                levels.push(Self::read(title, block)?);
            } else if let Some((name, level)) = line.strip_prefix("Title:").zip(levels.last_mut()) {
                name.trim().clone_into(&mut level.title);
            } else if line.contains('#')
                && line.contains('|')
                && line.chars().all(|sign| is_sign(sign) || sign == '|' || sign.is_ascii_digit())
            {
                return Err(format!(
                    "line {number}: run-length levels are not supported: write each row out"
                ));
            } else if let Some(sign) = line.chars().find(|&sign| !is_sign(sign)).filter(|_| {
                line.trim_start().starts_with('#') && line.ends_with('#') && line.len() > 2
            }) {
                return Err(format!(
                    "line {number}: unknown sign {sign:?} in a level: XSB has # @ + $ * . and \
                     spaces"
                ));
            } else if !line.is_empty() && !line.contains(':') {
                title = Some(line.trim_start_matches([';', ' ']).to_owned())
                    .filter(|title| !title.is_empty())
                    .or(title);
            }
        }
        if levels.is_empty() {
            Err("there is no level in it: expected XSB levels, or a board that starts with its \
                 size"
                .to_owned())
        } else {
            Ok(levels)
        }
    }

    fn read(title: String, lines: &[(usize, &str)]) -> Result<Self, String> {
        let fault = |cause: String| format!("line {}: the level {cause}", lines[0].0);
        let (rows, cols) =
            (lines.len(), lines.iter().map(|(_, line)| line.chars().count()).max().unwrap_or(0));
        if rows * cols > MAX_CELLS / 25 {
            return Err(fault("is too large: the limit is a million cells".to_owned()));
        }
        let signs = lines.iter().enumerate().flat_map(|(row, (_, line))| {
            line.chars().enumerate().map(move |(col, sign)| (Place { row, col }, sign))
        });
        let all = |wanted: &str| {
            signs
                .clone()
                .filter(|&(_, sign)| wanted.contains(sign))
                .map(|(place, _)| place)
                .collect::<BTreeSet<_>>()
        };
        let (walls, keepers, boxes, targets) = (all("#"), all("@+"), all("$*"), all(".*+"));
        let keeper = *keepers
            .first()
            .filter(|_| keepers.len() == 1)
            .ok_or_else(|| fault(format!("needs one keeper (@), but has {}", keepers.len())))?;
        if boxes.is_empty() || boxes.len() != targets.len() {
            return Err(fault(format!(
                "needs as many boxes as targets, and at least one, but has {} and {}",
                boxes.len(),
                targets.len()
            )));
        }

        // The floor is what the keeper could walk on if there were no boxes.
        let mut outside: BTreeSet<_> =
            super::board::places(rows, cols).filter(|place| !walls.contains(place)).collect();
        let (mut grid, mut open) = (Grid::blocked(rows, cols), vec![keeper]);
        while let Some(place) = open.pop() {
            if outside.remove(&place) {
                grid.set_free(place, true);
                open.extend(Side::ALL.map(|side| place.step(side)));
            }
        }
        Ok(Self { title, grid, outside, keeper, boxes, targets })
    }
}

/// `-` and `_` stand for spaces where those would get lost.
fn is_sign(sign: char) -> bool {
    "#@+$*. -_\u{a0}".contains(sign)
}

fn is_row(line: &str) -> bool {
    line.contains(['#', '*']) && line.chars().all(is_sign)
}
