//! Showing results. Each format is one file that turns results into text or bytes.

pub mod console;
pub mod failure;
pub mod json;
pub mod junit;
pub mod style;
pub mod table;
