//! What the page needs to draw its charts.

use duelist::{Cancel, Policy, Row, Table};
use duelist_chart::{Bins, PolicyMap};
use serde_json::{Value, json};

pub(crate) fn course(table: &Table) -> Value {
    let row = |row: &Row| {
        let values: Value = row.values.iter().map(duelist_json::reading).collect();
        json!({ "turn": row.turn.to_string(), "values": values, "action": row.action })
    };
    json!({ "columns": table.columns, "rows": table.rows.iter().map(row).collect::<Value>(), "sampled": table.left_out > 0 })
}

pub(crate) fn policy(policy: &Policy) -> Option<Value> {
    let map = PolicyMap::of(policy, &Cancel::default()).ok()?;
    let axis = |it: &Bins| json!({ "name": it.name, "low": it.low as f64, "step": it.step as f64, "size": it.size as f64, "count": it.count });
    Some(json!({
        "axes": map.axes.iter().map(axis).collect::<Value>(),
        "actions": map.actions,
        "panels": map.panels.iter().map(|it| json!({ "heading": it.heading, "cells": it.cells })).collect::<Value>(),
        "notes": map.notes,
    }))
}
