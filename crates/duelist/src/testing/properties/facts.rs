//! Everything that the analysis proves holds on the states that the naive search visits.

use dashu_ratio::RBig;

use super::{PLAIN_CAP, cap, order};
use crate::analysis::{Analysis, Better, Bounds, VariableFacts};
use crate::base::budget::Budget;
use crate::model::Rules;
use crate::model::code::{Expr, Fault, TURNS};
use crate::model::game::{Game, Plain};
use crate::model::{Ending, Goal};
use crate::testing::fights::Dice;
use crate::testing::naive::{Graph, LARGEST_EXPLORED, Merge, Next, Referee, Verdict, Worth};
use crate::testing::trial::{Check, for_random_fights, require};

/// How many states are compared with each other, and have their moves examined.
const EXAMINED: usize = 250;
const PERTURBED: usize = 24;

type Known = (Vec<i128>, Verdict);

#[test]
fn every_derived_fact_holds() {
    let tally = for_random_fights(200, |sample, rules, tally| {
        let rules = &Rules { strategy: None, ..rules.clone() };
        let dice = Dice::new(sample.seed);
        let (graph, verdict) = Graph::of(rules, Merge::Counters, cap(sample));
        let (plain, _) = Graph::of(rules, Merge::Equal, PLAIN_CAP);
        let unknown = Verdict { best: Worth::Nothing, is_exact: false };
        let states = plain.states.into_iter().chain(graph.states.iter().cloned()).chain(wander(rules, &dice));
        let states = states.filter(|state| state.iter().all(|cell| cell.abs() <= LARGEST_EXPLORED));
        let mut visited: Vec<Known> =
            states.map(|state| (state.clone(), graph.verdict(&state).unwrap_or(unknown.clone()))).collect();
        // The nearest states are the likeliest to be known exactly, so some of them are always examined.
        let nearest = visited.len().min(EXAMINED / 4);
        dice.shuffle(&mut visited[nearest..]);
        let examined = &visited[..visited.len().min(EXAMINED)];

        let mut analysis = Analysis::new(rules, &Budget::ample());
        let (facts, bounds, order) = (analysis.facts.clone(), analysis.bounds(), analysis.order());
        let (variable_facts, unusable) = (&facts.variable_facts, analysis.unusable_actions());
        require!(!facts.is_hopeless || verdict.best == Worth::Nothing, "hopeless: but {verdict:?}");
        let (mut referee, mut is_bounded) = (Referee::new(rules), false);
        for known @ (state, _) in &visited {
            require!(is_in_range(variable_facts, state), "range: {state:?} is outside {variable_facts:?}");
            for &action in &unusable {
                require!(referee.is_usable(state, action) != Ok(true), "unusable: action {action} at {state:?}");
            }
            is_bounded |= bound_holds(rules, &bounds, known)?;
        }
        examined.iter().try_for_each(|(state, _)| moves_respect(&mut referee, variable_facts, state))?;
        let perturbed = perturbed(rules, variable_facts, examined, &dice);
        let compared = dominance_holds(variable_facts, &[examined, &perturbed].concat())?;
        let is_ordered = order.map_or(Ok(false), |order| order::holds(rules, &order, examined, cap(sample)))?;

        let is_directed = |it: &VariableFacts| matches!(it.better, Better::More | Better::Less);
        tally.note("directed", compared && variable_facts[1..].iter().any(is_directed));
        tally.note("strided", compared && variable_facts.iter().any(|it| it.stride > 1));
        tally.note("with a cost", variable_facts.iter().any(|it| it.is_cost));
        tally.note("bounded", is_bounded);
        tally.note("ordered", is_ordered);
        tally.note("hopeless", facts.is_hopeless);
        tally.note("with an unusable action", !unusable.is_empty());
        Ok(())
    });
    for (feature, percent) in [("directed", 25), ("strided", 1), ("with a cost", 25), ("bounded", 25), ("ordered", 10)]
    {
        tally.assert_percent(feature, percent);
    }
}

/// The states of some random plays, which go deeper than a search by breadth.
fn wander(rules: &Rules, dice: &Dice) -> Vec<Vec<i128>> {
    let (mut referee, mut states) = (Referee::new(rules), Vec::new());
    for _ in 0..3 {
        let mut moves = vec![referee.start()];
        for _ in 0..60 {
            dice.shuffle(&mut moves);
            let Some(Ok(Next::Choice(state))) = moves.into_iter().find(|it| matches!(it, Ok(Next::Choice(_)))) else {
                break;
            };
            moves = referee.moves(&state);
            states.push(state);
        }
    }
    states
}

fn is_in_range(variable_facts: &[VariableFacts], state: &[i128]) -> bool {
    let mut cells = variable_facts.iter().zip(state);
    cells.all(|(it, &cell)| it.least.is_none_or(|least| least <= cell) && it.greatest.is_none_or(|most| cell <= most))
}

/// Also tells whether there was a bound and a play to compare it with.
fn bound_holds(rules: &Rules, bounds: &Bounds, (state, verdict): &Known) -> Result<bool, String> {
    let Expr::Constant(denominator) = &rules.goal.denominator else { return Ok(false) };
    let bound = match bounds.least_score(|slot| state[slot]) {
        i128::MIN => return Ok(false),
        // Bounds speak of plays that end.
        _ if rules.rewards_endless_play() && verdict.best == Worth::Unbounded => return Ok(false),
        i128::MAX => Worth::Nothing,
        least => Worth::Score(RBig::from(least) / RBig::from(denominator.to_big())),
    };
    require!(bound <= verdict.best, "bound: {bound:?} at {state:?}, but {verdict:?}");
    Ok(verdict.best != Worth::Nothing)
}

