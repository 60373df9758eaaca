//! Improves a priority list on its simulated value, by local search.
//!
//! Small changes race the present list on the same dice. One that falls behind drops out, so most cost only a few
//! hundred fights, and one that is clearly ahead takes over. The work is counted in moves, so a run repeats itself.

use super::fights::{Mishap, Player};
use super::list::{Line, List, Test, actions_of, is_readable};
use super::series::{Mean, each_fight, in_parallel};
use crate::base::budget::{Budget, Stop};
use crate::engines::policy::Column;
use crate::model::game::{Game, Plain};
use crate::model::machine::WordDice;
use crate::model::{Owner, Rules};

/// The fights so far at the end of each heat, and the lead in standard errors that goes on to the next.
const HEATS: [(u64, f64); 5] = [(128, -0.3), (512, 0.3), (2048, 0.8), (8192, 1.3), (32768, 2.2)];
/// A lead that wins at once.
const CLEAR: f64 = 3.3;
const RIVALS: usize = 12;
const MOST_LINES: usize = 14;
const MOST_TESTS: usize = 3;
const MOST_MOVES: usize = 5_000;
const WATCHED: usize = 600;
/// So many races in a row with no winner end the search.
const PATIENCE: usize = 60;

struct Search<'s> {
    rules: &'s Rules,
    budget: &'s Budget,
    best: List,
    /// The scores of the best list on the present seed, as far as they were needed.
    scores: Vec<f64>,
    /// Choices that it meets.
    states: Vec<Vec<i128>>,
    columns: Vec<Column>,
    seed: u64,
    random: WordDice,
    /// The score of a fight that does not count.
    failure: f64,
    moves_left: i64,
}

/// The best list that is found from these starts, in about so many moves.
pub(crate) fn improve(rules: &Rules, mut starts: Vec<List>, moves: i64, budget: &Budget) -> List {
    let (best, random) = (starts.remove(0), WordDice::new(0));
    let (scores, states, columns) = Default::default();
    let mut search = Search {
        rules,
        budget,
        best,
        scores,
        states,
        columns,
        seed: 1 << 63,
        random,
        failure: f64::NAN,
        moves_left: moves,
    };
    _ = search.run(starts);
    search.best
}

/// Lists that need no knowledge of the fight.
pub(crate) fn plain_lists(rules: &Rules) -> Vec<List> {
    let mut random = WordDice::new(1);
    let list = |variant: usize| {
        let mut actions: Vec<_> = actions_of(rules, Owner::Player).collect();
        actions.sort_by_cached_key(|_| if variant < 2 { 0 } else { random.word() });
        // What can always be done comes last, since nothing after it would be played.
        actions.sort_by_key(|&it| {
            (rules.actions[it].is_free == (variant % 2 == 1), rules.actions[it].requirements.is_empty())
        });
        List { lines: actions.into_iter().map(Line::always).collect(), ..List::default() }.completed(rules)
    };
    (0..RIVALS).map(list).collect()
}

