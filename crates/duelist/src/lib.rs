//! An exact solver for turn-based fights.
//!
//! ```
//! use duelist::{Fight, Options, Setup};
//!
//! let rules = "
//!     param health = 20
//!     var boss_hp = health
//!     action jab { boss_hp -= 3 }
//!     action smash cooldown 2 { boss_hp -= 8 }
//!     win boss_hp <= 0
//!     minimize turns
//! ";
//! let fight = Fight::parse("boss.fight", rules)?;
//! let answer = fight.solve(&Setup::default().parameter("health", 22), &Options::default())?;
//! assert_eq!(answer.to_string(), "Wins in 4 turns. No plan is faster.");
//! assert_eq!(answer.plan.unwrap().to_string(), "smash jab*2 smash");
//! # Ok::<(), duelist::Error>(())
//! ```
//!
//! A [`Fight`] holds the rules, a [`Setup`] what you change in them, and [`Options`] the engine and the limits.
//!
//! | Question | Call |
//! | --- | --- |
//! | What is the best play? | [`Fight::solve`] |
//! | What does this plan reach? | [`Fight::replay`] |
//! | Are the rules sound, and what do they imply? | [`Fight::check`] |
//! | Which move is best from here? | [`Fight::advise`] |
//! | How do sampled fights go? | [`Fight::simulate`] |
//! | How does the answer vary? | [`Fight::sweep`] |
//! | Where does it cross a line? | [`Fight::find`] |
//!
//! The three contest fights also have plain functions, in [`classic`].

mod analysis;
mod api;
mod base;
mod engines;
mod fast_forward;
mod language;
mod model;
mod plan;
mod portfolio;
mod report;
mod states;
mod study;
#[cfg(test)]
mod testing;

pub use api::fight::{Check, Fight};
pub use api::options::Options;
pub use base::budget::{Cancel, Progress};
pub use base::error::{Diagnostic, Error};
pub use base::input::read_list;
pub use base::number::Number;
pub use engines::classic;
pub use engines::precision::Precision;
pub use engines::solver::{Engine, Luck};
pub use language::{Imports, Symbol, SymbolKind};
pub use model::setup::{Parameter, Setup, Value};
pub use plan::Plan;
pub use plan::replay::{Event, Reading, Row, Table};
pub use portfolio::estimate::Estimate;
pub use portfolio::outlook::{Bar, Length, Outlook, Report};
pub use report::answer::{Answer, Comparison, RulesOfThumb, Status};
pub use report::mixes::Mixes;
pub use report::policy::{Pick, Policy};
pub use report::replay::{Finish, Replay};
pub use study::{Advice, End, Found, Grid, Move, Payoffs, Question, Range, Side, Simulation, Sweep, SweepRow, Worth};
