//! The keys that a package's files may have. A misspelt one would quietly change verdicts.

use anyhow::{Result, bail};
use yaml_rust2::Yaml;

use crate::files::yaml_text;

pub(super) const PROBLEM: &str = "problem_format_version type name uuid version credits author source \
    source_url license rights_owner embargo_until limits keywords languages allow_file_writing \
    constants validation validator_flags grading scoring";
pub(super) const LIMITS: &str = "time_limit time_resolution time_multipliers time_multiplier \
    time_safety_margin memory output code compilation_time compilation_memory validation_time \
    validation_memory validation_output validation_passes";
pub(super) const DATA: &str = "max_score score_aggregation static_validation_score require_pass args \
    input_validator_args static_validator_args output_validator_args input_visualizer_args \
    output_visualizer_args full_feedback hint description on_reject grading grader_flags \
    input_validator_flags output_validator_flags accept_score reject_score range";

/// The keys of `map` that are not `known`. One that is nearly a known one is an error.
pub(super) fn unknown(map: &Yaml, known: &str) -> Result<Vec<String>> {
    let keys = map.as_hash().into_iter().flat_map(|map| map.keys()).filter_map(yaml_text);
    let keys: Vec<_> = keys.filter(|key| known.split(' ').all(|known| known != key)).collect();
    for key in &keys {
        let is_near = |known: &&str| strsim::levenshtein(&key.to_lowercase(), known) <= 1;
        if let Some(meant) = known.split(' ').find(is_near) {
            bail!("unknown key `{key}`; did you mean `{meant}`?");
        }
    }
    Ok(keys)
}
