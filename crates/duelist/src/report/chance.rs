//! What the chance engine's answers say to people.

use super::figures::{percent, short};
use crate::base::number::Number;
use crate::engines::solver::Luck;
use crate::model::Rules;
use crate::portfolio::estimate::Estimate;
use crate::portfolio::outlook::Outlook;
use crate::report::answer::{Answer, Status};
use crate::report::wording::{self, capitalized, goal_text};

/// A longer fraction is left to `--json`.
const LONGEST_FRACTION: usize = 80;

/// Solved values are this close to the truth, so a smaller share of one means nothing.
const TOLERANCE: f64 = 1e-9;

pub(super) fn headline(rules: &Rules, answer: &Answer) -> String {
    let reason = answer.reason.as_deref().unwrap_or_default();
    let subject = rules.strategy.as_ref().map(|strategy| format!("The strategy `{}`", strategy.name));
    let against = if rules.is_game { " against the enemy's best play" } else { "" };
    match (answer.status, &answer.value, subject) {
        (Status::Solved, Some(value), Some(subject)) => format!("{subject} {}{against}.", result(rules, answer, value)),
        (Status::Solved, Some(value), None) if !rules.has_choices() => {
            format!("{}.", capitalized(&result(rules, answer, value)))
        }
        (Status::Solved, Some(value), None) => {
            format!("{}{against}. No way to play does better.", capitalized(&result(rules, answer, value)))
        }
        (Status::Unwinnable, ..) => format!("{}.", capitalized(reason)),
        (Status::Unbounded, ..) => format!("There is no best value: {reason}."),
        _ => {
            let text = |bound: &Option<Number>| bound.as_ref().map(|bound| answer.format(bound));
            let range = match (text(&answer.lower), text(&answer.upper)) {
                (Some(lower), Some(upper)) => format!("from {lower} to {upper}"),
                (Some(lower), None) => format!("at least {lower}"),
                (None, Some(upper)) => format!("at most {upper}"),
                (None, None) => "not known".into(),
            };
            let what =
                if rules.goal.is_chance { "chance to win".into() } else { format!("average {}", goal_text(rules)) };
            let subject = if rules.strategy.is_some() { "The strategy" } else { "The best play found" };
            let estimate =
                answer.estimate.map(|it| format!(" {subject} {}.", estimated(rules, &it, answer.outlook.as_ref())));
            format!("The {what} is {range}. Stopped because {reason}.{}", estimate.unwrap_or_default())
        }
    }
}

/// "wins about 71.7% of the time (± 0.1%, estimated from 200,000 fights)". The error is one standard error.
pub(crate) fn estimated(rules: &Rules, estimate: &Estimate, outlook: Option<&Outlook>) -> String {
    let scale = if rules.goal.is_chance { 100.0 } else { 1.0 };
    let (value, error) = (estimate.value * scale, estimate.standard_error * scale);
    let places = if error > 0.0 { (1.0 - error.log10().floor()).clamp(0.0, 9.0) as usize } else { 2 };
    let (basis, unit) = (wording::counted(estimate.fights, "fight"), if rules.goal.is_chance { "%" } else { "" });
    let is_partial = outlook.and_then(|it| it.samples).is_some_and(|all| estimate.fights < all);
    let which = if is_partial { if rules.wins.is_empty() { " that ended" } else { " that it won" } } else { "" };
    let detail = format!("(± {error:.places$}{unit}, estimated from {basis}{which})");
    match (rules.goal.is_chance, rules.goal_is_turns()) {
        (true, _) => format!("wins about {value:.places$}% of the time {detail}"),
        (_, true) => format!("takes about {value:.places$} turns on average {detail}"),
        _ => format!("has about {} = {value:.places$} on average {detail}", goal_text(rules)),
    }
}

/// For a fight with no goal.
pub(crate) fn description(outlook: &Outlook) -> String {
    let is_sampled = outlook.samples.is_some();
    match (outlook.has_win_line, outlook.mean_turns) {
        (true, _) => format!(
            "Wins {}{} of the time.",
            if is_sampled { "about " } else { "" },
            percent(outlook.win, !is_sampled && outlook.lengths.len() == 1)
        ),
        (false, Some(turns)) => format!("Ends after {} turns on average.", short(turns)),
        (false, None) => format!("Goes on for ever {} of the time.", percent(outlook.endless, false)),
    }
}

