//! Colours that colour-blind readers can tell apart, and the hatching and shapes that go with them.

/// `0xRRGGBB`.
pub(super) type Colour = u32;

pub(super) const INK: Colour = 0x222222;
pub(super) const MUTED: Colour = 0x595959;
pub(super) const FRAME: Colour = 0x999999;
pub(super) const RULE: Colour = 0xe6e6e6;
pub(super) const PAPER: Colour = 0xffffff;

/// Okabe and Ito's colours for lines, less the yellow that white paper swallows.
pub(super) const PENS: [Colour; 7] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000];

/// Okabe and Ito's colours for areas, with grey for their black.
pub(super) const FILLS: [Fill; 8] = [
    Fill { colour: 0x56b4e9, hatch: Hatch::None },
    Fill { colour: 0xe69f00, hatch: Hatch::Rising },
    Fill { colour: 0x009e73, hatch: Hatch::Dots },
    Fill { colour: 0xf0e442, hatch: Hatch::Falling },
    Fill { colour: 0xcc79a7, hatch: Hatch::Level },
    Fill { colour: 0x0072b2, hatch: Hatch::Upright },
    Fill { colour: 0xd55e00, hatch: Hatch::Crossed },
    Fill { colour: 0xbbbbbb, hatch: Hatch::Squared },
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Fill {
    pub(super) colour: Colour,
    pub(super) hatch: Hatch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hatch {
    None,
    Rising,
    Falling,
    Crossed,
    Level,
    Upright,
    Squared,
    Dots,
}

impl Fill {
    pub(super) fn plain(colour: Colour) -> Fill {
        Fill { colour, hatch: Hatch::None }
    }

    /// The colour of one pixel.
    pub(super) fn at(self, x: u32, y: u32) -> Colour {
        const PERIOD: u32 = 14;
        let (x, y) = (x % PERIOD, y % PERIOD);
        let (rising, falling) = ((x + y) % PERIOD < 2, (x + PERIOD - y) % PERIOD < 2);
        let is_inked = match self.hatch {
            Hatch::None => false,
            Hatch::Rising => rising,
            Hatch::Falling => falling,
            Hatch::Crossed => rising || falling,
            Hatch::Level => y < 2,
            Hatch::Upright => x < 2,
            Hatch::Squared => x < 2 || y < 2,
            Hatch::Dots => x < 3 && y < 3,
        };
        if is_inked { darkened(self.colour) } else { self.colour }
    }
}

fn darkened(colour: Colour) -> Colour {
    u32::from_be_bytes(colour.to_be_bytes().map(|channel| channel / 5 * 3))
}

/// The colour for a share between 0 and 1.
pub(super) fn viridis(share: f64) -> Colour {
    let colour = colorous::VIRIDIS.eval_continuous(share.clamp(0.0, 1.0));
    u32::from_be_bytes([0, colour.r, colour.g, colour.b])
}

/// The corners of the marker that goes with a pen, around the origin and of about unit radius.
pub(super) fn marker(pen: usize) -> Vec<(f64, f64)> {
    // The corners, the angle of the first, and the radii of even and odd corners.
    let shapes = [
        (16, 0, 1.0, 1.0),
        (4, 45, 1.2, 1.2),
        (3, -90, 1.4, 1.4),
        (4, 0, 1.3, 1.3),
        (3, 90, 1.4, 1.4),
        (10, -90, 1.5, 0.7),
        (8, 45, 1.6, 0.6),
    ];
    let (corners, first, even, odd): (i32, i32, f64, f64) = shapes[pen % shapes.len()];
    let corner = |index: i32| {
        let (sine, cosine) = (f64::from(first) + f64::from(360 * index) / f64::from(corners)).to_radians().sin_cos();
        let radius = if index % 2 == 0 { even } else { odd };
        (radius * cosine, radius * sine)
    };
    (0..corners).map(corner).collect()
}