/// How much better the first value is than the second, in sign alone, if they compare.
fn advantage(it: &VariableFacts, a: i128, b: i128) -> Option<i128> {
    match it.better {
        _ if a == b => Some(0),
        _ if (a - b) % it.stride != 0 => None,
        Better::More => Some((a - b).signum()),
        Better::Less => Some((b - a).signum()),
        Better::Either => Some(0),
        Better::Unknown => None,
    }
}

/// Checks `never_improves` and `is_cost` on each move of the state.
fn moves_respect(referee: &mut Referee, variable_facts: &[VariableFacts], state: &[i128]) -> Check {
    let moves = referee.moves(state);
    for (slot, it) in variable_facts.iter().enumerate() {
        for next in &moves {
            let Ok(Next::Choice(next)) = next else { continue };
            let improves = advantage(&VariableFacts { stride: 1, ..it.clone() }, next[slot], state[slot]) == Some(1);
            require!(!(it.never_improves && improves), "never improves: slot {slot} from {state:?} to {next:?}");
        }
        let shift = |state: &[i128]| {
            let mut shifted = state.to_vec();
            shifted[slot] += it.stride;
            shifted
        };
        if !it.is_cost || !is_in_range(variable_facts, &shift(state)) {
            continue;
        }
        let (moves, shifted) = (hopeful_moves(referee, state), hopeful_moves(referee, &shift(state)));
        let is_alike = |pair| match pair {
            (&Ok(Next::Choice(ref a)), &Ok(Next::Choice(ref b))) => shift(a) == *b || a[slot].abs() > LARGEST_EXPLORED,
            (&Ok(Next::End(a, _)), &Ok(Next::End(b, _))) => a == b,
            (a, b) => a.is_err() || b.is_err(),
        };
        let is_same = moves.len() == shifted.len() && moves.iter().zip(&shifted).all(is_alike);
        require!(is_same, "cost: more of slot {slot} at {state:?} turns {moves:?} into {shifted:?}");
    }
    Ok(())
}

/// Without those that lose at once or at the next choice, since a cost may change how a doomed play ends.
fn hopeful_moves(referee: &mut Referee, state: &[i128]) -> Vec<Result<Next, Fault>> {
    let loses = |next: &Result<Next, Fault>| matches!(next, Ok(Next::End(_, Worth::Nothing)));
    let mut moves = referee.moves(state);
    moves.retain(|next| match next {
        Ok(Next::Choice(state)) => !referee.moves(state).iter().all(loses),
        _ => !loses(next),
    });
    moves
}

/// Neighbours of visited states, within the ranges, that differ in a variable with a direction.
fn perturbed(rules: &Rules, variable_facts: &[VariableFacts], examined: &[Known], dice: &Dice) -> Vec<Known> {
    let slots: Vec<_> =
        (0..variable_facts.len()).filter(|&slot| variable_facts[slot].better != Better::Unknown).collect();
    let exact: Vec<_> = examined.iter().filter(|(_, verdict)| verdict.is_exact).collect();
    if slots.is_empty() || exact.is_empty() {
        return Vec::new();
    }
    // With no turns allowed, starting tests the endings and does nothing else.
    let frozen = Rules { goal: Goal { turn_limit: Some(0), ..rules.goal.clone() }, ..rules.clone() };
    let mut game = Game::new(&frozen, Plain);
    let roots = (0..PERTURBED).filter_map(|_| {
        let (mut state, slot) = (dice.pick(&exact).0.clone(), dice.pick(&slots));
        state[slot] += variable_facts[slot].stride * dice.pick(&[-3, -1, -1, 1, 1, 2]);
        game.load(&state);
        let is_choice = state[TURNS] >= 1 && game.start() == Ok(Some(Ending::OutOfTurns));
        (is_choice && is_in_range(variable_facts, &state)).then_some(state)
    });
    let roots: Vec<_> = roots.collect();
    let graph = Graph::explore(rules, Merge::Counters, 3 * PLAIN_CAP, &roots, Referee::moves);
    // The ranges are promised only for real play, and the directions may rest on them.
    if !graph.states.iter().all(|state| is_in_range(variable_facts, state)) {
        return Vec::new();
    }
    roots.into_iter().filter_map(|root| graph.verdict(&root).map(|verdict| (root, verdict))).collect()
}

/// Also tells whether any pair was compared.
fn dominance_holds(variable_facts: &[VariableFacts], known: &[Known]) -> Result<bool, String> {
    let mut compared = false;
    for (better, high) in known.iter().filter(|(_, verdict)| verdict.is_exact) {
        for (worse, low) in known.iter().filter(|(state, verdict)| state != better && verdict.best != Worth::Nothing) {
            let leads =
                variable_facts.iter().enumerate().map(|(slot, it)| (it, advantage(it, better[slot], worse[slot])));
            if !leads.clone().all(|(_, lead)| lead >= Some(0)) {
                continue;
            }
            compared = true;
            let is_strict =
                low.best != Worth::Unbounded && leads.clone().any(|(it, lead)| it.is_lasting && lead > Some(0));
            let holds = if is_strict { high.best < low.best } else { high.best <= low.best };
            require!(holds, "dominance: {better:?} is {high:?}, and {worse:?} is {low:?}, under {variable_facts:?}");
        }
    }
    Ok(compared)
}
