//! Plays one move from one state, for every value of a few *symbols* at once: the variables that are left open.

mod affine;

use smallvec::SmallVec;

use crate::base::interval::WordInterval;
use crate::model::Rules;
use crate::model::code::{Fault, Slot};
use crate::model::game::Game;
use affine::{Affine, Factors, Stretches, Symbolic, symbols_where};
pub(super) use affine::{MOST_SYMBOLS, Trouble};

/// The symbol that a rotation runs beside, and the last to be blamed for trouble.
pub(super) const COUNTER: usize = 0;

/// A move that takes more runs than this depends on the counter too much.
const MOST_RUNS: usize = 256;

/// A state: a cell for each variable, which for a symbol is its remainder.
pub(super) type Cells = SmallVec<[i64; 12]>;

/// A variable whose value is left open.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symbol {
    pub(super) slot: Slot,
    /// Its remainder by this is part of the state.
    pub(super) modulus: i128,
}

/// What a move does to a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Update {
    Shift(i64),
    Reset(i64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    /// `updates` are those of the symbols that may be tested.
    Goes { next: Cells, updates: SmallVec<[Update; 2]>, cost: i64 },
    /// A qualifying end. The cost includes the score of the symbols' first values.
    Ends { cost: i128 },
}

/// What a move does while the tested symbols are within these stretches.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) stretches: Stretches,
    pub(super) effect: Effect,
    /// What each unit of the rated symbol adds to the cost.
    pub(super) rate: i64,
}

pub(super) struct Probe<'r> {
    game: Game<'r, Symbolic>,
    symbols: Vec<Symbol>,
    /// For each variable, the symbol that it is.
    symbol_of: Vec<Option<usize>>,
    ranges: Stretches,
    pub(super) may_reset: [bool; MOST_SYMBOLS],
    /// A tested symbol with no price, multiples of which may be added to the symbols that are not tested.
    pub(super) rated: Option<usize>,
    /// The score of one more of each symbol.
    pub(super) prices: Factors,
    first_score: i128,
    /// Of the goal.
    pub(super) denominator: i128,
    pub(super) start: Cells,
}

fn small(value: i128) -> Result<i64, Trouble> {
    i64::try_from(value).map_err(|_| Trouble::Fault)
}

impl Update {
    pub(super) fn of(self, value: i128) -> i128 {
        match self {
            Update::Shift(change) => value + i128::from(change),
            Update::Reset(value) => value.into(),
        }
    }

    /// 0 for a reset.
    pub(super) fn shift(self) -> i64 {
        if let Update::Shift(change) = self { change } else { 0 }
    }
}

impl<'r> Probe<'r> {
    /// The first symbols may be tested, one for each of `ranges`, which hold at every choice.
    pub(super) fn new(
        rules: &'r Rules,
        start: &[i128],
        symbols: &[Symbol],
        ranges: &[WordInterval],
    ) -> Result<Self, Trouble> {
        let arithmetic = Symbolic {
            stretches: Stretches::new(),
            pending: Vec::new(),
            moduli: std::array::from_fn(|index| symbols.get(index).map_or(1, |symbol| symbol.modulus)),
            remainders: [0; MOST_SYMBOLS],
            trouble: Trouble::Fault,
        };
        let symbol_of: Vec<_> = (0..start.len()).map(|slot| symbols.iter().position(|it| it.slot == slot)).collect();
        let cell = |(&value, symbol): (&i128, &Option<usize>)| {
            small(symbol.map_or(value, |symbol| value.rem_euclid(symbols[symbol].modulus)))
        };
        let cells: Cells = start.iter().zip(&symbol_of).map(cell).collect::<Result<_, _>>()?;
        let mut probe = Probe {
            game: Game::new(rules, arithmetic),
            symbols: symbols.to_vec(),
            symbol_of,
            ranges: ranges.into(),
            may_reset: [false; MOST_SYMBOLS],
            rated: None,
            prices: [0; MOST_SYMBOLS],
            first_score: 0,
            denominator: 1,
            start: cells.clone(),
        };
        // The goal's form here is only a guess, which every ending must bear out.
        probe.load(&cells, ranges.into());
        let score;
        (score, probe.denominator) = probe.score()?;
        probe.prices = score.factors;
        probe.first_score = probe.price_of(|symbol| start[symbols[symbol].slot])?;
        Ok(probe)
    }

    /// Where the action is usable and does not end the fight in vain, in the counter's order. With no action, where
    /// the fight ends because none is usable.
    pub(super) fn pieces(&mut self, cells: &[i64], action: Option<usize>) -> Result<Vec<Piece>, Trouble> {
        let (mut pieces, mut runs) = (Vec::new(), 0);
        self.game.arithmetic.pending.clear();
        self.game.arithmetic.pending.push(self.ranges.clone());
        while let Some(stretches) = self.game.arithmetic.pending.pop() {
            runs += 1;
            if runs > MOST_RUNS {
                return Err(Trouble::Misused(1 << COUNTER));
            }
            self.load(cells, stretches);
            if let Some((effect, rate)) = self.run(cells, action)? {
                pieces.push(Piece { stretches: self.game.arithmetic.stretches.clone(), effect, rate });
            }
        }
        for symbol in (0..self.ranges.len()).rev() {
            join_along(&mut pieces, symbol);
        }
        Ok(pieces)
    }

    fn load(&mut self, cells: &[i64], stretches: Stretches) {
        for ((value, &cell), symbol) in self.game.memory.iter_mut().zip(cells).zip(&self.symbol_of) {
            *value = Some(symbol.map_or_else(|| Affine::of(cell.into()), Affine::symbol));
        }
        let arithmetic = &mut self.game.arithmetic;
        for (remainder, symbol) in arithmetic.remainders.iter_mut().zip(&self.symbols) {
            *remainder = cells[symbol.slot].into();
        }
        (arithmetic.stretches, arithmetic.trouble) = (stretches, Trouble::Fault);
    }

