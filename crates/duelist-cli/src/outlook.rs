//! Prints how play goes: the endings, and small histograms of the lengths and the reports.

use std::io::{self, Write};

use duelist::{Outlook, Report};

const MOST_BARS: usize = 12;
const LONGEST_BAR: f64 = 40.0;

/// The values at each end that add up to less than this share a bar with their neighbours.
const TAIL: f64 = 0.002;

/// A value, how it is written, its chance with a win, and its chance in all.
struct Point {
    value: f64,
    label: String,
    win: f64,
    all: f64,
}

pub(crate) fn write(out: &mut impl Write, outlook: &Outlook) -> io::Result<()> {
    let draws = if outlook.draw > 0.0 { format!(", draws {}", percent(outlook.draw)) } else { String::new() };
    match (outlook.has_win_line, outlook.mean_turns) {
        (true, _) => write!(out, "\nWins {}{draws}, loses {}", percent(outlook.win), percent(outlook.loss))?,
        (false, Some(_)) => write!(out, "\nEnds{draws}")?,
        (false, None) => write!(out, "\nEnds in {}{draws}", percent(1.0 - outlook.endless))?,
    }
    match outlook.mean_turns {
        Some(turns) => write!(
            out,
            "{} in {turns:.2} turns on average",
            if outlook.has_win_line || outlook.draw > 0.0 { "," } else { "" }
        )?,
        None => write!(out, ", and goes on in {}", percent(outlook.endless))?,
    }
    let basis = outlook.samples.map_or(String::new(), |fights| format!(" (estimated from {fights} fights)"));
    writeln!(out, "{basis}.")?;
    let length = |it: &duelist::Length| Point {
        value: it.turns as f64,
        label: it.turns.to_string(),
        win: it.win,
        all: it.win + it.draw + it.loss,
    };
    histogram(out, "turns", outlook, &outlook.lengths.iter().map(length).collect::<Vec<_>>())?;
    write_reports(out, outlook)
}

pub(crate) fn write_reports(out: &mut impl Write, outlook: &Outlook) -> io::Result<()> {
    for Report { name, is_condition, mean, mean_if_won, distribution, .. } in &outlook.reports {
        let Some(mean) = *mean else { continue };
        let figure = |mean: f64| {
            if *is_condition {
                percent(mean)
            } else {
                format!("{mean:.4}").trim_end_matches('0').trim_end_matches('.').into()
            }
        };
        let is_split = outlook.has_win_line && distribution.len() > 1 && outlook.loss + outlook.draw > 0.0;
        let if_won =
            mean_if_won.filter(|_| is_split).map_or(String::new(), |mean| format!(", and {} if won", figure(mean)));
        match &distribution[..] {
            [only] if *is_condition => writeln!(out, "\n{name}: {}.", only.value.to_f64() == 1.0)?,
            [only] => writeln!(out, "\n{name}: {}.", only.value)?,
            _ if *is_condition => writeln!(out, "\n{name}: {} of the time{if_won}.", figure(mean))?,
            _ => {
                writeln!(out, "\n{name}: {} on average{if_won}.", figure(mean))?;
                let point = |it: &duelist::Bar| Point {
                    value: it.value.to_f64(),
                    label: duelist_json::decimal(&it.value),
                    win: it.chance_and_won,
                    all: it.chance,
                };
                histogram(out, "value", outlook, &distribution.iter().map(point).collect::<Vec<_>>())?;
            }
        }
    }
    Ok(())
}

fn percent(chance: f64) -> String {
    match chance * 100.0 {
        tiny if tiny > 0.0 && tiny < 0.005 => "under 0.01%".into(),
        percent => format!("{percent:.2}%"),
    }
}

fn histogram(out: &mut impl Write, heading: &str, outlook: &Outlook, points: &[Point]) -> io::Result<()> {
    let bars = bars(points);
    let tallest = bars.iter().map(|bar| bar.all).fold(f64::MIN_POSITIVE, f64::max);
    let width = bars.iter().map(|bar| bar.label.len()).fold(heading.len(), usize::max);
    if bars.len() > 1 {
        let key = match (outlook.has_win_line, outlook.draw > 0.0) {
            (false, _) => "",
            (_, false) => "  # won, x lost",
            (_, true) => "  # won, x not",
        };
        writeln!(out, "{heading:>width$}  chance{key}")?;
        for Point { label, win, all, .. } in bars {
            let [won, whole] = [if outlook.has_win_line { win } else { all }, all]
                .map(|it| (it / tallest * LONGEST_BAR).round() as usize);
            let line = format!(
                "{label:>width$}  {:5.1}%  {}{}",
                all * 100.0,
                "#".repeat(won),
                "x".repeat(whole.saturating_sub(won))
            );
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    Ok(())
}

/// Bars of equal width, or one for each value if there are few.
fn bars(points: &[Point]) -> Vec<Point> {
    fn past_the_tail<'p>(mut points: impl Iterator<Item = (usize, &'p Point)>) -> Option<usize> {
        let mut sum = 0.0;
        let is_past = |(_, point): &(usize, &Point)| {
            sum += point.all;
            sum > TAIL
        };
        points.find(is_past).map(|it| it.0)
    }
    let ends = past_the_tail(points.iter().enumerate()).zip(past_the_tail(points.iter().enumerate().rev()));
    let Some((first, last)) = ends.filter(|(first, last)| first <= last) else { return Vec::new() };
    let (low, span) = (points[first].value, points[last].value - points[first].value);
    let is_whole = points.iter().all(|point| point.value.fract() == 0.0);
    let step = if is_whole { ((span + 1.0) / MOST_BARS as f64).ceil() } else { span / (MOST_BARS as f64 - 0.01) };
    let place = |at: usize| match at.clamp(first, last) {
        at if last - first < MOST_BARS => at,
        at => ((points[at].value - low) / step) as usize,
    };
    let positions: Vec<_> = (0..points.len()).collect();
    let bar = |inside: &[usize]| {
        let (from, to) = (inside[0], inside[inside.len() - 1]);
        let label = match (from < first, to > last) {
            (true, _) => format!("<={}", points[to].label),
            (_, true) => format!(">={}", points[from].label),
            _ if from == to => points[from].label.clone(),
            _ => format!("{}{}{}", points[from].label, if low < 0.0 { " to " } else { "-" }, points[to].label),
        };
        let sum = |part: fn(&Point) -> f64| points[from..=to].iter().map(part).fold(0.0, |sum, it| sum + it);
        Point { value: points[from].value, label, win: sum(|it| it.win), all: sum(|it| it.all) }
    };
    positions.chunk_by(|&a, &b| place(a) == place(b)).map(bar).collect()
}
