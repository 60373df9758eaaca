//! The variables over a fight, each in a panel of its own, above a lane for each action.

use std::collections::BTreeMap;

use duelist::{Reading, Row, Table};

use super::chart::{self, LANE, Ruler};
use super::grid::is_drawable;
use super::page::{Area, Key, MARGIN, Page, Point};
use super::scale::{Scale, grouped};
use super::style::PENS;

const MOST_VARIABLES: usize = 8;
const MOST_LANES: usize = 24;

/// With more rows than this, a line has no markers.
const MOST_MARKERS: usize = 80;

const STATE_PEN: usize = 0;
const END_PEN: usize = 1;

pub(super) fn draw(title: &str, table: &Table) -> Page {
    let (mut page, is_sampled) = (Page::new(title), table.left_out > 0);
    let actions = actions(&table.rows);
    explain(&mut page, table, actions.len());
    let turns = turns(&table.rows, is_sampled);
    let time = Scale::linear(&[&turns[..], &[1.0]].concat()).padded((0.5 / turns.len() as f64).max(0.012));
    let across = Ruler { name: "turn".into(), ticks: time.ticks(10) };
    let panels: Vec<_> = (0..table.columns.len().min(MOST_VARIABLES)).map(|column| Panel::of(table, column)).collect();
    let lanes = &actions[..actions.len().min(MOST_LANES)];
    let gutters = panels.iter().map(|panel| panel.ruler.gutter());
    let left = MARGIN + gutters.fold(chart::gutter(lanes.iter().copied()), f64::max);
    for (panel, name) in panels.iter().zip(&table.columns) {
        let area = page.strip(left, 32.0, if panels.len() > 3 { 84.0 } else { 120.0 });
        page.heading(area, name);
        page.rules(area, &across.ticks, &panel.ruler.ticks);
        page.axis_left(area, &panel.ruler);
        let place = |(&turn, value): (&f64, &Option<f64>)| {
            Some((area.x(time.share(turn)), area.y(panel.scale.share((*value)?))))
        };
        trace(&mut page, &turns.iter().zip(&panel.values).map(place).collect::<Vec<_>>(), is_sampled);
    }
    let area = page.strip(left, 32.0, LANE * lanes.len().max(1) as f64);
    page.heading(area, "action");
    page.rules(area, &across.ticks, &[]);
    let shortest = turns.windows(2).map(|pair| pair[1] - pair[0]).fold(1.0, f64::min);
    let width = (0.8 * area.width * (time.share(shortest) - time.share(0.0))).clamp(1.5, 40.0);
    for (lane, &action) in lanes.iter().enumerate() {
        let top = area.top + LANE * lane as f64;
        page.label_left(area, top + LANE / 2.0, action);
        for (_, &turn) in table.rows.iter().zip(&turns).filter(|(row, _)| row.action.as_deref() == Some(action)) {
            let left = area.x(time.share(turn)) - width / 2.0;
            page.block(Area { left, top: top + 4.0, width, height: LANE - 8.0 }, PENS[(lane + 2) % PENS.len()]);
        }
    }
    page.axis_below(area, &across);
    page
}

fn explain(page: &mut Page, table: &Table, actions: usize) {
    if table.left_out > 0 {
        let shown = table.rows.len().saturating_sub(1);
        let all = grouped(table.left_out.saturating_add(shown as u128));
        page.note(&format!(
            "Sampled: {shown} of {all} actions, spread evenly. A rare action or a brief peak may not show."
        ));
    }
    for (what, most, count) in
        [("variables that change", MOST_VARIABLES, table.columns.len()), ("actions", MOST_LANES, actions)]
    {
        if count > most {
            page.note(&format!("Only the first {most} of {count} {what} are shown."));
        }
    }
    if table.columns.is_empty() {
        page.note("No variable changes.");
    } else {
        page.legend([(Key::Pen(STATE_PEN), "before the action".into()), (Key::Pen(END_PEN), "at the end".into())]);
    }
}

/// Samples are not joined, since a line between them would show a course that the fight does not take.
fn trace(page: &mut Page, points: &[Option<Point>], is_sampled: bool) {
    let Some((end, before)) = points.split_last() else { return };
    if !is_sampled {
        for run in points.split(Option::is_none) {
            page.line(run.iter().flatten().copied().collect(), PENS[STATE_PEN], 1.5);
        }
    }
    if is_sampled || points.len() <= MOST_MARKERS {
        let radius = if is_sampled { 1.6 } else { 3.0 };
        before.iter().flatten().for_each(|&point| page.marker(point, STATE_PEN, radius));
    }
    end.iter().for_each(|&point| page.marker(point, END_PEN, 4.0));
}

/// In the order of their first use.
fn actions(rows: &[Row]) -> Vec<&str> {
    let mut actions = Vec::new();
    for action in rows.iter().filter_map(|row| row.action.as_deref()) {
        if !actions.contains(&action) {
            actions.push(action);
        }
    }
    actions
}

/// The place of each row. The actions of one turn share its width, and the end stands after the last turn.
fn turns(rows: &[Row], is_sampled: bool) -> Vec<f64> {
    let Some((end, choices)) = rows.split_last() else { return Vec::new() };
    let mut turns = Vec::new();
    for turn in choices.chunk_by(|row, next| row.turn == next.turn && !is_sampled) {
        turns.extend(turn.iter().zip(0..).map(|(row, index)| row.turn.to_f64() + f64::from(index) / turn.len() as f64));
    }
    turns.push(end.turn.to_f64() + 1.0);
    turns
}

struct Panel {
    /// `None` where only a bound is known.
    values: Vec<Option<f64>>,
    scale: Scale,
    ruler: Ruler,
}

impl Panel {
    fn of(table: &Table, column: usize) -> Panel {
        let value = |row: &Row| match &row.values[column] {
            Reading::Number(number) => Some(number.to_f64()).filter(|&number| is_drawable(number)),
            Reading::Truth(truth) => Some(f64::from(u8::from(*truth))),
            Reading::Name { number, .. } => Some(*number as f64),
            _ => None,
        };
        let values: Vec<_> = table.rows.iter().map(value).collect();
        let scale = Scale::linear(&values.iter().flatten().copied().collect::<Vec<_>>()).padded(0.1);
        let ticks = match table.rows.first().map(|row| &row.values[column]) {
            Some(Reading::Truth(_)) => vec![(scale.share(0.0), "false".into()), (scale.share(1.0), "true".into())],
            Some(Reading::Name { .. }) => {
                let named = table.rows.iter().filter_map(|row| match &row.values[column] {
                    Reading::Name { name, number, .. } => Some((*number, name)),
                    _ => None,
                });
                let names: BTreeMap<_, _> = named.collect();
                let shown = names.iter().step_by(names.len().div_ceil(6));
                shown.map(|(&number, &name)| (scale.share(number as f64), name.clone())).collect()
            }
            _ => scale.ticks(5),
        };
        Panel { values, scale, ruler: Ruler { name: String::new(), ticks } }
    }
}
