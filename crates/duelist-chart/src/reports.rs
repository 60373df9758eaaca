//! The distribution of each report, as a histogram.

use duelist::{Outlook, Report};

use super::chart::Ruler;
use super::page::{Area, Key, MARGIN, Page};
use super::scale::{Scale, grouped};
use super::style::{Fill, PENS};

const MOST_REPORTS: usize = 8;
const MOST_BARS: usize = 60;

/// The values at each end that together are less likely than this are left out.
const TAIL: f64 = 1e-4;

pub(super) fn draw(title: &str, outlook: &Outlook) -> Page {
    let mut page = Page::new(title);
    outlook.samples.into_iter().for_each(|fights| page.note(&format!("Estimated from {} fights.", grouped(fights))));
    if outlook.reports.len() > MOST_REPORTS {
        page.note(&format!("Only the first {MOST_REPORTS} of {} reports are shown.", outlook.reports.len()));
    }
    if outlook.has_win_line {
        page.legend([(0, "won"), (1, "not won")].map(|(pen, name)| (Key::Fill(Fill::plain(PENS[pen])), name.into())));
    }
    outlook.reports.iter().take(MOST_REPORTS).for_each(|report| panel(&mut page, report));
    page
}

fn panel(page: &mut Page, report: &Report) {
    let (total, mut below): (f64, _) = (report.distribution.iter().map(|bar| bar.chance).sum(), 0.0);
    let is_shown = |bar: &&duelist::Bar| {
        below += bar.chance;
        below > TAIL * total
            && total - below + bar.chance > TAIL * total
            && super::grid::is_drawable(bar.value.to_f64())
    };
    let bars: Vec<_> = report.distribution.iter().filter(is_shown).collect();
    let values: Vec<_> = bars.iter().map(|bar| bar.value.to_f64()).collect();
    let (Some(&low), Some(&high), Some(mean)) = (values.first(), values.last(), report.mean) else { return };
    let gap = values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&it| it > 0.0).reduce(f64::min).unwrap_or(1.0);
    let step = gap * ((high - low + gap) / gap / MOST_BARS as f64).ceil().max(1.0);
    let place = |value: f64| (((value - low + gap / 2.0) / step) as usize).min(MOST_BARS);
    let mut sums = vec![[0.0; 2]; place(high) + 1];
    for (bar, &value) in bars.iter().zip(&values) {
        let sum = &mut sums[place(value)];
        *sum = [sum[0] + 100.0 * bar.chance_and_won, sum[1] + 100.0 * bar.chance];
    }
    let edge = |place: usize| low - gap / 2.0 + step * place as f64;
    let along = Scale::linear(&[edge(0), edge(sums.len())]).padded(0.02);
    let height = Scale::linear(&[0.0, 1.05 * sums.iter().map(|sum| sum[1]).fold(0.0, f64::max)]);
    let label = |bar: &&duelist::Bar| match report.is_condition {
        true => (bar.value.to_f64() == 1.0).to_string(),
        false => bar.value.to_string(),
    };
    let ticks = if bars.len() <= 12 {
        values.iter().map(|&it| along.share(it)).zip(bars.iter().map(label)).collect()
    } else {
        along.ticks(10)
    };
    let up = Ruler { name: "chance (%)".into(), ticks: height.ticks(5) };
    let area = page.strip(MARGIN + 64.0, 34.0, 150.0);
    page.heading(area, &format!("{}: {mean:.4} on average", report.name));
    page.rules(area, &[], &up.ticks);
    for (place, &[won, all]) in sums.iter().enumerate() {
        let [left, right] = [place, place + 1].map(|it| area.x(along.share(edge(it))));
        let width = (0.86 * (right - left)).min(60.0);
        for (pen, from, to) in [(0, 0.0, won), (1, won, all)].into_iter().filter(|part| part.2 > part.1) {
            let [top, bottom] = [to, from].map(|it| area.y(height.share(it)));
            page.block(Area { left: (left + right - width) / 2.0, top, width, height: bottom - top }, PENS[pen]);
        }
    }
    page.axis_left(area, &up);
    page.axis_below(area, &Ruler { name: String::new(), ticks });
    page.bottom -= 20.0;
}
