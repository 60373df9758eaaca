//! Warnings that come from how a fight plays, not from its text.

use std::time::Duration;

use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::base::budget::Budget;
use crate::base::error::{Diagnostic, MOST_SHOWN};
use crate::model::Rules;
use crate::model::code::Fault;
use crate::model::game::{Game, Plain};
use crate::plan::Plan;

/// A warning is worth no more of a solve's time than this.
pub(crate) const PATIENCE: Duration = Duration::from_millis(500);
/// A probe keeps at most this many cells of state, and tries as many actions.
const PROBE_SIZE: usize = 100_000;
const QUICK_PROBE_SIZE: usize = 10_000;

/// Warns of the actions that are proved never to be usable. The fight has no chance.
pub(crate) fn unusable_actions(rules: &Rules, budget: &Budget) -> Vec<Diagnostic> {
    let free = rules.strategy.is_some().then(|| Rules { strategy: None, ..rules.clone() });
    let rules = free.as_ref().unwrap_or(rules);
    // An action with no requirement is usable wherever there is a choice. Playing shows most others to be usable.
    let mut is_usable: Vec<_> = rules.actions.iter().map(|action| action.requirements.is_empty()).collect();
    let mut doubts = is_usable.iter().filter(|&&is_usable| !is_usable).count();
    let is_complete = doubts == 0
        || probe(rules, budget, QUICK_PROBE_SIZE, |usable, _| {
            usable.iter().for_each(|&action| doubts -= usize::from(!std::mem::replace(&mut is_usable[action], true)));
            doubts > 0
        });
    let unusable = match is_complete || doubts == 0 {
        true => (0..is_usable.len()).filter(|&action| !is_usable[action]).collect(),
        false => Analysis::new(rules, budget).unusable_actions(),
    };
    let families = unusable.chunk_by(|&a, &b| rules.actions[a].span == rules.actions[b].span);
    let warnings = families.take(MOST_SHOWN).map(|family| {
        let first = &rules.actions[family[0]];
        let subject = match family.len() {
            1 => format!("the action `{}`", first.name),
            length => format!("the action `{}` and {} more of its family", first.name, length - 1),
        };
        Diagnostic::warning(&rules.sources, first.span, format!("{subject} can never be used"))
    });
    warnings.collect()
}

/// The warning for a fight that is not won, if a play of it is lost because nothing is usable.
pub(crate) fn dead_end(rules: &Rules, budget: &Budget) -> Option<Diagnostic> {
    if rules.wins.is_empty() {
        return None;
    }
    let mut way = None;
    probe(rules, budget, PROBE_SIZE, |usable, path| {
        way = usable.is_empty().then(|| path.to_vec());
        way.is_none()
    });
    let plan = Plan::folded(rules.actions.iter().map(|action| action.name.clone()).collect(), &way?);
    let place = match super::wording::quoted(&plan, 8) {
        text if text.is_empty() => "at the first choice".into(),
        text => format!("after `{text}`"),
    };
    let (lack, cure) = match &rules.strategy {
        Some(_) => ("no line of the strategy applies", "end the strategy with an action that is always usable"),
        None => ("no action is usable", "if the player may pass, add `action wait { }`"),
    };
    let message = format!("the fight is lost for want of a usable action: {lack} {place}");
    Some(Diagnostic::unplaced(message).into_warning().with_help(cure))
}

/// Shows `visit` the choices that play reaches, depth first, while it returns true: the actions open there, and the
/// way there. Returns whether those were all the choices.
fn probe(rules: &Rules, budget: &Budget, size: usize, mut visit: impl FnMut(&[usize], &[usize]) -> bool) -> bool {
    let mut game = Game::new(rules, Plain);
    let mut explore = || -> Result<bool, Fault> {
        let (mut seen, mut path) = (FxHashSet::default(), Vec::new());
        let mut frames: Vec<(Vec<i128>, std::vec::IntoIter<usize>)> = Vec::new();
        let mut is_at_choice = game.start()?.is_none();
        for _ in 0..size / rules.variables.len().max(rules.actions.len()) {
            if is_at_choice && seen.insert(game.state()) {
                let usable = open_actions(&mut game)?;
                if !visit(&usable, &path) {
                    return Ok(false);
                }
                frames.push((game.state(), usable.into_iter()));
            }
            while frames.pop_if(|(_, untried)| untried.len() == 0).is_some() {}
            let depth = frames.len();
            let Some((state, untried)) = frames.last_mut() else { return Ok(true) };
            let Some(action) = untried.next().filter(|_| budget.check().is_ok()) else { break };
            path.truncate(depth - 1);
            path.push(action);
            game.load(state);
            is_at_choice = game.play(action)?.is_none();
        }
        Ok(false)
    };
    // A fault is the solver's to report, if it goes there.
    explore().unwrap_or(false)
}

fn open_actions(game: &mut Game) -> Result<Vec<usize>, Fault> {
    if game.rules.strategy.is_some() {
        return Ok(game.choice()?.into_iter().collect());
    }
    let mut usable = Vec::new();
    for action in 0..game.rules.actions.len() {
        if game.is_usable(action)? {
            usable.push(action);
        }
    }
    Ok(usable)
}
