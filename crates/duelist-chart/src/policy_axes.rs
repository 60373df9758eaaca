//! Chooses what a policy's picture shows, by where play goes and where the choice varies.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use duelist::Policy;

const MOST_PANELS: usize = 6;
const CHOICES: usize = 8000;

/// Panels are for whole settings of the other columns if they then show this part of play.
const ENOUGH: f64 = 0.8;

/// A column is judged in this many bins, so that a wide one does not win by its width alone.
const BINS: u128 = 8;

/// The columns' values and the action at some choices of seeded fights. The first is an opening.
pub(super) type Visits = Vec<(Vec<i128>, String)>;

pub(super) struct View {
    pub(super) axes: Vec<usize>,
    /// The columns that tell the panels apart, and their values in each panel, ascending.
    pub(super) keys: Vec<usize>,
    pub(super) panels: Vec<Vec<i128>>,
    /// The columns that vary, and are neither.
    pub(super) merged: Vec<usize>,
    /// The part of play that the panels show.
    pub(super) share: f64,
}

pub(super) fn visits(policy: &Policy) -> Visits {
    let mut visits = Vec::new();
    policy.sample(CHOICES.min(2_000_000 / policy.columns().len().max(1)), |values, action| {
        visits.push((values.to_vec(), action.to_owned()))
    });
    visits
}

impl View {
    /// `counts` has how many values each column spans. `asked` are the user's columns, of which a third is for panels.
    pub(super) fn choose(counts: &[u128], visits: &Visits, asked: &[usize]) -> View {
        let mut widest: Vec<_> = (0..counts.len()).collect();
        widest.sort_by_key(|&column| Reverse(counts[column]));
        let varying = widest.iter().filter(|&&column| counts[column] > 1).count();
        let rest =
            |taken: &[usize]| (0..counts.len()).filter(|it| counts[*it] > 1 && !taken.contains(it)).collect::<Vec<_>>();
        let mut chosen =
            if asked.is_empty() { widest[..varying.clamp(1, 2).min(widest.len())].to_vec() } else { asked.to_vec() };
        let whole = View::new(&chosen, rest(&chosen), Vec::new(), visits);
        if asked.len() < 3 && whole.share >= ENOUGH {
            return whole;
        } else if asked.is_empty() {
            chosen.clear();
            for _ in 0..3 {
                let others = widest[..varying]
                    .iter()
                    .rev()
                    .filter(|it| !chosen.contains(it) && (chosen.len() < 2 || counts[**it] <= 12));
                let best = others
                    .map(|&column| (agreement(visits, &[&chosen[..], &[column]].concat()), column))
                    .max_by_key(|it| it.0);
                let is_worth_panels = |best: &(usize, usize)| best.0 > agreement(visits, &chosen) + visits.len() / 50;
                chosen.extend(best.filter(|best| chosen.len() < 2 || is_worth_panels(best)).map(|best| best.1));
            }
        }
        let (axes, keys) = chosen.split_at(chosen.len().min(2));
        View::new(axes, keys.to_vec(), rest(&chosen), visits)
    }

    fn new(axes: &[usize], keys: Vec<usize>, merged: Vec<usize>, visits: &Visits) -> View {
        let key = |values: &[i128]| keys.iter().map(|&column| values[column]).collect::<Vec<_>>();
        let mut counts = BTreeMap::<_, usize>::new();
        visits.iter().for_each(|visit| *counts.entry(key(&visit.0)).or_default() += 1);
        let (opening, mut panels) = (visits.first().map(|visit| key(&visit.0)), Vec::from_iter(counts));
        panels.sort_by_key(|(key, count)| Reverse((Some(key) == opening.as_ref(), *count)));
        panels.truncate(MOST_PANELS);
        panels.sort_unstable();
        let share = panels.iter().map(|panel| panel.1).sum::<usize>() as f64 / visits.len().max(1) as f64;
        View { axes: axes.to_vec(), keys, panels: panels.into_iter().map(|panel| panel.0).collect(), merged, share }
    }
}

/// How many choices are the commonest among those that agree with them in these columns.
fn agreement(visits: &Visits, columns: &[usize]) -> usize {
    let range = |&column: &usize| {
        let values = || visits.iter().map(|visit| visit.0[column]);
        let low = values().min().unwrap_or(0);
        (column, low, values().max().unwrap_or(0).abs_diff(low) / BINS + 1)
    };
    let (ranges, mut bins): (Vec<_>, _) =
        (columns.iter().map(range).collect(), BTreeMap::<Vec<u128>, BTreeMap<&str, usize>>::new());
    for (values, action) in visits {
        let bin = ranges.iter().map(|&(column, low, size)| values[column].abs_diff(low) / size).collect();
        *bins.entry(bin).or_default().entry(action).or_default() += 1;
    }
    bins.values().filter_map(|votes| votes.values().max()).sum()
}
