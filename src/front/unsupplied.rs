//! The user's inputs that stay empty, or lack the rows of a file, whatever a body says.

use ownlog_text::Problem;

use super::input::InputKind;
use crate::rules::RuleSet;

/// At most one warning for each `.input`, if bodies of these kinds are read.
pub fn warnings(rules: &RuleSet, kinds: impl Iterator<Item = InputKind>) -> Vec<Problem> {
    let mut language = None;
    let mut has_program = false;
    for kind in kinds {
        match kind {
            InputKind::Facts => {}
            InputKind::Program => has_program = true,
            InputKind::Rust | InputKind::Package => language = Some("Rust source"),
            InputKind::Swift | InputKind::Sil => language = Some("Swift source or SIL"),
        }
    }
    let mut warnings = Vec::new();
    for input in &rules.users_inputs {
        let relation = &rules.schema[input.table].name;
        let is_users_own = !rules.schema.is_fixed(input.table);
        let cause = match (language, &input.file.name) {
            (Some(language), None) if is_users_own => {
                format!("`{relation}` gets no rows from {language}")
            }
            (Some(language), Some(name)) => format!("`{name}` is not read for {language}"),
            (None, Some(name)) if has_program => {
                format!("`{name}` is not read for a `.own` program")
            }
            _ => continue,
        };
        let message = format!(
            "{cause}: export the body with `ownlog facts` and add the file there, \
             or write the rows in the rule file"
        );
        warnings.push(Problem::at(input.file.location.clone(), message));
    }
    warnings
}
