//! Turns an error in `judge.toml` into a message that shows the line and what was likely meant.

use std::path::Path;

use serde_json::Value;

use super::config::SCHEMA;
use crate::files::shown;
use crate::model::text::{clip, visible};

pub(super) fn explain(path: &Path, text: &str, error: &toml::de::Error) -> anyhow::Error {
    let start = error.span().map_or(0, |span| span.start);
    let number = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
    let line = text.lines().nth(number - 1).unwrap_or_default();
    let mut cause = suggestion(error.message()).unwrap_or_else(|| error.message().to_owned());
    if line.contains(['“', '”', '‘', '’']) {
        cause.push_str("; write plain \" in place of curly quotes");
    } else if line.trim_start().starts_with("[group]") {
        cause.push_str("; write [[group]]");
    } else if line.contains('\\') {
        cause.push_str("; write paths with /");
    }
    let line = clip(&visible(line), 100);
    anyhow::anyhow!("{}, line {number}: {cause}\n  {number} | {line}", shown(path))
}

/// Serde names the unknown word and then the known ones, each in backquotes.
fn suggestion(message: &str) -> Option<String> {
    let is_key = message.starts_with("unknown field");
    let kind =
        if is_key { "key" } else { message.starts_with("unknown variant").then_some("value")? };
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next()?;
    let known: Vec<_> = quoted.collect();
    let likeness = |word: &str| strsim::jaro_winkler(&unknown.to_lowercase(), word);
    let nearest = known.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)))?;
    let elsewhere = all_keys()
        .into_iter()
        .rev()
        .max_by(|one, other| likeness(&one.1).total_cmp(&likeness(&other.1)));
    let advice = match elsewhere
        .filter(|(_, key)| is_key && likeness(key) > likeness(nearest).max(0.8) + 0.05)
    {
        _ if unknown == "checker" => "did you mean `program` under [check]?".to_owned(),
        Some((None, key)) => format!("did you mean `{key}`, above the first [table]?"),
        Some((Some(table), key)) => format!("did you mean `{key}` under [{table}]?"),
        None => format!("did you mean `{nearest}`?"),
    };
    Some(format!("unknown {kind} `{unknown}`; {advice} Known here: {}", known.join(", ")))
}

/// Every key, with the table that it belongs in. Those of `[limits]` come first, since other
/// tables have a `time` and a `memory` too.
fn all_keys() -> Vec<(Option<String>, String)> {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap_or_default();
    let keys = |table: &Value| table["properties"].as_object().cloned().unwrap_or_default();
    let mut all = Vec::new();
    for (name, value) in keys(&schema) {
        all.extend(keys(&value).into_iter().map(|(key, _)| (Some(name.clone()), key)));
        all.push((None, name));
    }
    all.sort_by_key(|(table, _)| table.as_deref().is_some_and(|table| table != "limits"));
    all
}
