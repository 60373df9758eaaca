use tiny_skia::Pixmap;

use super::grid::Gap;
use super::scale::Scale;
use super::{Axis, Cell, Grid, Picture, Series, style};

fn axis(name: &str, labels: impl IntoIterator<Item = impl ToString>) -> Axis {
    Axis { name: name.into(), labels: labels.into_iter().map(|label| label.to_string()).collect() }
}

fn grid(axes: Vec<Axis>, cells: Vec<Cell>) -> Grid {
    Grid {
        title: "title".into(),
        value_label: "turns".into(),
        axes,
        series: vec![Series { name: "best".into(), cells }],
    }
}

fn picture(grid: &Grid) -> Picture {
    Picture::of_grid(grid).unwrap()
}

/// The texts of the SVG, which must be well-formed and hold only shapes with real coordinates.
fn texts(grid: &Grid) -> Vec<String> {
    let svg = picture(grid).svg().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    for node in document.descendants().filter(|node| node.is_element()) {
        assert!(["svg", "title", "rect", "polyline", "polygon", "text", "image"].contains(&node.tag_name().name()));
        let mut places = ["x", "y", "points"]
            .into_iter()
            .filter_map(|name| node.attribute(name))
            .flat_map(|it| it.split([' ', ',']));
        assert!(places.all(|place| place.is_empty() || place.parse::<f64>().unwrap() >= 0.0), "{node:?}");
    }
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text())
        .map(String::from)
        .collect()
}

#[test]
fn ticks_are_round_at_any_size() {
    for (values, labels) in [
        ([0.0, 1.0], "0 1"),
        ([0.1, 0.45], "0.1 0.2 0.3 0.4"),
        ([-2000.0, 2000.0], "−2,000 −1,000 0 1,000 2,000"),
        ([0.0, 2e36], "0 5×10³⁵ 10³⁶ 1.5×10³⁶ 2×10³⁶"),
        ([1e9 - 2.0, 1e9], "999,999,998 999,999,999 1,000,000,000"),
        ([0.0, 2e-9], "0 5×10⁻¹⁰ 10⁻⁹ 1.5×10⁻⁹ 2×10⁻⁹"),
    ] {
        let ticks: Vec<_> = Scale::linear(&values).ticks(4).into_iter().map(|tick| tick.1).collect();
        assert_eq!(ticks.join(" "), labels);
    }
    let ticks = Scale::fitting(&[1.0, 10.0, 100.0, 1e4]).ticks(2);
    assert_eq!(ticks, [(0.0, "1".into()), (0.5, "100".into()), (1.0, "10,000".into())]);
}

#[test]
fn hostile_names_stay_text() {
    let name = "<a>&\"]]>\u{0}용";
    for axes in [vec![axis(name, [name])], vec![axis(name, [1])], vec![axis(name, [name]), axis(name, [name])]] {
        let series = [0, 1].map(|_| Series { name: name.into(), cells: vec![Cell::Value(1.0)] }).into();
        let grid = Grid { title: name.into(), value_label: name.into(), axes, series };
        assert!(texts(&grid).iter().filter(|text| *text == "<a>&\"]]> 용").count() >= 5);
        Pixmap::decode_png(&picture(&grid).png().unwrap()).unwrap();
    }
}

#[test]
fn every_kind_of_cell_is_in_the_legend() {
    let gaps = [Cell::Unwinnable, Cell::Unbounded, Cell::Stopped, Cell::Failed, Cell::Value(f64::INFINITY)];
    for values in [&[][..], &[0.0], &[7.0, 7.0], &[-1e36, 1e-300]] {
        let cells: Vec<_> = values.iter().copied().map(Cell::Value).chain(gaps).collect();
        for axes in [vec![axis("a", 0..8)], vec![axis("a", 'a'..='h')], vec![axis("a", 0..2), axis("b", 0..4)]] {
            let texts = texts(&grid(axes, cells.clone()));
            assert!(Gap::ALL.iter().all(|gap| texts.iter().any(|text| text == gap.name())), "{texts:?}");
        }
    }
}

#[test]
fn the_first_axis_runs_across_and_the_last_runs_up() {
    let grid = grid(vec![axis("a", 0..2), axis("b", 0..2)], [0.0, 1.0, 2.0, 4.0].map(Cell::Value).into());
    let picture = Pixmap::decode_png(&picture(&grid).png().unwrap()).unwrap();
    for (x, y, share) in [(1, 3, 0.0), (1, 1, 0.25), (3, 3, 0.5), (3, 1, 1.0)] {
        let pixel = picture.pixel(picture.width() * x / 4, picture.height() * y / 4).unwrap();
        assert_eq!(u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()]), style::viridis(share));
    }
}

#[test]
fn a_million_cells_make_a_small_file_that_keeps_one_stopped_cell() {
    let mut cells: Vec<_> = (0..1_000_000u64).map(|index| Cell::Value((index * index % 1009) as f64)).collect();
    cells[123_456] = Cell::Stopped;
    for axes in [vec![axis("a", 0..1000), axis("b", 0..1000)], vec![axis("a", 0..1_000_000)]] {
        let svg = picture(&grid(axes, cells.clone())).svg().unwrap();
        assert!(svg.len() < 600_000 && svg.contains(">stopped<"), "{} bytes", svg.len());
    }
}

/// The pixels of a picture whose only varying text is its title.
fn titled(title: &str) -> Vec<u8> {
    let grid = Grid { title: title.into(), ..grid(vec![axis("a", 0..1)], vec![Cell::Value(1.0)]) };
    Pixmap::decode_png(&picture(&grid).png().unwrap()).unwrap().take()
}

#[test]
fn hebrew_and_arabic_run_from_right_to_left_and_arabic_is_joined() {
    // U+202D forces what follows to run from left to right.
    assert!(titled("\u{5d0}\u{5d1}\u{5d2}") == titled("\u{202d}\u{5d2}\u{5d1}\u{5d0}"));
    assert!(titled("\u{5d0}\u{5d1}\u{5d2}") != titled("\u{202d}\u{5d0}\u{5d1}\u{5d2}"));
    // Teh and noon, against the final form of noon and the initial form of teh.
    assert!(titled("\u{62a}\u{646}") == titled("\u{202d}\u{fee6}\u{fe97}"));
}
