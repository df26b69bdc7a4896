//! The forms in which a name or an id may turn up, so that they can be compared.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Chinese has no spaces, so these stand right beside a name.
const TASK_WORDS: [&str; 6] = ["作业", "实验", "上机", "代码", "报告", "程序"];
/// A shorter number that follows letters is that of a course or a task, as in `CS101`.
const SHORTEST_JOINED_ID: usize = 5;

/// Only the letters and digits, in lower case, however the system composed them.
pub(super) fn plain(text: &str) -> String {
    text.nfkc().filter(|sign| sign.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn without_accents(text: &str) -> String {
    text.nfkd().filter(|&sign| !is_combining_mark(sign)).collect()
}

pub(super) fn words(name: &str) -> Vec<String> {
    name.split([' ', ',', '\u{3000}']).map(plain).filter(|word| !word.is_empty()).collect()
}

/// A name with each of its words first in turn: Canvas writes Ada Example as `exampleada`.
pub(super) fn rotations(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len()).map(|start| [&words[start..], &words[..start]].concat().concat()).collect()
}

/// `Section A`, `sec-a` and `A` are one section.
pub(super) fn section_mark(section: &str) -> String {
    plain(section).trim_start_matches("section").trim_start_matches("sec").replace('班', "")
}

/// The runs of whole words and numbers in a name such as `2027001_张三_hw1`.
pub(super) fn pieces(name: &str) -> Vec<String> {
    let name = TASK_WORDS.iter().fold(without_accents(name), |name, word| name.replace(word, " "));
    let signs: Vec<_> = name.chars().collect();
    let kind = |sign: &char| (sign.is_alphanumeric(), sign.is_ascii_digit(), sign.is_ascii());
    let (mut words, mut follows_letter) = (Vec::new(), false);
    for word in signs.chunk_by(|one, other| kind(one) == kind(other)) {
        let is_label =
            follows_letter && word[0].is_ascii_digit() && word.len() < SHORTEST_JOINED_ID;
        follows_letter = word[0].is_ascii_alphabetic();
        words
            .extend(word[0].is_alphanumeric().then(|| (plain(&String::from_iter(word)), is_label)));
    }
    let runs = (1..=4).flat_map(|length| words.windows(length)).filter(|run| !run[0].1);
    let runs = runs.map(|run| run.iter().map(|(word, _)| word.as_str()).collect::<String>());
    // The 1 of `hw_1` is nobody's id.
    runs.filter(|run| run.len() > 2).collect()
}
