//! What the page needs to draw its charts.

use duelist::{Cancel, Policy, Table};
use duelist_json::page::{Bins, Course, Panel, PolicyMap, Row};

pub(crate) fn course(table: Table) -> Course {
    let row = |row: duelist::Row| Row {
        turn: row.turn.to_string(),
        values: row.values.iter().map(duelist_json::reading).collect(),
        action: row.action,
    };
    Course { columns: table.columns, rows: table.rows.into_iter().map(row).collect(), sampled: table.left_out > 0 }
}

pub(crate) fn policy(policy: &Policy) -> Option<PolicyMap> {
    let map = duelist_chart::PolicyMap::of(policy, &Cancel::default()).ok()?;
    let axis = |it: duelist_chart::Bins| Bins {
        name: it.name,
        low: it.low as f64,
        step: it.step as f64,
        size: it.size as f64,
        count: it.count,
        labels: it.labels,
    };
    Some(PolicyMap {
        axes: map.axes.into_iter().map(axis).collect(),
        actions: map.actions,
        panels: map.panels.into_iter().map(|it| Panel { heading: it.heading, cells: it.cells }).collect(),
        notes: map.notes,
    })
}
