//! Renders a page's SVG as PNG.

use std::io;

use resvg::usvg::{ImageRendering, Options, Tree};
use tiny_skia::{Pixmap, Transform};

use super::page::{DENSITY, Page, WIDTH};
use super::svg;

pub(super) fn write(page: &Page) -> io::Result<Vec<u8>> {
    // The page's images already have this density, so smoothing would only blur their cells.
    let mut options = Options { image_rendering: ImageRendering::OptimizeSpeed, ..Options::default() };
    options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    let tree = Tree::from_str(&svg::write(page)?, &options).map_err(io::Error::other)?;
    let canvas = Pixmap::new((WIDTH * DENSITY) as u32, (page.height() * DENSITY) as u32);
    let mut canvas = canvas.ok_or_else(|| io::Error::other("the picture is too large"))?;
    resvg::render(&tree, Transform::from_scale(DENSITY as f32, DENSITY as f32), &mut canvas.as_mut());
    canvas.encode_png().map_err(io::Error::other)
}
