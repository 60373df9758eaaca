//! An exact solver for turn-based fights.
//!
//! ```
//! use duelist::{Fight, Setup};
//!
//! let answer = Fight::bundled("dragon")?.solve(&Setup::default().parameter("Hk", 16))?;
//! assert_eq!(answer.to_string(), "Wins in 5 turns. No plan is faster.");
//! # Ok::<(), duelist::Error>(())
//! ```

mod answer;
mod engines;
mod error;
mod fight;
mod number;
mod plan;

pub use answer::{Answer, Engine, Status};
pub use engines::classic;
pub use error::Error;
pub use fight::{Fight, Setup};
pub use number::Number;
pub use plan::Plan;
