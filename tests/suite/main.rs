//! Tests of the real `judge` executable, with real compilers.

mod cases;
mod checkers;
mod comparing;
mod faults;
mod grading;
mod intake;
mod isolation;
mod manual;
mod packages;
mod play;
mod programs;
mod projects;
mod reports;
mod rosters;
mod running;
mod setters;
mod setting;
mod soak;
mod solver;
mod support;
mod table;
