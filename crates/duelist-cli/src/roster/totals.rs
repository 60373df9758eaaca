//! Knows a row of totals by its label and its numbers.

use super::columns::{Column, sets_words};
use super::grid::{Cell, Line};
use super::number::{self, Reading};

/// Words that mean a total wherever they stand alone.
const TOTALS: [&str; 13] = [
    "total",
    "totals",
    "subtotal",
    "sub-total",
    "grand total",
    "summe",
    "gesamt",
    "totale",
    "합계",
    "소계",
    "총계",
    "合計",
    "合计",
];
/// Words that may also describe a fight, as in a column of difficulties.
const FIGURES: [&str; 7] = ["sum", "average", "avg", "mean", "somme", "평균", "平均"];

/// Sums over the fights of the current group, and over all of them.
pub(super) struct Totals<'a> {
    columns: &'a [Column<'a>],
    runs: [Run; 2],
    /// Whether the last fight had a cell that sets nothing, such as its name.
    was_labelled: bool,
}

/// For each column, the sum and the count of its numbers.
type Run = Vec<(f64, f64)>;

impl<'a> Totals<'a> {
    pub(super) fn new(columns: &'a [Column]) -> Totals<'a> {
        Totals { columns, runs: [(); 2].map(|()| vec![(0.0, 0.0); columns.len()]), was_labelled: false }
    }

    pub(super) fn start_group(&mut self) {
        self.runs[0].fill((0.0, 0.0));
    }

    pub(super) fn add(&mut self, fight: &Line) {
        for (at, number) in numbers(self.columns, fight) {
            self.runs.iter_mut().for_each(|run| run[at] = (run[at].0 + number, run[at].1 + 1.0));
        }
        self.was_labelled = labels(self.columns, fight).next().is_some();
    }

    pub(super) fn is_total(&self, line: &Line) -> bool {
        let plain = |text: &str| text.trim_matches([':', ' ', '*', '.']).to_lowercase();
        let is_word = |word: &str| TOTALS.contains(&word) || FIGURES.contains(&word);
        let labels: Vec<_> = labels(self.columns, line).map(plain).collect();
        let mut words = labels.iter().flat_map(|label| label.split([' ', ':', '(', ')']));
        let is_plainly_one = line.texts().next().is_some_and(|first| {
            is_word(&plain(first)) && (TOTALS.contains(&plain(first).as_str()) || !sets_words(self.columns, line))
        }) || labels
            .iter()
            .take(2)
            .any(|label| label.rsplit(' ').next().is_some_and(|last| TOTALS.contains(&last)));
        if labels.is_empty() {
            is_plainly_one || (self.was_labelled && self.adds_up(line, 2.0, false))
        } else {
            is_plainly_one || (words.any(is_word) && self.adds_up(line, 1.0, true))
        }
    }

    /// Whether each number is the sum, or maybe the rounded mean, of at least so many above it.
    fn adds_up(&self, line: &Line, least: f64, may_be_mean: bool) -> bool {
        let numbers: Vec<_> = numbers(self.columns, line).collect();
        let fits = |number: f64, (sum, count): (f64, f64)| {
            let rounding = if number.fract() == 0.0 { 0.5 } else { 0.01 * number.abs() };
            let is_mean = may_be_mean && count > 1.0 && (number - sum / count).abs() <= rounding;
            count >= least && ((number - sum).abs() <= 1e-9 * sum.abs() || is_mean)
        };
        !numbers.is_empty() && self.runs.iter().any(|run| numbers.iter().all(|&(at, number)| fits(number, run[at])))
    }
}

/// The words in the columns that set nothing.
fn labels<'l>(columns: &[Column], line: &'l Line) -> impl Iterator<Item = &'l str> {
    let cells = columns.iter().filter(|it| it.parameter.is_none()).filter_map(|it| line.cells.get(&it.position));
    cells.map(|cell| cell.text.as_str()).filter(|text| text.contains(char::is_alphabetic))
}

/// Each parameter's number, with the index of its column. In `1,200` the mark is taken to part thousands.
fn numbers(columns: &[Column], line: &Line) -> impl Iterator<Item = (usize, f64)> {
    let read = |cell: &Cell| match number::read(&cell.text) {
        Reading::Sure(number, _) => number.parse().ok(),
        Reading::Either { point, comma } => {
            if cell.text.contains(',') || cell.is_stored_number() { point } else { comma }.parse().ok()
        }
        Reading::NoNumber => None,
    };
    let setters = columns.iter().enumerate().filter(|(_, column)| column.parameter.is_some());
    setters.filter_map(move |(at, column)| Some((at, read(line.cells.get(&column.position)?)?)))
}
