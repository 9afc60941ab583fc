//! Draws a run or a turn: the trees, the swept body, and how far it reached.

use fieldproof_map::geometry::point;
use fieldproof_map::{Point, Pose};
use fieldproof_onboard::orchard::{Block, ENTRY_M, End, corners};
use fieldproof_picture::{Drawing, Mark, Pen};

use crate::machine::Machine;
use crate::report::{Approach, Leg, Report};
use crate::trial::Trial;
use crate::world::{Orchard, polygon};

const RED: &str = "#c62828";
const REACH: &str = "#6a1b9a";

type Line = Vec<Point>;

fn mark(name: &str, colour: &'static str, pen: Pen, lines: impl IntoIterator<Item = Line>) -> Mark {
    Mark { label: name.into(), colour, pen, arrows: false, lines: lines.into_iter().collect() }
}

/// The outlines of all that some outlines cover. Where two overlap, a picture would show a hole.
fn merged(outlines: impl Iterator<Item = Vec<Point>>) -> Vec<Vec<Point>> {
    let union = geo::unary_union(&outlines.map(polygon).collect::<Vec<_>>());
    let rings =
        union.iter().flat_map(|shape| [shape.exterior()].into_iter().chain(shape.interiors()));
    rings.map(|ring| ring.coords().copied().map(point).collect()).collect()
}

fn closed(outline: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut ring: Vec<Point> = outline.into_iter().collect();
    ring.push(ring[0]);
    ring
}

fn rectangle(block: &Block, corners_of: [Point; 2]) -> Line {
    closed(corners(corners_of).map(|corner| block.to_map(corner)))
}

fn trees(orchard: &Orchard) -> [Mark; 2] {
    let block = &orchard.block;
    let lines = (0..block.aisles - 1).map(|line| rectangle(block, block.tree_line(line)));
    [
        mark("Tree line", "#cfe5c3", Pen::Area("#cfe5c3"), lines),
        mark("Trunk", "#2e6b2e", Pen::Area("#2e6b2e"), orchard.trunks().map(closed)),
    ]
}

/// The body at each pose, and the track of the rear axle.
fn swept(machine: &Machine, track: &[(Pose, bool)]) -> [Mark; 3] {
    let body = |(pose, _): &(Pose, bool)| closed(machine.corners(pose.at(), pose.heading()));
    let steps: Vec<&[(Pose, bool)]> = track.windows(2).collect();
    let axle = |name: &str, colour: &'static str, width: f64, backwards: bool| {
        let runs = steps.chunk_by(|a, b| a[1].1 == b[1].1).filter(|run| run[0][1].1 == backwards);
        let line = |run: &[&[(Pose, bool)]]| -> Line {
            [run[0][0].0.at()].into_iter().chain(run.iter().map(|step| step[1].0.at())).collect()
        };
        Mark { arrows: true, ..mark(name, colour, Pen::Line(width), runs.map(line)) }
    };
    [
        mark("Swept body", "#b4bac0", Pen::Line(0.5), track.iter().map(body)),
        axle("Rear axle, forwards", "#12559b", 1.5, false),
        axle("Rear axle, backwards", "#e66a00", 2.0, true),
    ]
}

impl Report {
    /// The run in its orchard, as an SVG document.
    pub fn svg(&self, orchard: &Orchard) -> String {
        let (block, figures) = (&orchard.block, &self.figures);
        let [low, high] = block.fence();
        let band = |end: End| {
            let inner = block.along_m(end, -block.slow_inside_m.min(block.row_length_m));
            let outer = block.along_m(end, block.slow_outside_m);
            rectangle(block, [low.with_x(inner), high.with_x(outer)])
        };
        let refused = self.refused.iter().map(|refused| {
            let across_m = block.across_m(refused.aisle);
            [0.0, block.row_length_m].map(|x| block.to_map(Point::new(x, across_m))).to_vec()
        });
        let mut marks = vec![
            mark("Slow band", "#fff3cf", Pen::Area("#fff3cf"), End::BOTH.map(band)),
            mark("Aisle not covered", "#f6b8b8", Pen::Line(22.0), refused),
        ];
        marks.extend(trees(orchard).into_iter().chain(swept(&orchard.machine, &self.track)));
        marks.extend([
            mark("Reach of a turn", REACH, Pen::Line(1.5), self.reaches(block)),
            mark("Tree that was not surveyed", RED, Pen::Area(RED), merged(orchard.unsurveyed())),
            mark("Geofence", RED, Pen::Dashes(1.5), [rectangle(block, [low, high])]),
        ]);
        let size_m = (high - low).max_element();
        let label = |aisle: usize| {
            let at = Point::new(low.x - 0.02 * size_m, block.across_m(aisle));
            (block.to_map(at), aisle.to_string())
        };
        let every = (size_m / block.pitch_m / 40.0).ceil() as usize;
        let caption = format!(
            "Pitch {:.2} m, headlands {:.2} m. Contacts: {}. Worst cross-track in the rows: {:.3} m.",
            block.pitch_m, block.headland_m, figures.contacts, figures.worst_cross_track_m
        );
        let title = format!("{} of {} aisles covered", self.covered, self.aisles);
        let labels = (0..block.aisles).step_by(every).map(label).collect();
        Drawing { title, caption, marks, labels }.svg()
    }

    /// For each turn of the ladder, a line between its two aisles at its reach.
    fn reaches(&self, block: &Block) -> Vec<Vec<Point>> {
        let reach = |legs: &[Leg]| {
            let Approach::Turn { turn, entry_m } = legs[1].approach else { return None };
            let along_m = block.along_m(legs[1].end, entry_m + turn.reach_m);
            let ends = legs.iter().map(|leg| Point::new(along_m, block.across_m(leg.aisle)));
            Some(ends.map(|at| block.to_map(at)).collect())
        };
        self.legs.windows(2).filter_map(reach).collect()
    }
}

impl Trial {
    /// The turn between its trees, as an SVG document.
    pub fn svg(&self) -> String {
        let Self { block, machine, offset_m, room_m, .. } = *self;
        let [low, high] = block.fence();
        let across = |reach_m: f64| {
            let along_m = block.along_m(End::Far, ENTRY_M + reach_m);
            [low, high].map(|corner| block.to_map(corner.with_x(along_m))).to_vec()
        };
        let rows = Orchard { block, ..Orchard::default() };
        let mut marks = Vec::from(trees(&rows));
        marks.extend(swept(&machine, &self.track));
        let reach = self.turn.map(|turn| across(turn.reach_m));
        marks.push(mark("Reach", REACH, Pen::Line(1.5), reach));
        let end = (room_m.abs() < 50.0).then(|| across(room_m));
        marks.push(mark("End of the room", RED, Pen::Dashes(1.5), end));
        let side = if offset_m < 0.0 { "right" } else { "left" };
        let title =
            format!("A turn of {} m to the {side}, with {room_m} m of room", offset_m.abs());
        Drawing { title, caption: self.to_string(), marks, labels: Vec::new() }.svg()
    }
}
