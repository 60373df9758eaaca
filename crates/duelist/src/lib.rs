//! An exact solver for turn-based fights.
//!
//! ```
//! use duelist::{Fight, Setup};
//!
//! let answer = Fight::bundled("dragon")?.solve(&Setup::default().parameter("Hk", 16))?;
//! assert_eq!(answer.to_string(), "Wins in 5 turns. No plan is faster.");
//! # Ok::<(), duelist::Error>(())
//! ```

mod analysis;
mod answer;
mod budget;
mod engines;
mod error;
mod fight;
mod integer;
mod language;
mod number;
mod plan;
mod rules;
mod setup;
mod source;

pub use answer::{Answer, Engine, Status};
pub use budget::{Cancel, Progress};
pub use engines::classic;
pub use error::{Diagnostic, Error};
pub use fight::{Fight, Setup};
pub use number::Number;
pub use plan::Plan;
