//! Why an engine does not apply.

use crate::engines::reasons;
use crate::engines::reasons::Objection::{self, *};
use crate::model::Rules;

pub(crate) fn clause(rules: &Rules, objection: &Objection) -> String {
    let name = |slot: &usize| &rules.variables[*slot].name;
    String::from(match objection {
        Both(both) => return format!("{}, and {}", clause(rules, &both[0]), clause(rules, &both[1])),
        Irregular(counter) => {
            return format!("{} does more than move by fixed steps and pass thresholds", name(counter));
        }
        TooManyValues { variable, counter } => {
            return format!("{} takes too many values for a rotation beside {}", name(variable), name(counter));
        }
        RotationChanges(counter) => return format!("the rotation changes with the value of {}", name(counter)),
        TooWideForDiagram(variable) => return format!("{} takes too many values for a diagram", name(variable)),
        NotDense(reasons::NotDense::Fractions) => "it gives no exact fractions",
        NotDense(reasons::NotDense::LargeNumbers) => "a number does not fit 64 bits",
        NotDense(reasons::NotDense::LongRules) => "the rules are too long",
        NotDense(reasons::NotDense::MixedRewards) => "the goal both rises and falls in play",
        NotDense(reasons::NotDense::Fault) => "some play meets a mistake, or a number that does not fit 64 bits",
        NotDense(reasons::NotDense::Unsettled) => "the value of a loop does not settle",
        NotDense(reasons::NotDense::Endless) => "the states seem to have no end",
        NotDense(reasons::NotDense::Borderline) => "the value may be a whole number, which rounding would hide",
        Draws => "the fight draws by chance",
        Enemy => "the enemy has choices of its own",
        Irrational => "where both sides mix their picks in a loop, the value need not be a fraction",
        RankedLuck => "it cannot rank goals with the best or the worst luck; give one goal",
        RankedMixes => "it cannot rank goals where both sides pick at once; give one goal, or a strategy for one side",
        Strategy => "a strategy leaves no choice to make",
        NoStrategy => "no strategy was given",
        Luck => "a luck was asked for",
        NoLuck => "no luck was asked for",
        NoChoice => "the fight never comes to a choice",
        NotBundled => "it solves only the bundled fights dragon, mushmom and silksong, given by name",
        OtherSetup => "it takes no other goal, state or strategy",
        OtherEngine => "another was asked for",
        NeedsNoSearch => "the analysis settles the fight",
        NoOrder => "no order of the actions is proved",
        OrderMeetsMistake => "a play in the proved order meets a mistake, or a count too large to hold",
        MayLastForEver => "a rotation does not show whether the fight can last for ever",
        NoCounter => "no counter ends the fight",
        StartTooLarge => "a variable is too large to hold from the start",
        RotationMeetsMistake => "a rotation may meet a mistake or too large a number",
        TooManyWide => "too many variables have no small range for a rotation",
        TooLargeToDerive => "the rules are too large to derive other fights from",
        TooManyStates => "the rotation has too many states",
        TooManyRemainders => "the best rotation leaves too many remainders to try",
        GainsWithoutProgress => "a rotation seems to improve the goal without coming nearer the end",
        EndIgnoresProgress => "the rotation's end does not depend on how long it has run",
        BoundNotMet => "no plan is found that meets the best rotation's bound",
        BreaksTurnLimit => "the best rotation does not keep to the turn limit",
        NotLinear => "the goal is not a sum of what each action adds",
        NoLimitOnCounts => "nothing limits how often an action that improves the goal is played",
        NoParts => "the variables do not fall into parts that share only the turns and one counter",
        TooLongToAllocate => "the fight may be too long for a table of each part",
        PartMeetsMistake => "a part of the fight, played alone, meets a mistake or too large a number",
        NoTargets => "there is no row of small targets that the rules come to one by one",
        NeedsTheFallen => "the rules read how far a fallen target is below 0",
        NoTimeline => "the fight is not one level that meets demands at known turns",
        DoesNotReplay => "the best rotation does not replay",
        NoTurnLimit => "the goal has no turn limit",
        GoalDivides => "the goal divides by a variable",
        TooManyTurns => "the turn limit is too far off",
        TooManyFreeActions => "a turn may have too many free actions",
        TooManyCases => "the rules split into too many cases",
        CaseMeetsMistake => "some case of the rules meets a mistake or too large a number",
    })
}