impl Search<'_> {
    fn run(&mut self, mut starts: Vec<List>) -> Result<(), Mishap> {
        let seen = self.fights(&self.best.player(self.rules), 0..HEATS[0].0)?.0.into_iter().filter(|it| !it.is_nan());
        let [least, greatest] = seen.fold([0.0f64; 2], |ends, score| [ends[0].min(score), ends[1].max(score)]);
        self.failure = least - 20.0 * (greatest - least + 1.0);
        self.take_over(self.best.clone());
        while let Some(winner) = self.race(&starts, false)? {
            self.take_over(starts.remove(winner));
        }
        let (mut idle, reserve) = (0, self.moves_left / 6);
        let searching = self.budget.share_of_limit(0.85);
        while idle < PATIENCE && self.moves_left > reserve && searching.check().is_ok() && !self.states.is_empty() {
            let mut rivals: Vec<_> = (0..RIVALS).map(|_| self.changed().completed(self.rules)).collect();
            rivals.retain(|rival| rival.lines != self.best.lines);
            idle += 1;
            if let Some(winner) = self.race(&rivals, false)? {
                self.take_over(rivals.swap_remove(winner));
                idle = 0;
            }
        }
        self.shorten()
    }

    /// Drops each line and test that makes no difference worth its words.
    fn shorten(&mut self) -> Result<(), Mishap> {
        for line in (0..self.best.lines.len()).rev() {
            let tests = self.best.lines.get(line).map_or(0, |it| it.tests.len());
            for test in [None].into_iter().chain((0..tests).rev().map(Some)).filter(|_| tests > 0) {
                let mut shorter = self.best.clone();
                match test {
                    None => _ = shorter.lines.remove(line),
                    Some(test) => _ = shorter.lines[line].tests.remove(test),
                }
                let shorter = [shorter.completed(self.rules)];
                if self.race(&shorter, true)?.is_some() {
                    [self.best] = shorter;
                    break;
                }
            }
        }
        Ok(())
    }

    fn take_over(&mut self, list: List) {
        (self.best, self.seed, self.scores, self.states) = (list, self.seed + 1, Vec::new(), Vec::new());
        let (rules, states) = (self.rules, &mut self.states);
        let most = WATCHED.min(self.budget.memory_limit / 256 / rules.variables.len());
        self.best.player(rules).watch(self.seed, most, self.budget, |state, _| states.push(state.to_vec()));
        let varies = |&(slot, _): &Column| states.iter().any(|state| state[slot] != states[0][slot]);
        self.columns = (0..rules.variables.len())
            .map(|slot| (slot, None))
            .filter(|&it| is_readable(rules, it))
            .filter(varies)
            .collect();
    }

    /// The rival that proves better than the best list, or with `may_tie`, hardly worse.
    fn race(&mut self, rivals: &[List], may_tie: bool) -> Result<Option<usize>, Mishap> {
        let player = self.best.player(self.rules);
        let mut running: Vec<_> =
            rivals.iter().enumerate().map(|(at, it)| (at, it.player(self.rules), Mean::default())).collect();
        let mut first = 0;
        for (end, needed) in HEATS.into_iter().take(if may_tie { 4 } else { HEATS.len() }) {
            if running.is_empty() {
                return Ok(None);
            } else if self.moves_left <= 0 {
                return Err(Mishap::Stopped(Stop::Work));
            }
            let mut players: Vec<_> = running.iter().map(|it| &it.1).collect();
            players.extend((self.scores.len() < end as usize).then_some(&player));
            let results = in_parallel(&players, self.budget.threads, |player| self.fights(player, first..end));
            let mut results = results.into_iter().collect::<Result<Vec<_>, _>>()?;
            self.moves_left -= results.iter().map(|it| it.1).sum::<i64>();
            self.scores.extend(results.drain(running.len()..).flat_map(|it| it.0));
            for ((.., lead), (scores, _)) in running.iter_mut().zip(results) {
                scores.iter().zip(&self.scores[first as usize..]).for_each(|(own, best)| lead.add(own - best));
            }
            let errors = |lead: &Mean| if lead.mean == 0.0 { 0.0 } else { lead.mean / lead.standard_error() };
            running.retain(|it| errors(&it.2) > if may_tie { -1.2 } else { needed });
            running.sort_by(|a, b| b.2.mean.total_cmp(&a.2.mean));
            if let Some(winner) = running.first().filter(|it| errors(&it.2) > CLEAR) {
                return Ok(Some(winner.0));
            }
            running.truncate(if end < 2048 { RIVALS } else { 3 });
            first = end;
        }
        Ok(running.first().map(|it| it.0))
    }

    /// Each fight's score, of which more is better, and the moves of all.
    fn fights(&self, player: &Player, fights: std::ops::Range<u64>) -> Result<(Vec<f64>, i64), Mishap> {
        let (mut scores, mut moves) = (Vec::new(), 0);
        self.budget.check().map_err(Mishap::Stopped)?;
        each_fight(player, self.seed, fights, MOST_MOVES, false, self.budget, |fought| {
            scores.push(fought.value.map_or(self.failure, |value| self.rules.goal.objective.reward(value)));
            moves += fought.moves as i64 + 1;
        })?;
        Ok((scores, moves))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.below(limit.max(1) as i64) as usize
    }

    /// One that holds in this state.
    fn test(&mut self, state: usize) -> Option<Test> {
        let column = self.below(self.columns.len());
        let column = *self.columns.get(column)?;
        let (own, other) = (self.states[state][column.0], self.below(self.states.len()));
        let other = self.states[other][column.0];
        let is_at_most = if own == other { self.states.iter().any(|it| it[column.0] > own) } else { own < other };
        Some(Test { column, is_at_most, limit: own })
    }

    /// The best list with one small change, which bears on a state that it meets.
    fn changed(&mut self) -> List {
        let (mut list, state) = (self.best.clone(), self.below(self.states.len()));
        let (line, place) = (self.below(list.lines.len()), self.below(list.lines.len()));
        let (tests, conditional) = (
            list.lines.get(line).map(|it| it.tests.len()),
            list.lines.iter().filter(|it| !it.tests.is_empty()).count(),
        );
        match (self.below(10), tests) {
            (0 | 1, Some(_)) => {
                let moved = list.lines.remove(line);
                list.lines.insert(place, moved);
            }
            (2, Some(_)) => _ = list.lines.remove(line),
            (3 | 4, Some(..MOST_TESTS)) => self.test(state).into_iter().for_each(|test| list.lines[line].add(test)),
            (3..=6, Some(tests @ 1..)) => {
                let test = &mut list.lines[line].tests[self.below(tests)];
                let seen = crate::engines::policy::column_value(test.column, &self.states[state]);
                test.limit = if self.below(2) == 0 { seen } else { test.limit.midpoint(seen) };
            }
            _ if conditional >= MOST_LINES => _ = list.lines.remove(line),
            _ => {
                let mut game = Game::new(self.rules, Plain);
                game.load(&self.states[state]);
                let usable: Vec<_> =
                    actions_of(self.rules, Owner::Player).filter(|&it| game.is_usable(it) == Ok(true)).collect();
                let Some(&action) = usable.get(self.below(usable.len())) else { return list };
                let mut new = Line::always(action);
                for _ in 0..=self.below(2) {
                    self.test(state).into_iter().for_each(|test| new.add(test));
                }
                list.lines.insert(if self.below(2) == 0 { 0 } else { place }, new);
            }
        }
        list
    }
}
