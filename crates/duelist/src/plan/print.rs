//! Writes a plan in the plan notation.

use std::fmt;

use super::{Item, Plan, Step};

/// The named parts, a line each, and then the line that is played.
impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for part in &self.parts {
            writeln!(out, "{} = {}", part.name, Steps(self, &part.steps))?;
        }
        Steps(self, &self.steps).fmt(out)
    }
}

impl Plan {
    /// The plan's text with all but `kept` steps at each end left out, or `None` if it is about that short already.
    pub fn abridged(&self, kept: usize) -> Option<String> {
        let left_out = self.steps.len().checked_sub(kept.saturating_mul(2)).filter(|&left_out| left_out > kept)?;
        let mut text = String::new();
        for part in &self.parts {
            text += &format!("{} = {}\n", part.name, Steps(self, &part.steps));
        }
        let (start, end) = (Steps(self, &self.steps[..kept]), Steps(self, &self.steps[kept + left_out..]));
        Some(format!("{text}{start} ... {left_out} more steps ... {end}"))
    }
}

struct Steps<'a>(&'a Plan, &'a [Step]);

impl fmt::Display for Steps<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Steps(plan, steps) = *self;
        for (position, step) in steps.iter().enumerate() {
            if position > 0 {
                out.write_str(" ")?;
            }
            match &step.item {
                Item::Action(action) => out.write_str(&plan.actions[*action])?,
                Item::Part(part) => out.write_str(&plan.parts[*part].name)?,
                Item::Group(inner) => write!(out, "({})", Steps(plan, inner))?,
            }
            if step.count != 1 {
                write!(out, "*{}", step.count)?;
            }
        }
        Ok(())
    }
}
