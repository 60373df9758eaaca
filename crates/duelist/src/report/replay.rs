//! What a replay reaches, and why it went no further.

use std::collections::BTreeSet;
use std::fmt;

use super::failure;
use super::wording::{self, count, one_line};
use crate::base::budget::Stop;
use crate::base::error::Error;
use crate::base::number::Number;
use crate::model::code::{Formula, TURNS};
use crate::model::quantity::Quantity;
use crate::model::{Ending, Owner, RequirementKind, Rules};
use crate::plan::Plan;
use crate::plan::replay::{End, Played, Reading, Refusal, Table, reading};

const MOST_VALUES: usize = 12;

/// What a plan reaches. It prints as a sentence.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// How it ends.
    pub ending: Finish,
    /// The goal's value, if the ending counts. For `maximize chance` a lost fight has the value 0.
    pub value: Option<Number>,
    /// How many turns have begun.
    pub turns: Number,
    /// The declared variables, as the plan leaves them.
    pub state: Vec<(String, Reading)>,
    /// What limits the actions, by the names that [`Setup::state`](crate::Setup::state) takes: `charges of potion`,
    /// `cooldown of smash` and `recharge of burst`. The last two are the turns left to wait.
    pub counters: Vec<(String, Number)>,
    /// Why the fight is not won, as a clause.
    pub reason: Option<String>,
    /// The first choices, and the last state.
    pub table: Table,
    /// Every variable, as the engines hold them.
    pub(crate) cells: Vec<i128>,
    pub(crate) stop: Option<Stop>,
    sentence: String,
}

/// How a replay ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finish {
    /// A `win` line holds, or a fight that has none has ended.
    Won,
    /// The fight has ended without a win.
    Lost,
    /// A `draw` line holds.
    Drawn,
    /// The plan is over, and the fight is not.
    Unfinished,
    /// An action of the plan cannot be played.
    Illegal,
    /// The time limit or a [`Cancel`](crate::Cancel) came first.
    Stopped,
}

impl Finish {
    /// The ending as one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Finish::Won => "won",
            Finish::Lost => "lost",
            Finish::Drawn => "drawn",
            Finish::Unfinished => "unfinished",
            Finish::Illegal => "illegal",
            Finish::Stopped => "stopped",
        }
    }
}

