//! A fight that is played by hand: where it stands, how it got there, and what each move is worth.
//!
//! Advice solves the fight once for each move. For a large game that is too slow, so the game is solved once and its
//! policy kept. That says what is best for both sides, and the moves get their values only if those come quickly.

use std::sync::Mutex;
use std::time::Duration;

use duelist::{Error, Fight, Number, Pick, Plan, Policy, Replay, Status};
use duelist_json::page::{Advice, Call, Counter, Event, Payoffs, Reply};
use duelist_json::{Mixes, Move, Worth, written};
use serde_json::Value;

use crate::options;

const MOST_EVENTS: usize = 200;
/// In states.
const LARGE_GAME: u64 = 20_000;
const ADVICE_SECONDS: u64 = 10;
const SECONDS_BESIDE_POLICY: u64 = 1;

/// With the rules and the setup that it is for.
static KEPT: Mutex<Option<(String, Policy)>> = Mutex::new(None);

pub(crate) fn advise(fight: &Fight, call: &Call) -> Result<Value, Error> {
    let setup = call.request.setup();
    let after = fight.read_plan("plan", call.after.as_deref().unwrap_or_default().as_bytes(), &setup)?;
    let (position, happened) = replay(fight, &after, call)?;
    let policy = large_policy(fight, call)?;
    let picks = policy.as_ref().map_or(Vec::new(), |policy| policy.picks_at(&position));
    let counter = |(name, value): &(String, Number)| {
        let (kind, action) = name.split_once(" of ")?;
        Some(Counter { kind: kind.into(), action: action.into(), value: value.to_string() })
    };
    let standing = Advice {
        ending: position.ending.name(),
        sentence: position.to_string(),
        turns: position.turns.to_string(),
        state: position.state.iter().map(|(name, value)| (name.clone(), value.to_string())).collect(),
        counters: position.counters.iter().filter_map(counter).collect(),
        by_policy: policy.is_some(),
        happened,
        goals: Vec::new(),
        reply: None,
        moves: Vec::new(),
        payoffs: None,
    };
    if let [Pick { action, is_enemy: true, .. }] = picks[..] {
        return Ok(written(Advice { reply: Some(Reply { action: action.into(), best: true }), ..standing }));
    }
    let limit = Duration::from_secs(if picks.is_empty() { ADVICE_SECONDS } else { SECONDS_BESIDE_POLICY });
    Ok(written(with_choice(standing, fight.advise(&setup, &after, &options(call).time_limit(Some(limit)))?, &picks)))
}

/// The policy's picks stand in for what the advice did not settle.
fn with_choice(standing: Advice, mut advice: duelist::Advice, picks: &[Pick]) -> Advice {
    if let Some(first) = advice.moves.first().filter(|_| advice.is_enemy) {
        let reply = Reply { action: first.action.clone(), best: first.is_best || advice.moves.len() == 1 };
        return Advice { reply: Some(reply), ..standing };
    }
    if advice.moves.iter().all(|it| !it.is_best) && advice.moves.iter().any(|it| it.worth.status == Status::Stopped) {
        advice.moves.iter_mut().for_each(|it| it.is_best = picks.iter().any(|pick| pick.action == it.action));
    }
    let payoffs = advice.payoffs.map(|it| Payoffs {
        worths: it.worths.iter().map(|row| row.iter().map(Worth::of).collect()).collect(),
        mixes: it.mixes.as_ref().map(Mixes::of).or_else(|| (!picks.is_empty()).then(|| Mixes::of_picks(picks))),
        rows: it.rows,
        columns: it.columns,
    });
    Advice { goals: advice.goals, moves: advice.moves.iter().map(Move::of).collect(), payoffs, ..standing }
}

fn large_policy(fight: &Fight, call: &Call) -> Result<Option<Policy>, Error> {
    let setup = call.request.setup();
    let (key, mut kept) = (format!("{setup:?}{}", call.rules), KEPT.lock().expect("there is one thread"));
    kept.take_if(|(other, _)| *other != key);
    if kept.is_none() && call.by_policy != Some(false) {
        *kept = fight.game_policy(&setup, &options(call))?.filter(|it| it.states() > LARGE_GAME).map(|it| (key, it));
    }
    Ok(kept.as_ref().map(|(_, policy)| policy.clone()))
}

fn replay(fight: &Fight, plan: &Plan, call: &Call) -> Result<(Replay, Vec<Event>), Error> {
    let (mut events, mut actions) = (Vec::new(), 0);
    let position = fight.trace(plan, &call.request.setup(), &call.request.options(), |event| {
        actions += usize::from(matches!(event, duelist::Event::Action(_)));
        if call.since.is_none_or(|since| actions > since) && events.len() <= MOST_EVENTS {
            events.extend(told(event));
        }
    })?;
    if events.len() > MOST_EVENTS {
        events.splice(MOST_EVENTS.., [Event::More]);
    }
    Ok((position, events))
}

fn told(event: duelist::Event) -> Vec<Event> {
    match event {
        duelist::Event::Turn(number) => vec![Event::Turn { number: number.to_string() }],
        duelist::Event::Action(name) => vec![Event::Action { name: name.into() }],
        duelist::Event::Draw { text, result, .. } => {
            let is_place = text.trim_start_matches(['(', ' ']).starts_with("pick");
            vec![Event::Draw { text: text.into(), result: format!("{}{result}", if is_place { "entry " } else { "" }) }]
        }
        duelist::Event::Assignment { text, changes, .. } => {
            let changes = changes.into_iter().map(|(variable, from, to)| Event::Change {
                text: text.into(),
                variable: variable.into(),
                from: from.to_string(),
                to: to.to_string(),
            });
            changes.collect()
        }
        _ => Vec::new(),
    }
}
