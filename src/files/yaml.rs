//! YAML files, as other tools write them.

use std::path::Path;

use anyhow::{Context, Result};
use yaml_rust2::{Yaml, YamlLoader};

/// The file's first document; a missing or empty file is an empty one.
pub fn read_yaml(path: &Path) -> Result<Yaml> {
    if !path.exists() {
        return Ok(Yaml::Null);
    }
    let documents =
        YamlLoader::load_from_str(&super::read_text(path)?).with_context(|| super::shown(path))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// A scalar as text, whichever type it was read as.
pub fn yaml_text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