/// "wins 96.3679% of the time (0.963679160911)".
fn result(rules: &Rules, answer: &Answer, value: &Number) -> String {
    let (near, full) = (value.to_f64(), answer.format(value));
    let is_whole = !answer.is_decimal && value.0.denominator().is_one();
    let is_rough = |(lower, upper): &(&Number, &Number)| upper.to_f64() - lower.to_f64() > TOLERANCE * near.abs();
    let rough = answer.lower.as_ref().zip(answer.upper.as_ref()).filter(is_rough);
    let full =
        rough.map_or(full, |(lower, upper)| format!("from {} to {}", answer.format(lower), answer.format(upper)));
    let detail = match full {
        _ if is_whole || answer.is_decimal && full == short(near) => String::new(),
        long if long.len() > LONGEST_FRACTION => {
            format!(" (a fraction of {} characters)", long.len())
        }
        full => format!(" ({full})"),
    };
    let verb = if rules.wins.is_empty() { "ends" } else { "wins for sure," };
    let turns = format!("{} turn{}", short(near), if near == 1.0 { "" } else { "s" });
    match (rules.goal.is_chance, rules.goal_is_turns()) {
        (true, _) => format!("wins {} of the time{detail}", percent(near, is_whole)),
        (_, true) if rules.wins.is_empty() => format!("lasts {turns} on average{detail}"),
        (_, true) => format!("{verb} in {turns} on average{detail}"),
        _ => format!("{verb} with {} = {} on average{detail}", goal_text(rules), short(near)),
    }
}

pub(super) fn best_chance(rules: &Rules, best: Option<&Answer>) -> String {
    let within = rules.goal.turn_limit.map_or(String::new(), |limit| format!(" within {limit} turns"));
    let whose = if rules.strategy.is_some() { "its" } else { "the best" };
    match best.and_then(|best| Some(percent(best.value.as_ref()?.to_f64(), !best.is_decimal))) {
        Some(chance) => format!("{whose} chance to win is {chance}, which the goal `maximize chance{within}` asks for"),
        None => format!("the goal `maximize chance{within}` asks for {whose} chance to win"),
    }
}

/// An amount of the goal that is lost.
fn loss(rules: &Rules, amount: f64) -> String {
    match (rules.goal.is_chance, rules.goal_is_turns()) {
        (true, _) => format!("{} percentage points", short(amount * 100.0)),
        (_, true) => format!("{} turns", short(amount)),
        _ => format!("{} of {}", short(amount), goal_text(rules)),
    }
}

pub(super) fn comparison(rules: &Rules, played: &Answer, best: &Answer) -> String {
    let Some(value) = best.value.as_ref().filter(|_| best.status == Status::Solved) else {
        return format!("Without the strategy: {best}");
    };
    let gap = played.value.as_ref().map(|own| (own.to_f64() - value.to_f64()).abs());
    let cost = match gap {
        Some(gap) if gap <= TOLERANCE * value.to_f64().abs() => ": the same, to nine digits".into(),
        Some(gap) => format!(": the strategy gives up {}", loss(rules, gap)),
        None => String::new(),
    };
    format!("The best play {}{cost}.", result(rules, best, value))
}

/// `given_up` is `None` if the rules of thumb are the policy itself.
pub(super) fn cost_of_thumb(rules: &Rules, given_up: Option<f64>, best: f64) -> String {
    match given_up {
        None => "exact".into(),
        Some(amount) if amount <= TOLERANCE * best.abs() => "as good as the best, to nine digits".into(),
        Some(amount) => format!("they give up {}", loss(rules, amount)),
    }
}

pub(super) fn with_luck(rules: &Rules, luck: Luck, answer: &Answer) -> String {
    let lead = if luck == Luck::Best { "With the best luck" } else { "With the worst luck" };
    let subject = rules.strategy.as_ref().map_or("the best play".into(), |it| format!("the strategy `{}`", it.name));
    let reason = answer.reason.as_deref().unwrap_or_default();
    let wins = answer.status == Status::Solved && !(rules.goal.is_chance && answer.value == Some(0.into()));
    match (answer.status, &answer.value, luck) {
        (_, Some(value), Luck::Best) if wins => {
            format!("{lead}, {subject} {}.", wording::achievement(rules, value, None))
        }
        (_, Some(value), _) if wins => format!("{lead}, {subject} still {}.", wording::achievement(rules, value, None)),
        (Status::Solved | Status::Unwinnable, ..) if rules.wins.is_empty() => {
            format!("{lead}, {subject} never ends the fight.")
        }
        (Status::Solved | Status::Unwinnable, _, Luck::Best) => format!("{lead}, {subject} still does not win."),
        (Status::Solved | Status::Unwinnable, ..) => {
            format!("{lead}, {subject} does not win, so no win is guaranteed.")
        }
        (Status::Unbounded, ..) => format!("{lead}, there is no best value: {reason}."),
        _ => format!("{lead}, the answer is not known. Stopped because {reason}."),
    }
}

/// What a solved value rests on, after the engine's own steps.
pub(super) fn soundness(answer: &Answer) -> [String; 2] {
    let rounding = match answer.lower.as_ref().zip(answer.upper.as_ref()) {
        Some((lower, upper)) => {
            format!("with all rounding counted, the value is from {} to {}", answer.format(lower), answer.format(upper))
        }
        None => "nothing was rounded".into(),
    };
    ["each state is worth its best action's average over the draws".into(), rounding]
}
