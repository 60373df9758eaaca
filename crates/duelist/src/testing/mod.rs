//! Random fights, a naive search to judge them, and the properties that engines and analysis must have on them.
//!
//! `DUELIST_FIGHTS=5000 cargo test -p duelist testing` tries more fights, and `DUELIST_SEED` sets the first seed.
//! A seed alone decides its fight, so `DUELIST_SEED=N DUELIST_FIGHTS=1` repeats a failure.

pub(crate) mod chance;
pub(crate) mod fights;
mod games;
pub(crate) mod naive;
mod properties;
mod respell;
pub(crate) mod trial;
