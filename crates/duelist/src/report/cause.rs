//! Why a fight is unwinnable or unbounded.

use super::classic;
use super::wording::{self, aim, count, counted, quoted};
use crate::analysis::Order;
use crate::base::number::Number;
use crate::engines::reasons::{Cause, Fate};
use crate::engines::solver::Luck;
use crate::model::{Ending, Rules};

/// The reason for a loss quotes a plan of up to this many bytes.
const LONGEST_QUOTE: usize = 200;

/// A loop is quoted in this many steps.
const LOOP_STEPS: usize = 6;

pub(crate) fn clause(rules: &Rules, cause: &Cause) -> String {
    let if_won = |won, ended| if rules.wins.is_empty() { ended } else { won };
    let name = |slot: &usize| &rules.variables[*slot].name;
    match cause {
        Cause::AtOnce(Ending::OutOfTurns) => "the turn limit allows no turn".into(),
        Cause::AtOnce(_) => "the fight is lost before the first choice".into(),
        Cause::Hopeless => format!("the rules prove that no play can {}", if_won("reach a win", "end the fight")),
        Cause::Exhausted { fates, states, latest_turn } => exhausted(fates, *states, *latest_turn),
        Cause::GainingLoop { opening, cycle, gain } => {
            let opening = opening.action_indices().next().map(|_| format!("after `{}`, ", quoted(opening, LOOP_STEPS)));
            let result = match rules.rewards_endless_play() {
                true => "so the fight can last for ever".into(),
                false => format!(
                    "it improves `{}` each time, and the fight can still be {}",
                    name(gain),
                    if_won("won", "ended")
                ),
            };
            format!("{}`{}` can be repeated at will, {result}", opening.unwrap_or_default(), quoted(cycle, LOOP_STEPS))
        }
        Cause::NoneInOrder(order) => {
            format!(
                "if any play {}, one does that plays {}, and none of those does",
                if_won("wins", "ends"),
                form(rules, order)
            )
        }
        Cause::EndlessInOrder(order) => format!("playing {} lasts for ever", form(rules, order)),
        Cause::RotationFallsShort(counter) => {
            format!("no way round the rotation takes {} to {}", name(counter), if_won("a win", "an end"))
        }
        Cause::NoWayInStages => format!("no way through the fight's stages comes to {}", if_won("a win", "an end")),
        Cause::NoCounts => format!("no counts of the actions, in any order, add up to {}", if_won("a win", "an end")),
        Cause::PartsFallShort => {
            format!("no way to share the turns among the fight's parts comes to {}", if_won("a win", "an end"))
        }
        Cause::EasierFight => "even an easier fight cannot be won".into(),
        Cause::PastTurnLimit => "every win comes after the turn limit".into(),
        Cause::Defeat { ending, turn, plan } => {
            let plan = plan.to_string();
            let way =
                if (1..=LONGEST_QUOTE).contains(&plan.len()) { format!(", after `{plan}`") } else { String::new() };
            format!("{} in turn {}{way}", wording::defeat(rules, *ending), turn.grouped())
        }
        Cause::EndlessFreeActions { turn } => format!("it takes free actions for ever in turn {}", turn.grouped()),
        Cause::EndlessPlay(None) => "the play goes on for ever".into(),
        Cause::EndlessPlay(Some(turns)) => format!("the play goes on for ever, in a loop of {}", count(turns, "turn")),
        Cause::Dragon(defeat) => classic::defeat(defeat),
        Cause::Outplayed => format!("the enemy can see to it that no play can {}", aim(rules)),
        Cause::NotSure if rules.is_game => {
            format!("no way to play can {} for sure against the enemy's best play", aim(rules))
        }
        Cause::NotSure if rules.strategy.is_some() => format!("the strategy does not {} for sure", aim(rules)),
        Cause::NotSure => format!("no way to play can {} for sure", aim(rules)),
        Cause::ChanceLoop if rules.rewards_endless_play() => "the fight can be made to last for ever".into(),
        Cause::ChanceLoop => "a loop can be repeated until the goal is as good as one likes".into(),
        Cause::Unlucky(Luck::Best) => {
            format!("no play {}, even if every draw goes for the player", if_won("wins", "ends the fight"))
        }
        Cause::Unlucky(Luck::Worst) => {
            format!("no play {} if every draw goes against the player", if_won("wins", "ends the fight"))
        }
    }
}

fn exhausted(fates: &[Fate], states: u64, latest_turn: i128) -> String {
    let words = fates.iter().map(|fate| match fate {
        Fate::Lost => "is lost",
        Fate::OutOfTurns => "runs out of turns",
        Fate::Stuck => "runs out of usable actions",
        Fate::Hopeless => "reaches a position that is proved hopeless",
        Fate::Dominated => "comes to a position no better than one already tried",
    });
    let fates = match words.collect::<Vec<_>>().split_last() {
        None => return "the first position is proved hopeless".to_owned(),
        Some((last, [])) => (*last).to_owned(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    };
    let turn = Number::from(latest_turn).grouped();
    format!("every play {fates} ({} searched, the latest in turn {turn})", counted(states, "position"))
}

fn form(rules: &Rules, order: &Order) -> String {
    let phases: Vec<_> = order.phases.iter().map(|&action| rules.actions[action].name.as_str()).collect();
    let heal =
        order.heal.map(|heal| format!(", with {} only where that cannot go on without it", rules.actions[heal].name));
    phases.join(", then ") + &heal.unwrap_or_default()
}
