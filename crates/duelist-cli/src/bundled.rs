//! `list` and `show`.

use std::io::Write;

use duelist::Fight;

use crate::exit::{Exit, Failure};
use crate::flags::FightName;
use crate::output;

pub(crate) fn list() -> Result<Exit, Failure> {
    let width = Fight::bundled_names().map(str::len).max().unwrap_or(0);
    let mut out = output::plain();
    for name in Fight::bundled_names() {
        writeln!(out, "{name:width$}  {}", Fight::bundled(name)?.summary())?;
    }
    Ok(Exit::Answer)
}

pub(crate) fn show(name: &FightName) -> Result<Exit, Failure> {
    output::plain().write_all(Fight::open(&name.fight)?.source().as_bytes())?;
    Ok(Exit::Answer)
}
