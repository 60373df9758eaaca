//! Prints the policy of a fight with chance: as rules of thumb, or whole.

use std::io::{self, Write};
use std::path::Path;

use duelist::{Cancel, Policy, RulesOfThumb};

use crate::exit::Failure;

/// As a block that can be pasted into the fight.
pub(crate) fn write_rules(out: &mut impl Write, whose: &str, rules: &RulesOfThumb) -> io::Result<()> {
    writeln!(out, "\n{whose} of thumb ({rules}). Play the first that applies:\n{}", rules.strategy("thumb"))
}

/// Every cell is a number or a name of the language, so none can be a spreadsheet's formula.
pub(crate) fn save_policy(policy: &Policy, path: &Path, cancel: &Cancel) -> Result<(), Failure> {
    let headings: &[_] = if policy.has_enemy() { &["side", "action", "chance"] } else { &["action"] };
    let write = || -> Result<(), csv::Error> {
        let mut file = csv::Writer::from_path(path)?;
        file.write_record(policy.columns().iter().map(String::as_str).chain(headings.iter().copied()))?;
        let mut digits = itoa::Buffer::new();
        policy.try_for_each_pick(|values, pick| {
            if cancel.is_cancelled() {
                return Err(io::Error::other("it was interrupted, and is not whole").into());
            }
            for (column, &value) in values.iter().enumerate() {
                file.write_field(policy.name_of(column, value).unwrap_or(digits.format(value)))?;
            }
            match policy.has_enemy() {
                true => file.write_record([
                    if pick.is_enemy { "enemy" } else { "player" },
                    pick.action,
                    &duelist_json::figure(pick.chance),
                ]),
                false => file.write_record([pick.action]),
            }
        })?;
        Ok(file.flush()?)
    };
    write().map_err(|error| Failure::bad_input(format!("cannot write {}: {error}", path.display())))
}
