//! A small game as data, which gives both the text of a fight and its moves.

use std::fmt::Write;

use crate::model::Rules;

pub(super) const FULL: i32 = 4;

/// The player's health, the enemy's, a stance, the charges of each side's first action, and whose move it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct State {
    pub(super) health: [i32; 2],
    pub(super) stance: i32,
    pub(super) charges: [i32; 2],
    pub(super) side: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Action {
    pub(super) is_free: bool,
    pub(super) has_charges: bool,
    needs: Option<i32>,
    /// In quarters.
    odds: i32,
    /// To the other side. Less than 0 heals the own side.
    damage: i32,
    sets: Option<i32>,
    priority: i32,
    /// It does nothing if the other side has picked this action.
    foiled_by: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub(super) is_simultaneous: bool,
    /// The player's, and the enemy's.
    pub(super) actions: [Vec<Action>; 2],
    /// What the player loses at the end of each turn in stance 1.
    poison: i32,
}

/// Each with its chance in sixteenths.
pub(super) type Outcomes = Vec<(State, i32)>;

impl State {
    pub(super) const FIRST: State = State { health: [FULL; 2], stance: 0, charges: [2; 2], side: 0 };

    /// Whether the fight is won, if it is over.
    pub(super) fn ending(&self) -> Option<bool> {
        self.health.iter().any(|&it| it <= 0).then(|| self.health[0] > 0)
    }

    /// As the engines hold it, in this turn.
    pub(super) fn cells(&self, rules: &Rules, is_simultaneous: bool, turns: i32) -> Vec<i128> {
        let cell = |name: &str| match name {
            "turns" => turns,
            "hp" => self.health[0],
            "foe" => self.health[1],
            "stance" => self.stance,
            "charges of a0" => self.charges[0],
            "charges of b0" => self.charges[1],
            "phase of the turn" if is_simultaneous => 3,
            "phase of the turn" => self.side as i32 + 1,
            _ => 0,
        };
        rules.variables.iter().map(|variable| cell(&variable.name).into()).collect()
    }
}

pub(super) fn name(side: usize, action: usize) -> String {
    format!("{}{action}", ["a", "b"][side])
}

impl Model {
    /// With `is_finite`, no turn can last for ever.
    pub(super) fn random(seed: u64, is_simultaneous: bool, is_finite: bool) -> Model {
        let mut random = fastrand::Rng::with_seed(seed);
        let has_dice = random.u8(..4) > 0;
        let counts = [if is_simultaneous { 2 } else { random.usize(2..=3) }, random.usize(2..=3)];
        let actions = [0, 1].map(|side| {
            let action = |at: usize| {
                let has_charges = at == 0 && random.bool();
                Action {
                    is_free: !is_simultaneous
                        && at + 1 < counts[side]
                        && (has_charges || !is_finite)
                        && random.u8(..4) == 0,
                    has_charges,
                    needs: (random.u8(..4) == 0 && (side == 1 || at == 0)).then(|| random.i32(0..2)),
                    odds: if has_dice { random.i32(1..=4) } else { 4 },
                    damage: [-1, 0, 1, 1, 1, 2, 2, 3][random.usize(..8)],
                    sets: (random.u8(..3) == 0).then(|| random.i32(0..2)),
                    priority: random.i32(0..2),
                    foiled_by: (is_simultaneous && random.u8(..4) > 0).then(|| (at + side) % counts[1 - side]),
                }
            };
            (0..counts[side]).map(action).collect()
        });
        Model { is_simultaneous, actions, poison: random.i32(0..2) }
    }

