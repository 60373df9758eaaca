//! The arguments from stages and from derived fights, in the fight's own names.

use super::wording::{self, counted};
use super::{argument, cause};
use crate::analysis::Saturation;
use crate::base::number::Number;
use crate::engines::outcome::{Outcome, Partial, Play};
use crate::engines::reasons::{Counted, Derivation, Derived, Stages};
use crate::model::Rules;
use crate::model::code::Slot;
use crate::plan::Plan;

/// A cycle is quoted in this many steps.
const CYCLE_STEPS: usize = 12;

fn listed(names: &[impl AsRef<str>]) -> String {
    match &names.iter().map(AsRef::as_ref).collect::<Vec<_>>()[..] {
        [] => "nothing".into(),
        [only] => (*only).into(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

pub(super) fn of_stages(rules: &Rules, stages: &Stages) -> Vec<String> {
    let counters: Vec<_> = stages.counters.iter().map(|&slot| &rules.variables[slot].name).collect();
    let names = || rules.actions.iter().map(|action| action.name.clone()).collect();
    let quote = |cycle: &Vec<usize>| format!("`{}`", wording::quoted(&Plan::folded(names(), cycle), CYCLE_STEPS));
    let cycles: Vec<_> = stages.cycles.iter().map(quote).collect();
    let limit = |value: &dashu_ratio::RBig| wording::limit(rules, &Number(value.clone()), true);
    let mut clauses = vec![
        format!(
            "beside {}, the fight counts {}, and thresholds cut it into {}",
            counted(stages.states, "state"),
            listed(&counters),
            counted(stages.stages, "stage")
        ),
        format!("a price for each counter in each stage shows that {}", limit(&stages.priced_bound)),
    ];
    clauses.extend((!cycles.is_empty()).then(|| format!("at those prices nothing is wasted by {}", listed(&cycles))));
    clauses.extend((stages.bound != stages.priced_bound).then(|| {
        format!(
            "apart from whole rounds, {} of remainders show that {}",
            counted(stages.classes, "case"),
            limit(&stages.bound)
        )
    }));
    clauses
}

pub(super) fn of_counts(rules: &Rules, Counted { counts, rows, nodes, bound, .. }: &Counted) -> String {
    let program =
        format!("an integer program over {} of actions, with {}", counted(*counts, "count"), counted(*rows, "row"));
    match bound.clone().map(|bound| wording::limit(rules, &Number(bound), true)) {
        Some(limit) => format!("{program}, shows in {} that {limit}", counted(*nodes, "case")),
        None => format!("the rules give {program}"),
    }
}

pub(super) fn of_fight(Derived { derivation, rules, outcome, argument }: &Derived) -> Vec<String> {
    let (opening, label) = match derivation {
        Derivation::Race => ("any win will do, so take the race to the fastest".into(), "race"),
        Derivation::Target(value, limit) => {
            let (value, turns) = (Number(value.clone()).grouped(), counted(limit.unsigned_abs(), "turn"));
            (format!("take the race to bring the goal to {value}, which would have to be won within {turns}"), "race")
        }
        Derivation::Offence(actions) => (
            format!("take the offence alone, where nothing loses and only the turns of {} count", listed(actions)),
            "offence",
        ),
        Derivation::Defence(turns) => {
            let turns = counted(turns.unsigned_abs(), "turn");
            (format!("take the defence alone, which wins by sparing {turns} for the offence"), "defence")
        }
        Derivation::Easier { unguarded, has_cuts } => {
            let usable = (!unguarded.is_empty()).then(|| format!("{} can always be used", listed(unguarded)));
            let cuts = has_cuts.then(|| "the player decides each test of the turn".to_owned());
            let changes: Vec<_> = usable.into_iter().chain(cuts).collect();
            (format!("take an easier fight, where {}", listed(&changes)), "easier fight")
        }
    };
    let result = match outcome {
        Outcome::Solved(Play { value: bound, .. }) | Outcome::Stopped(_, Partial { bound: Some(bound), .. }) => {
            Some(match derivation {
                Derivation::Offence(_) => {
                    format!("a win takes at least {} of those turns", Number(bound.clone()).grouped())
                }
                _ => wording::limit(rules, &Number(bound.clone()), true),
            })
        }
        Outcome::Unwinnable(why) => Some(cause::clause(rules, why)),
        _ => None,
    };
    let steps = argument.iter().flat_map(|step| argument::clauses(rules, step, outcome)).chain(result);
    [opening].into_iter().chain(steps.map(|clause| format!("in the {label}, {clause}"))).collect()
}

pub(super) fn of_saturation(rules: &Rules, saturation: &Saturation) -> String {
    let (name, side) = (&rules.variables[saturation.slot].name, if saturation.is_upper { "above" } else { "below" });
    format!("all values of {name} at and {side} {} are alike", Number::from(saturation.edge).grouped())
}

pub(super) fn of_stack(rules: &Rules, variable: Slot, fights: u64) -> String {
    let name = &rules.variables[variable].name;
    format!(
        "no play does better than with its best {name} from the start, if it still pays for the gains; the stages of {} \
         bound every such peak of {name}",
        counted(fights, "such fight")
    )
}

pub(super) fn of_opening(turns: i64, states: usize, left: usize) -> String {
    format!(
        "a search of {} in the first {} leaves {} that no other dominates, and the fight from each is bounded by its stages",
        counted(states, "position"),
        counted(turns.unsigned_abs(), "turn"),
        counted(left, "position")
    )
}
