//! Writes a page as SVG.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::page::{Anchor, Area, Page, Point, Shape, WIDTH};

pub(super) fn write(page: &Page) -> io::Result<String> {
    let height = page.height();
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round">"#
        ),
        format!("<title>{}</title>", escaped(&page.title)),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
    ];
    for shape in &page.shapes {
        lines.push(element(shape)?);
    }
    Ok(lines.join("\n") + "\n</svg>\n")
}

fn element(shape: &Shape) -> io::Result<String> {
    Ok(match shape {
        Shape::Line { points, colour, width } => {
            format!(
                r##"<polyline points="{}" fill="none" stroke="#{colour:06x}" stroke-width="{width}"/>"##,
                listed(points)
            )
        }
        Shape::Polygon { points, colour } => {
            format!(r##"<polygon points="{}" fill="#{colour:06x}"/>"##, listed(points))
        }
        Shape::Text { text, at: (x, y), anchor, size, colour } => {
            let placing = match anchor {
                Anchor::Start => String::new(),
                Anchor::Middle => r#" text-anchor="middle""#.into(),
                Anchor::End => r#" text-anchor="end""#.into(),
                Anchor::Upright => format!(r#" text-anchor="middle" transform="rotate(-90 {x:.1} {y:.1})""#),
            };
            let text = escaped(text);
            format!(r##"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="#{colour:06x}"{placing}>{text}</text>"##)
        }
        Shape::Image { area: Area { left, top, width, height }, pixels } => {
            let data = BASE64_STANDARD.encode(pixels.encode_png().map_err(io::Error::other)?);
            format!(
                r#"<image x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}" preserveAspectRatio="none" xlink:href="data:image/png;base64,{data}"/>"#
            )
        }
    })
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// Users' text stands only between tags, never in an attribute.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
