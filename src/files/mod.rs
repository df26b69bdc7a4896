//! Reading and writing files as people keep them. Every layer may use this one.

mod atomic;
mod digest;
mod names;
mod stamp;
mod text;
mod yaml;

pub use atomic::{check_writable, create_new, remove_drafts, replace};
pub use digest::{Digest, DigestWriter};
pub use names::{extension, is_executable, is_litter, natural_order, shown};
pub use stamp::stamp;
pub use text::{UnixLines, decode, name_text, read_text, unicode, unix_text};
pub use yaml::{read_yaml, yaml_text};
