//! Which of a datum's shifts to WGS84 holds at a place. The choice is meant to be PROJ's.

use geo::{BoundingRect, Coord, Intersects, LineString, Rect};

/// From degrees to the positions of a system.
type Projection<'a> = &'a dyn Fn(Coord) -> Option<Coord>;

/// The pieces into which each side of a box is cut before it is projected.
const PIECES: u8 = 20;

pub struct Shift {
    /// The area of use: west, south, east and north. It may cross the antimeridian.
    pub box_deg: [f64; 4],
    pub accuracy_m: Option<f64>,
    pub is_offshore: bool,
    /// The Helmert terms as `+towgs84` takes them. Without any, longitude and latitude stay.
    pub helmert: Option<String>,
}

impl Shift {
    /// The shift that a file gives for its own datum.
    pub fn everywhere(terms: [f64; 7]) -> Self {
        let helmert = Some(terms.map(|term| term.to_string()).join(","));
        let box_deg = [-180.0, -90.0, 180.0, 90.0];
        Self { box_deg, accuracy_m: None, is_offshore: false, helmert }
    }

    fn boxes(&self) -> Vec<Rect> {
        let [west, south, east, north] = self.box_deg;
        let between = |west, east| Rect::new((west, south), (east, north));
        if west <= east {
            return vec![between(west, east)];
        }
        vec![between(west, 180.0), between(-180.0, east)]
    }
}

/// The most accurate shift whose box holds a position, and among equals that of the smallest box.
pub fn best<'a>(shifts: &'a [Shift], project: Projection, at: Coord) -> Option<&'a Shift> {
    let boxes = shifts.iter().flat_map(|shift| shift.boxes().into_iter().map(move |b| (shift, b)));
    let rank = |(shift, area): (&Shift, Rect)| {
        let [south, north] = [area.min().y, area.max().y].map(|lat| libm::sin(lat.to_radians()));
        (shift.accuracy_m.unwrap_or(f64::INFINITY), area.width() * (north - south))
    };
    let better = |best, next: (&'a Shift, Rect)| {
        if !next.0.is_offshore && rank(next) < rank(best) { next } else { best }
    };
    let chosen = boxes.filter(|(_, area)| holds(project, *area, at)).reduce(better);
    chosen.map(|(shift, _)| shift).or(shifts.first())
}

/// Whether the box round an area's projected outline holds a position, which is PROJ's test.
fn holds(project: Projection, area: Rect, at: Coord) -> bool {
    if area.width() == 360.0 && area.height() == 180.0 {
        return true;
    }
    let outline = area.to_lines().into_iter().flat_map(|side| {
        (0..PIECES).map(move |piece| side.start + side.delta() * f64::from(piece) / PIECES.into())
    });
    let projected: LineString = outline.filter_map(project).collect();
    projected.bounding_rect().is_some_and(|bounds| bounds.intersects(&at))
}
