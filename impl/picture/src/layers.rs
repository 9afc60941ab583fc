//! What is drawn of a map, from the bottom up. The legend follows from the same list.

use fieldproof_geometry::line::Station;
use fieldproof_geometry::point;
use fieldproof_map::ground::Class;
use fieldproof_map::survey::{Access, Cover, Lane, ObstacleKind, Surface};
use fieldproof_map::transit::{Edge, EdgeKind};
use fieldproof_map::{Map, Point};
use geo::Polygon;

use super::canvas::Canvas;

/// A turn that is shorter than this on the page would be a speck.
const SMALLEST_TURN: f64 = 8.0;

/// How a layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pen {
    /// Filled, with an outline of a second colour.
    Area(&'static str),
    /// A line of this width.
    Line(f64),
    /// A broken line of this width.
    Dashes(f64),
    /// A dot of this diameter at each point.
    Dots(f64),
}

/// Things of one kind, with their entry in the legend.
pub(super) struct Layer {
    pub label: String,
    pub colour: &'static str,
    pub pen: Pen,
    pub data: String,
}

impl Layer {
    pub fn new(label: &str, colour: &'static str, pen: Pen, data: String) -> Self {
        Self { label: label.to_owned(), colour, pen, data }
    }
}

/// The path data of dots: lines of no length, which round ends make visible.
pub(super) fn dots(canvas: &Canvas, points: impl Iterator<Item = Point>) -> String {
    let places = points.map(|at| canvas.place(at)).filter(|&place| canvas.shows(place));
    places.map(|place| format!("M{:.2} {:.2}h0", place.x, place.y)).collect()
}

/// The farm as it was surveyed. The fields in `chosen` stand out, if there are any.
pub(super) fn ground(map: &Map, canvas: &Canvas, chosen: &[usize]) -> Vec<Layer> {
    let survey = &map.survey;
    let area = |label, [fill, outline]: [&'static str; 2], shapes: Vec<&Polygon>| {
        Layer::new(
            label,
            fill,
            Pen::Area(outline),
            shapes.into_iter().map(|shape| canvas.shape(shape)).collect(),
        )
    };
    let covered = |is: fn(Cover) -> bool| {
        survey.areas.iter().filter(|area| is(area.cover)).map(|area| &area.shape).collect()
    };
    let standing = |kind| {
        map.land.obstacles.all().iter().filter(|it| it.kind == kind).map(|it| &it.shape).collect()
    };
    let mut roles = vec![None; survey.fields.len()];
    for (index, field) in map.fields.iter().enumerate() {
        roles[field.surveyed] = Some(chosen.contains(&index));
    }
    let fields = |role| {
        survey
            .fields
            .iter()
            .zip(&roles)
            .filter(|(_, is)| **is == role)
            .map(|(field, _)| &field.boundary)
            .collect()
    };
    let lanes = |label, colour, is: fn(&Lane) -> bool| {
        let lanes = survey.lanes.iter().filter(|lane| is(lane));
        let is_paved = lanes.clone().all(is_paved);
        let data =
            lanes.map(|lane| canvas.line(lane.centre.coords().copied().map(point))).collect();
        Layer::new(
            label,
            colour,
            Pen::Line((canvas.scale * if is_paved { 5.0 } else { 3.0 }).max(2.0)),
            data,
        )
    };
    vec![
        area("Bare ground", ["#e9e2dc", "#dcd2ca"], covered(|cover| cover == Cover::Bare)),
        area("Grass", ["#e6f0d5", "#e6f0d5"], covered(|cover| cover == Cover::Verge)),
        area("Yard", ["#d6d0c4", "#bdb5a5"], covered(|cover| matches!(cover, Cover::Yard(_)))),
        area("Field", ["#f6eec3", "#c9b96e"], fields(Some(false))),
        area("Field to scout", ["#cfe6a0", "#86a84a"], fields(Some(true))),
        area("Skipped field", ["#f0c9c4", "#b5544a"], fields(None)),
        area("Trees or scrub", ["#8fb98a", "#5f915c"], standing(ObstacleKind::Trees)),
        area("Water", ["#9ccbe8", "#6fb0d8"], standing(ObstacleKind::Water)),
        area("Closed ground", ["#e3cfe0", "#b48aae"], standing(ObstacleKind::Closed)),
        area("Too steep", ["#dcb89a", "#b07d52"], standing(ObstacleKind::Steep)),
        area(
            "Slow zone",
            ["#ffd43b55", "#e0a800"],
            survey.slow_zones.iter().map(|it| &it.shape).collect(),
        ),
        lanes("Track or lane", "#c4ab86", |lane| lane.access == Access::Own && !is_paved(lane)),
        lanes("Paved lane", "#a3a3a3", |lane| lane.access == Access::Own && is_paved(lane)),
        lanes("Public road", "#6c757d", |lane| lane.access == Access::Public),
        lanes("No access", "#b5544a", |lane| lane.access.is_barred()),
        area("Outside the boundary", ["#d5d8dc", "#495057"], standing(ObstacleKind::Outside)),
        area(
            "Gate or bridge",
            ["#ffffff", "#2b8a3e"],
            survey.crossings.iter().map(|it| &it.shape).collect(),
        ),
        area("Fence or wall", ["#6b4f3a", "#6b4f3a"], standing(ObstacleKind::Barrier)),
        area("Locked gate", ["#c92a2a", "#c92a2a"], standing(ObstacleKind::LockedGate)),
        area("Building or machine", ["#55504c", "#33302d"], standing(ObstacleKind::Structure)),
    ]
}

