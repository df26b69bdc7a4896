//! Showing results. Each format is one file that turns results into text or bytes.

pub mod class;
pub mod class_table;
pub mod console;
pub mod failure;
mod feedback;
mod gradebook;
pub mod gradescope;
mod html;
pub mod json;
pub mod junit;
pub mod outputs;
pub mod style;
pub mod table;