    pub(super) fn text(&self, goal: &str) -> String {
        let mut text = format!(
            "var hp = {FULL}\nvar foe = {FULL}\nvar stance = 0\n{}",
            if self.is_simultaneous { "simultaneous\n" } else { "" }
        );
        for (side, actions) in self.actions.iter().enumerate() {
            let [own, other] = if side == 0 { ["hp", "foe"] } else { ["foe", "hp"] };
            for (at, it) in actions.iter().enumerate() {
                let words = [
                    (side == 1).then(|| "enemy".to_owned()),
                    it.is_free.then(|| "free".into()),
                    Some(format!("action {}", name(side, at))),
                    it.has_charges.then(|| "charges 2".into()),
                    it.needs.map(|stance| format!("when stance == {stance}")),
                    self.is_simultaneous.then(|| format!("priority {}", it.priority)),
                    Some("{ if true".into()),
                    it.foiled_by.map(|foil| format!("and not chose({})", name(1 - side, foil))),
                    (it.odds < 4).then(|| format!("and chance({}/4)", it.odds)),
                    Some("{".into()),
                    it.sets.map(|stance| format!("stance = {stance};")),
                    Some(if it.damage < 0 {
                        format!("{own} = min({FULL}, {own} + 1)")
                    } else {
                        format!("{other} -= {}", it.damage)
                    }),
                ];
                writeln!(text, "{} }} }}", words.into_iter().flatten().collect::<Vec<_>>().join(" ")).unwrap();
            }
        }
        let lines: Vec<_> = (0..self.actions[1].len()).map(|at| name(1, at)).collect();
        writeln!(text, "enemy strategy listed {{ {} }}", lines.join("; ")).unwrap();
        text + &format!("after {{ if stance == 1 {{ hp -= {} }} }}\nwin foe <= 0\nlose hp <= 0\n{goal}\n", self.poison)
    }

    /// `None` is the enemy's pass.
    pub(super) fn usable(&self, state: &State, side: usize) -> Vec<Option<usize>> {
        let is_usable = |it: &Action| {
            it.needs.is_none_or(|stance| stance == state.stance) && (!it.has_charges || state.charges[side] > 0)
        };
        let usable: Vec<_> = (0..self.actions[side].len()).filter(|&at| is_usable(&self.actions[side][at])).collect();
        let must_pass = side == 1 && usable.iter().all(|&at| self.actions[side][at].is_free);
        usable.into_iter().map(Some).chain(must_pass.then_some(None)).collect()
    }

    /// The rows and the columns of a state. The side that does not move has one, which is `None`.
    pub(super) fn choices(&self, state: &State) -> [Vec<Option<usize>>; 2] {
        [0, 1]
            .map(|side| if self.is_simultaneous || side == state.side { self.usable(state, side) } else { vec![None] })
    }

    /// What comes of a row and a column, and whether that closes the turn.
    pub(super) fn play(&self, state: &State, picks: [Option<usize>; 2]) -> (Outcomes, bool) {
        let action = |side: usize| picks[side].map(|at| &self.actions[side][at]);
        let priority = |side| action(side).map_or(0, |it| it.priority);
        let mut outcomes = vec![(*state, 16)];
        for side in if priority(0) >= priority(1) { [0, 1] } else { [1, 0] } {
            let Some(action) = action(side) else { continue };
            let odds = if action.foiled_by.is_some() && action.foiled_by == picks[1 - side] { 0 } else { action.odds };
            let next = |(mut state, chance): (State, i32)| {
                if state.ending().is_some() {
                    return vec![(state, chance)];
                }
                state.charges[side] -= i32::from(action.has_charges);
                let mut hit = State { stance: action.sets.unwrap_or(state.stance), ..state };
                match action.damage {
                    ..0 => hit.health[side] = FULL.min(hit.health[side] + 1),
                    damage => hit.health[1 - side] -= damage,
                }
                vec![(hit, chance * odds / 4), (state, chance * (4 - odds) / 4)]
            };
            outcomes = outcomes.into_iter().flat_map(next).filter(|it| it.1 > 0).collect();
        }
        let is_free = action(state.side).is_some_and(|it| it.is_free);
        let closes = self.is_simultaneous || state.side == 1 && !is_free;
        for (state, _) in outcomes.iter_mut().filter(|it| it.0.ending().is_none() && !is_free) {
            state.health[0] -= if closes && state.stance == 1 { self.poison } else { 0 };
            state.side = usize::from(!closes);
        }
        (outcomes, closes)
    }
}