fn is_paved(lane: &Lane) -> bool {
    lane.surface == Surface::Paved
}

/// The derived ways, which a reader should check against the real ground.
pub(super) fn connectors(map: &Map, canvas: &Canvas) -> Layer {
    // Each is in the graph in both directions, whose dashes would fill each other's gaps.
    let runs_east = |edge: &Edge| {
        (edge.line[edge.line.len() - 1].at - edge.line[0].at).dot(Point::new(1.0, 0.01)) >= 0.0
    };
    let edges =
        map.graph.edges.iter().filter(|edge| edge.kind == EdgeKind::Connector && runs_east(edge));
    Layer::new(
        "Assumed way",
        "#8a4fa8",
        Pen::Dashes(2.2),
        edges.map(|edge| line(canvas, &edge.line)).collect(),
    )
}

/// The loops, their entries and the places to turn.
pub(super) fn products(map: &Map, canvas: &Canvas) -> Vec<Layer> {
    let is_on_band = |station: &Station| map.land.ground.at(station.at).class == Class::EdgeBand;
    let rings = || map.fields.iter().map(|field| &field.scouting.ring);
    let bands = rings().flat_map(|ring| ring.chunk_by(|a, b| is_on_band(a) == is_on_band(b)));
    let bands = bands.filter(|run| is_on_band(&run[0]));
    let of_kind = |kind| {
        map.graph
            .edges
            .iter()
            .filter(move |edge| edge.kind == kind && edge.length_m * canvas.scale >= SMALLEST_TURN)
            .map(|edge| line(canvas, &edge.line))
            .collect()
    };
    let entries = map
        .fields
        .iter()
        .flat_map(|field| field.entries.iter().map(|entry| field.scouting.ring[entry.station].at));
    vec![
        Layer::new("Turn between ways", "#7d8ea0", Pen::Line(0.35), of_kind(EdgeKind::Turn)),
        Layer::new(
            "Turn with the reverse gear",
            "#c2267d",
            Pen::Line(0.9),
            of_kind(EdgeKind::UTurn),
        ),
        Layer::new(
            "Loop on lane or verge",
            "#1f66b3",
            Pen::Line(1.2),
            rings().map(|ring| line(canvas, ring)).collect(),
        ),
        Layer::new(
            "Loop over the crop's edge",
            "#e07b00",
            Pen::Line(1.3),
            bands.map(|run| line(canvas, run)).collect(),
        ),
        Layer::new("Entry of a loop", "#12355b", Pen::Dots(4.0), dots(canvas, entries)),
    ]
}

fn line(canvas: &Canvas, line: &[Station]) -> String {
    canvas.line(line.iter().map(|station| station.at))
}
