//! Draws a policy's maps side by side.

use super::chart::Ruler;
use super::page::{Key, MARGIN, Page, WIDTH};
use super::policy_map::{Bins, PolicyMap};
use super::scale::{self, grouped};
use super::style::{FILLS, Fill, PAPER};

pub(super) fn draw(title: &str, map: &PolicyMap) -> Page {
    let mut page = Page::new(title);
    map.notes.iter().for_each(|note| page.note(note));
    let fill = |action: Option<usize>| action.map_or(Fill::plain(PAPER), |action| FILLS[action]);
    let actions = map.actions.iter().cloned().enumerate().map(|(index, name)| (Some(index), name));
    let entries = actions.chain([(None, "no such state in the policy".into())]);
    let used = entries.filter(|(action, _)| map.panels.iter().any(|panel| panel.cells.contains(action)));
    page.legend(used.map(|(action, name)| (Key::Fill(fill(action)), name)));
    let headings: Vec<_> = map.panels.iter().map(|panel| panel.heading.clone()).collect();
    let rulers: Vec<_> = map.axes.iter().map(ruler).collect();
    let nothing = Ruler { name: "every state".into(), ticks: Vec::new() };
    page.maps(&headings, (rulers.first().unwrap_or(&nothing), rulers.get(1)), WIDTH - MARGIN, |panel, x, y| {
        let places = map.axes.iter().zip([x, y]);
        let bin = places.fold(0, |bin, (axis, share)| bin * axis.count + (share * axis.count as f64) as usize);
        fill(map.panels[panel].cells[bin])
    });
    page
}

fn ruler(bins: &Bins) -> Ruler {
    let &Bins { low, step, values, size, count, .. } = bins;
    let number = |index: u128| grouped(low.saturating_add_unsigned(index * step));
    let label = |index: u128| bins.labels.get(index as usize).cloned().unwrap_or_else(|| number(index));
    let tick = |index: u128| ((index as f64 + 0.5) / values as f64, label(index));
    let ticks = match values {
        ..=12 => (0..values).map(tick).collect(),
        _ if !bins.labels.is_empty() => (0..values).step_by(values.div_ceil(12) as usize).map(tick).collect(),
        _ => scale::cell_ticks(low as f64, step as f64, values as f64, size as f64 * count as f64),
    };
    Ruler { name: bins.name.clone(), ticks }
}
