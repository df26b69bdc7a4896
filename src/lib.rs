//! A local online judge: it finds cases in a folder, runs solvers on them in a sandbox, and
//! reports the verdicts. This library is the `judge` executable's inside; its public parts are the
//! command line and the box-pushing problem.
//!
//! ```
//! use boxjudge::sokoban::{Board, least_pushes};
//!
//! let board = Board::read("1 4\nSB.T\n".as_bytes())?;
//! assert_eq!(least_pushes(&board), Some(2));
//! # Ok::<(), boxjudge::sokoban::BoardError>(())
//! ```
#![deny(unsafe_code)]
#![warn(missing_docs)]

// Each module imports only from those listed after it.
pub mod cli;

mod report;

mod grade;
mod verify;

mod judge;

mod build;
mod check;

mod problem;

mod sandbox;

mod files;
mod model;
pub mod sokoban;