    fn attempt<T>(&mut self, step: impl FnOnce(&mut Game<Symbolic>) -> Result<T, Fault>) -> Result<T, Trouble> {
        step(&mut self.game).map_err(|_| self.game.arithmetic.trouble)
    }

    fn run(&mut self, cells: &[i64], action: Option<usize>) -> Result<Option<(Effect, i64)>, Trouble> {
        let Some(action) = action else {
            return self.attempt(|game| game.choice())?.is_none().then(|| self.ending()).transpose();
        };
        if !self.attempt(|game| game.is_usable(action))? {
            return Ok(None);
        }
        match self.attempt(|game| game.play(action))? {
            Some(ending) => self.game.rules.qualifies(ending).then(|| self.ending()).transpose(),
            None => self.arrival(cells).map(Some),
        }
    }

    fn arrival(&self, cells: &[i64]) -> Result<(Effect, i64), Trouble> {
        let (mut next, mut updates) = (Cells::from_slice(cells), [Update::Shift(0); MOST_SYMBOLS]);
        let mut rates = [0; MOST_SYMBOLS];
        for ((cell, value), &symbol) in next.iter_mut().zip(&self.game.memory).zip(&self.symbol_of) {
            let mut value = value.ok_or(Trouble::Fault)?;
            if let Some(total) = symbol.filter(|&symbol| symbol >= self.ranges.len()) {
                rates[total] = self.take_rate(&mut value);
            }
            match symbol {
                None if value.is_constant() => *cell = small(value.constant)?,
                None => return Err(Trouble::Misused(value.symbols())),
                Some(symbol) if value.factors == Affine::symbol(symbol).factors => {
                    // Leaves room to negate it.
                    updates[symbol] = Update::Shift(small(-value.constant).and(small(value.constant))?);
                    *cell = small((i128::from(*cell) + value.constant).rem_euclid(self.symbols[symbol].modulus))?;
                }
                Some(symbol) if value.is_constant() && self.prices[symbol] == 0 => {
                    if !self.may_reset[symbol] {
                        return Err(Trouble::Reset(symbol));
                    }
                    updates[symbol] = Update::Reset(small(value.constant)?);
                    *cell = small(value.constant.rem_euclid(self.symbols[symbol].modulus))?;
                }
                Some(symbol) => {
                    let others = value.symbols() & !(1 << symbol | 1 << COUNTER);
                    return Err(Trouble::Misused(if others == 0 { 1 << symbol } else { others }));
                }
            }
        }
        let cost = small(self.price_of(|symbol| updates[symbol].shift().into())?)?;
        let rate = small(self.price_of(|symbol| rates[symbol].into())?)?;
        Ok((Effect::Goes { next, updates: updates[..self.ranges.len()].into(), cost }, rate))
    }

    fn take_rate(&self, value: &mut Affine) -> i64 {
        self.rated.map_or(0, |symbol| std::mem::take(&mut value.factors[symbol]))
    }

    fn ending(&mut self) -> Result<(Effect, i64), Trouble> {
        let (mut score, denominator) = self.score()?;
        let rate = self.take_rate(&mut score);
        if score.factors != self.prices {
            return Err(Trouble::Misused(symbols_where(|symbol| score.factors[symbol] != self.prices[symbol])));
        }
        let cost = score.constant.checked_add(self.first_score).filter(|_| denominator == self.denominator);
        Ok((Effect::Ends { cost: cost.ok_or(Trouble::Fault)? }, rate))
    }

    /// With the goal's denominator.
    fn score(&mut self) -> Result<(Affine, i128), Trouble> {
        let [Some(numerator), Some(denominator)] = self.attempt(|game| game.goal_parts())? else {
            return Err(Trouble::Fault);
        };
        if !denominator.is_constant() {
            return Err(Trouble::Misused(denominator.symbols()));
        }
        let sign = self.game.rules.goal.objective.cost(1);
        Ok((Affine::of(0).plus(&numerator, sign).map_err(|_| Trouble::Fault)?, denominator.constant))
    }

    fn price_of(&self, amount: impl Fn(usize) -> i128) -> Result<i128, Trouble> {
        let add = |sum: i128, symbol| amount(symbol).checked_mul(self.prices[symbol].into())?.checked_add(sum);
        (0..self.symbols.len()).try_fold(0, add).ok_or(Trouble::Fault)
    }
}

/// Merges the pieces that have one effect, and are neighbours in this symbol alone.
fn join_along(pieces: &mut Vec<Piece>, symbol: usize) {
    fn ends(piece: &Piece, symbol: usize) -> impl Iterator<Item = (i128, i128)> {
        let others = piece.stretches.iter().enumerate().filter(move |it| it.0 != symbol);
        others.map(|(_, stretch)| (stretch.low, stretch.high))
    }
    let low = |piece: &Piece| piece.stretches[symbol].low;
    pieces.sort_by(|a, b| ends(a, symbol).cmp(ends(b, symbol)).then(low(a).cmp(&low(b))));
    pieces.dedup_by(|next, piece| {
        let is_beside = piece.stretches[symbol].high + 1 == low(next) && ends(piece, symbol).eq(ends(next, symbol));
        let joins = is_beside && (&piece.effect, piece.rate) == (&next.effect, next.rate);
        if joins {
            piece.stretches[symbol].high = next.stretches[symbol].high;
        }
        joins
    });
}