impl fmt::Display for Replay {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

/// Fails if the plan meets a mistake in the rules.
pub(crate) fn of(rules: &Rules, plan: &Plan, played: Played) -> Result<Replay, Error> {
    let Played { end, actions, value, memory, table } = played;
    let (turns, mut value) = (reading::number(&memory[TURNS]), value.map(Number));
    let turn = turns.grouped();
    let (ending, reason, lead) = match (&end, &value) {
        (End::Faulty(fault), _) => return Err(failure::fault_after(rules, fault, plan, actions)),
        (End::Ended(ending), Some(value)) if rules.is_won(*ending) => {
            (Finish::Won, None, wording::capitalized(&wording::achievement(rules, value, Some(&turns))))
        }
        (End::Ended(ending), _) => {
            let counted = value.as_ref().filter(|_| !rules.goal.is_chance && !rules.goal_is_turns());
            let with =
                counted.map_or(String::new(), |it| format!(" with {} = {}", wording::goal_text(rules), it.grouped()));
            value = value.or(rules.goal.is_chance.then(|| 0.into()));
            let (finish, verb) =
                if *ending == Ending::Drawn { (Finish::Drawn, "Draws") } else { (Finish::Lost, "Loses") };
            (finish, Some(wording::defeat(rules, *ending).into()), format!("{verb} in turn {turn}{with}"))
        }
        (End::Unfinished, _) => {
            let reason = format!("the plan ends after {}", count(&Number(actions.into()), "action"));
            (Finish::Unfinished, Some(reason), format!("Unfinished in turn {turn}"))
        }
        (End::Illegal(action, why), _) => {
            (Finish::Illegal, Some(refusal(rules, &memory, *action, why)), "Illegal".into())
        }
        (End::Stopped(stop), _) => {
            (Finish::Stopped, Some(wording::stop(*stop).into()), format!("Stopped in turn {turn}"))
        }
    };
    Ok(Replay {
        ending,
        value: value.filter(|_| !rules.questions.has_no_goal),
        turns,
        state: reading::state(rules, &memory),
        counters: reading::counters(rules, &memory),
        sentence: reason.as_ref().map_or_else(|| format!("{lead}."), |reason| format!("{lead}: {reason}.")),
        reason,
        table,
        cells: memory[..rules.variables.len()].iter().map(Quantity::to_cell).collect(),
        stop: if let End::Stopped(stop) = end { Some(stop) } else { None },
    })
}

/// What stands in an action's way, as a clause.
fn refusal(rules: &Rules, memory: &[Quantity], action: usize, refusal: &Refusal) -> String {
    let name = &rules.actions[action].name;
    let turn = reading::number(&memory[TURNS]);
    let obstacle = match refusal {
        Refusal::Over(ending) => {
            let when = if memory[TURNS].value.is_zero() {
                "at the start".into()
            } else {
                format!("in turn {}", turn.grouped())
            };
            let how = match ending {
                Ending::Won | Ending::AlsoWon => "was won",
                Ending::Drawn => "was drawn",
                Ending::Lost if !rules.wins.is_empty() => "was lost",
                Ending::Lost => "ended",
                Ending::OutOfTurns => "ran out of turns",
                Ending::Stuck => "ended, as no line of the strategy applied,",
            };
            return format!("`{name}` comes after the ending: the fight {how} {when}");
        }
        Refusal::Strategy(chosen) => format!("the strategy plays `{}` there", rules.actions[*chosen].name),
        Refusal::Unmet(requirement) => match requirement.kind {
            RequirementKind::Charges(slot) => match rules.variables[slot].start {
                0 => "it has no charges".into(),
                charges => format!("it has used up its {}", count(&charges.into(), "charge")),
            },
            RequirementKind::Cooldown(slot) => {
                let ready = Number(turn.0.clone() + reading::number(&memory[slot]).0);
                format!("it is cooling down, and is ready again in turn {}", ready.grouped())
            }
            RequirementKind::Recharge { slot, most } => {
                let ready = Number(turn.0.clone() + reading::number(&memory[slot]).0 - Number::from(most).0);
                format!("it has no charge left, and one is back in turn {}", ready.grouped())
            }
            RequirementKind::Phase if rules.actions[action].owner == Owner::Enemy => {
                "it is not the enemy's move".into()
            }
            RequirementKind::Phase => "the enemy has yet to move, and a plan names its actions too".into(),
            RequirementKind::When => {
                let condition = one_line(requirement.holds.span.text(&rules.sources));
                format!("it needs `{condition}`{}", values_read(rules, memory, &requirement.holds))
            }
        },
    };
    format!("`{name}` cannot be used in turn {}: {obstacle}", turn.grouped())
}

fn values_read(rules: &Rules, memory: &[Quantity], formula: &Formula) -> String {
    let mut slots = BTreeSet::new();
    formula.visit_expressions(&mut |expr, _| {
        expr.visit_reads(&mut |run| {
            slots.extend(run.take(MOST_VALUES + 1).filter(|&slot| slot < rules.variables.len()))
        });
    });
    let value = |&slot: &usize| format!("{} = {}", rules.variables[slot].name, Reading::of(rules, slot, &memory[slot]));
    let values = slots.iter().take(MOST_VALUES).map(value).collect::<Vec<_>>().join(", ");
    match slots.len() {
        0 => ", which never holds".into(),
        1..=MOST_VALUES => format!(", but {values}"),
        _ => format!(", but {values}, ..."),
    }
}
