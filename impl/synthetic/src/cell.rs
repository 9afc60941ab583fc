//! Convex pieces of the plan, whose sides know what lies beyond them.

use fieldproof_geometry::Point;
use fieldproof_map::survey::Surface;

/// What separates two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Border {
    Lane(Surface),
    Verge,
    /// Nothing: the crops touch.
    Shared,
    Bare,
    Fence,
    Trees,
    TileEdge,
}

impl Border {
    /// Whether the vehicle can drive along the border.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Lane(_) | Self::Verge)
    }

    /// The distance from the border's middle to the cell on either side.
    pub fn half_width_m(self) -> f64 {
        match self {
            Self::Lane(Surface::Paved) => 10.0,
            Self::Lane(Surface::Gravel) | Self::Trees => 5.0,
            Self::Lane(_) => 4.0,
            Self::Verge => 3.5,
            Self::Fence => 2.4,
            Self::Bare => 1.5,
            Self::TileEdge => 0.5,
            Self::Shared => 0.0,
        }
    }
}

/// The middle of a border, as a line without ends that faces one of its cells.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    /// The number of the border, which the cells on both sides share.
    pub id: usize,
    pub border: Border,
    /// A unit vector towards the cell.
    pub inward: Point,
    pub offset_m: f64,
}

impl Line {
    /// How far a point is on the cell's side.
    pub fn depth_m(&self, at: Point) -> f64 {
        self.inward.dot(at) - self.offset_m
    }

    /// The direction with the cell on the left.
    pub fn along(&self) -> Point {
        -self.inward.perp()
    }

    pub fn flipped(self) -> Self {
        Self { inward: -self.inward, offset_m: -self.offset_m, ..self }
    }

    pub fn crossing(&self, other: &Self) -> Point {
        let foot = self.inward * self.offset_m;
        foot - self.along() * (other.depth_m(foot) / other.inward.dot(self.along()))
    }
}

#[derive(Clone, Copy)]
pub struct Side {
    pub from: Point,
    pub to: Point,
    pub line: Line,
}

impl Side {
    pub fn length_m(&self) -> f64 {
        self.from.distance(self.to)
    }

    /// The point so far along the side and so far into the cell.
    pub fn at(&self, along_m: f64, in_m: f64) -> Point {
        self.from + self.line.along() * along_m + self.line.inward * in_m
    }
}

/// A convex polygon: its corners, anticlockwise, each with the line of the side that leaves it.
#[derive(Clone)]
pub struct Cell(Vec<(Point, Line)>);

impl Cell {
    /// The square that holds the whole farm. Its lines have the ids 0 to 3.
    pub fn tile(half_width_m: f64) -> Self {
        let corner = |(id, inward): (usize, Point)| {
            let line = Line { id, border: Border::TileEdge, inward, offset_m: -half_width_m };
            ((inward + line.along()) * (line.border.half_width_m() - half_width_m), line)
        };
        let inwards = [Point::Y, Point::NEG_X, Point::NEG_Y, Point::X];
        Self(inwards.into_iter().enumerate().map(corner).collect())
    }

    pub fn sides(&self) -> impl Iterator<Item = Side> + Clone {
        let next = self.0.iter().cycle().skip(1);
        self.0.iter().zip(next).map(|(&(from, line), &(to, _))| Side { from, to, line })
    }

    /// The part that is more than `depth_m` on the inner side of a line.
    pub fn clipped(&self, line: Line, depth_m: f64) -> Self {
        let mut kept = Vec::with_capacity(self.0.len() + 1);
        for side in self.sides() {
            let [a, b] = [side.from, side.to].map(|corner| line.depth_m(corner) - depth_m);
            if a > 0.0 {
                kept.push((side.from, side.line));
            }
            if (a > 0.0) != (b > 0.0) {
                // Negating both depths changes no bit, so cells that touch get the same corner.
                let crossing = side.from + (side.to - side.from) * (a / (a - b));
                kept.push((crossing, if a > 0.0 { line } else { side.line }));
            }
        }
        Self(kept)
    }

    pub fn shrunk(&self, by_m: f64) -> Self {
        self.shrunk_by(|_| by_m)
    }

    pub fn shrunk_by(&self, inset_m: impl Fn(&Side) -> f64) -> Self {
        let shrink = |cell: Self, side: Side| {
            cell.clipped(side.line, side.line.depth_m(side.from) + inset_m(&side))
        };
        self.sides().fold(self.clone(), shrink)
    }

    pub fn area_m2(&self) -> f64 {
        0.5 * self.sides().map(|side| side.from.perp_dot(side.to)).sum::<f64>()
    }

    pub fn centre(&self) -> Point {
        let moments = self.sides().map(|side| (side.from + side.to) * side.from.perp_dot(side.to));
        moments.sum::<Point>() / (6.0 * self.area_m2())
    }

    /// The least and the most that the cell reaches in a direction.
    pub fn span_m(&self, direction: Point) -> (f64, f64) {
        let reaches = self.0.iter().map(|(corner, _)| corner.dot(direction));
        reaches.fold((f64::MAX, f64::MIN), |(low, high), reach| (low.min(reach), high.max(reach)))
    }

    /// The cell's least width, or 0 if it is empty.
    pub fn width_m(&self) -> f64 {
        let spans = self.sides().map(|side| self.span_m(side.line.inward));
        spans.map(|(low, high)| high - low).reduce(f64::min).unwrap_or(0.0)
    }

    /// The least distance between two sides that face each other, as at the end of a taper.
    pub fn neck_m(&self) -> f64 {
        let pairs = self.sides().flat_map(|a| self.sides().map(move |b| (a, b)));
        let facing = pairs.filter(|(a, b)| a.line.inward.dot(b.line.inward) < -0.8);
        let gaps =
            facing.flat_map(|(a, b)| [b.from, b.to].map(|at| a.line.inward.dot(at - a.from)));
        gaps.fold(f64::MAX, f64::min)
    }

    /// The distance from a point to the nearest side, negative outside.
    pub fn clearance_m(&self, at: Point) -> f64 {
        self.sides().map(|side| side.line.inward.dot(at - side.from)).fold(f64::MAX, f64::min)
    }

    /// The cosine of the cell's sharpest corner.
    pub fn sharpness(&self) -> f64 {
        let pairs = self.sides().zip(self.sides().cycle().skip(1));
        pairs.map(|(a, b)| -a.line.inward.dot(b.line.inward)).fold(-1.0, f64::max)
    }

    /// The length of the cell's sides on lanes and verges.
    pub fn frontage_m(&self) -> f64 {
        self.sides().filter(|side| side.line.border.is_open()).map(|side| side.length_m()).sum()
    }
}
