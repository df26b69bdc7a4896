//! The box-pushing problem: its boards, its solver and the game.

mod bits;
mod board;
mod components;
pub mod draw;
pub mod explain;
pub mod game;
pub mod generate;
pub mod level;
pub mod oracle;
mod parse;
mod reach;
mod search;
pub mod shrink;
pub mod solution;

pub use board::{Board, MAX_CELLS, Place, Side, Spelling};
pub use parse::BoardError;
pub use search::least_pushes;
