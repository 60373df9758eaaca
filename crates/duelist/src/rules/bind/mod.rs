//! Binds a fight's parameters, checks its types, and compiles it to [`Rules`].

use super::Rules;
use crate::error::{Diagnostic, Error};
use crate::language::syntax::File;
use crate::setup::{Parameter, Setup};
use crate::source::Source;

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub(crate) rules: Rules,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) warnings: Vec<Diagnostic>,
}

pub(crate) fn bind(_source: &Source, _file: &File, _setup: &Setup) -> Result<Bound, Error> {
    Err(Error::new("the binder is not written yet"))
}

pub(crate) fn parameters(_source: &Source, _file: &File, _setup: &Setup) -> Result<Vec<Parameter>, Error> {
    Err(Error::new("the binder is not written yet"))
}

#[cfg(test)]
pub(crate) fn rules_of(text: &str, setup: &Setup) -> Result<Rules, Error> {
    let sources = [Source { name: "test.fight".into(), text: text.into() }];
    Ok(bind(&sources[0], &crate::language::parse(&sources, 0)?.file, setup)?.rules)
}
