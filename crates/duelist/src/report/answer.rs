//! What solving a fight gives.

use std::fmt;

use crate::base::error::Diagnostic;
use crate::base::number::Number;
use crate::engines::solver::Engine;
use crate::plan::Plan;
use crate::plan::replay::Table;
use crate::portfolio::estimate::Estimate;
use crate::portfolio::outlook::Outlook;
use crate::report::mixes::Mixes;
use crate::report::policy::Policy;

/// What is known of a fight after solving it. It prints as a sentence or two.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// What was proved.
    pub status: Status,
    /// The best value of the goal. When stopped, the best that was found, if any.
    pub value: Option<Number>,
    /// When stopped, or when the value is rounded: the best value, if there is one, is at least this.
    pub lower: Option<Number>,
    /// When stopped, or when the value is rounded: the best value, if there is one, is at most this.
    pub upper: Option<Number>,
    /// With ranked goals, the value of each that is settled, the first too. After `maximize chance` they are averages
    /// over the wins.
    pub values: Vec<Number>,
    /// When a fight with chance is stopped, what its policy reaches on fresh dice.
    pub estimate: Option<Estimate>,
    /// Whether the value and its bounds are rounded decimals, as in a fight with chance.
    pub is_decimal: bool,
    /// In a fight with chance, what to choose in each state.
    pub policy: Option<Policy>,
    /// The best policy in a few lines.
    pub rules_of_thumb: Option<RulesOfThumb>,
    /// The same for an enemy who plays its best.
    pub enemy_rules_of_thumb: Option<RulesOfThumb>,
    /// In a simultaneous fight, how the two sides make their first picks.
    pub mixes: Option<Mixes>,
    /// When stopped, what makes the fight large and what to try, as sentences.
    pub hint: Option<String>,
    /// How play goes under the policy, with the reports. Without chance there is one only if there are reports.
    pub outlook: Option<Outlook>,
    /// A plan that reaches the value. With chance there is one only for a given luck.
    pub plan: Option<Plan>,
    /// The plan's first turns, from its replay.
    pub table: Option<Table>,
    /// The engine that proved it, or when stopped, the last that tried.
    pub engine: Engine,
    /// Why the fight cannot be won, is unbounded or was stopped, as a clause.
    pub reason: Option<String>,
    /// Under a strategy, how it stands beside the best play.
    pub comparison: Option<Box<Comparison>>,
    /// The argument for the answer, as sentences in the fight's own names. The wording may change.
    pub explanation: Vec<String>,
    /// What is legal, but likely not what the writer meant.
    pub warnings: Vec<Diagnostic>,
    /// Why each engine was chosen or declined, and what it did. The wording may change.
    pub log: Vec<String>,
    pub(crate) sentence: String,
    /// As `values`, and never rounded.
    pub(crate) exact_values: Vec<Number>,
}

/// A strategy beside the best play. It prints as a sentence or two.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The answer without the strategy. It has a part of the time that was left, so it may be stopped.
    pub best: Answer,
    pub(crate) sentence: String,
}

/// A short strategy that imitates the best policy. It prints as what that costs: "they give up 0.3 turns".
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RulesOfThumb {
    /// Play the first that applies and is usable: `potion when hp <= 14`.
    pub lines: Vec<String>,
    /// Whether they choose as the policy does in every state that it covers.
    pub is_exact: bool,
    /// How much worse their value is than the best, from solving them as a strategy. When stopped, it is the gap
    /// between their estimate and the bound.
    pub given_up: f64,
    pub(crate) is_enemy: bool,
    pub(crate) sentence: String,
}

/// What was proved about a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// No play does better than the value.
    Solved,
    /// No play wins.
    Unwinnable,
    /// Plays can be made as good as one likes.
    Unbounded,
    /// A limit or a [`Cancel`](crate::Cancel) came before a proof, or no engine could reach one.
    Stopped,
}

impl Answer {
    /// One of its numbers as text: a decimal if they are rounded, and otherwise a whole number or a fraction.
    pub fn format(&self, number: &Number) -> String {
        number.written(self.is_decimal)
    }

    /// An answer with nothing but a status.
    pub(crate) fn new(status: Status, engine: Engine, sentence: String) -> Answer {
        Answer {
            status,
            value: None,
            lower: None,
            upper: None,
            values: Vec::new(),
            exact_values: Vec::new(),
            estimate: None,
            enemy_rules_of_thumb: None,
            mixes: None,
            hint: None,
            is_decimal: false,
            policy: None,
            rules_of_thumb: None,
            outlook: None,
            plan: None,
            table: None,
            engine,
            reason: None,
            comparison: None,
            explanation: Vec::new(),
            warnings: Vec::new(),
            log: Vec::new(),
            sentence,
        }
    }

    /// Whether it is proved that no play wins, also where that is the chance 0.
    pub(crate) fn is_hopeless(&self) -> bool {
        self.status == Status::Unwinnable || self.status == Status::Solved && self.plan.is_none()
    }
}

impl RulesOfThumb {
    /// As a block that can be pasted into the fight, with this name.
    pub fn strategy(&self, name: &str) -> String {
        let lines: String = self.lines.iter().map(|line| format!("  {line}\n")).collect();
        format!("{}strategy {name} {{\n{lines}}}", if self.is_enemy { "enemy " } else { "" })
    }
}

impl Status {
    /// The status as one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Status::Solved => "solved",
            Status::Unwinnable => "unwinnable",
            Status::Unbounded => "unbounded",
            Status::Stopped => "stopped",
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

impl fmt::Display for RulesOfThumb {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}
