//! What is drawn of a map, from the bottom up. The legend follows from the same list.

use fieldproof_geometry::line::Station;
use fieldproof_geometry::{Point, point};
use fieldproof_map::Map;
use fieldproof_map::ground::Class;
use fieldproof_map::survey::{Access, Cover, Lane, ObstacleKind, Surface};
use fieldproof_map::transit::{Edge, EdgeKind};
use geo::Polygon;

use super::canvas::Canvas;
use crate::page::{Layer, Pen, dots};

/// A turn that is shorter than this on the page would be a speck.
const SMALLEST_TURN: f64 = 8.0;

/// The farm as it was surveyed. The fields in `chosen` stand out, if there are any.
pub(super) fn ground(map: &Map, canvas: &Canvas, chosen: &[usize]) -> Vec<Layer> {
    let survey = &map.survey;
    let area = |label, [fill, outline]: [&'static str; 2], shapes: Vec<&Polygon>| {
        let data = shapes.into_iter().map(|shape| canvas.shape(shape)).collect();
        Layer::new(label, fill, Pen::Area(outline), data)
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
        let fields = survey.fields.iter().zip(&roles).filter(|(_, is)| **is == role);
        fields.map(|(field, _)| &field.boundary).collect()
    };
    let lanes = |label, colour, is: fn(&Lane) -> bool| {
        let lanes = survey.lanes.iter().filter(|lane| is(lane));
        let width_m = if lanes.clone().all(is_paved) { 5.0 } else { 3.0 };
        let lines = lanes.map(|lane| canvas.line(lane.centre.coords().copied().map(point)));
        Layer::new(label, colour, Pen::Line((canvas.scale * width_m).max(2.0)), lines.collect())
    };
    let slow_zones = survey.slow_zones.iter().map(|zone| &zone.shape).collect();
    let crossings = survey.crossings.iter().map(|crossing| &crossing.shape).collect();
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
        area("Slow zone", ["#ffd43b55", "#e0a800"], slow_zones),
        lanes("Track or lane", "#c4ab86", |lane| lane.access == Access::Own && !is_paved(lane)),
        lanes("Paved lane", "#a3a3a3", |lane| lane.access == Access::Own && is_paved(lane)),
        lanes("Public road", "#6c757d", |lane| lane.access == Access::Public),
        lanes("No access", "#b5544a", |lane| lane.access.is_barred()),
        area("Outside the boundary", ["#d5d8dc", "#495057"], standing(ObstacleKind::Outside)),
        area("Gate or bridge", ["#ffffff", "#2b8a3e"], crossings),
        area("Fence or wall", ["#6b4f3a", "#6b4f3a"], standing(ObstacleKind::Barrier)),
        area("Locked gate", ["#c92a2a", "#c92a2a"], standing(ObstacleKind::LockedGate)),
        area("Building or machine", ["#55504c", "#33302d"], standing(ObstacleKind::Structure)),
    ]
}

fn is_paved(lane: &Lane) -> bool {
    lane.surface == Surface::Paved
}

/// The connectors, which a reader should check against the real ground.
pub(super) fn connectors(map: &Map, canvas: &Canvas) -> Layer {
    // Each is in the graph in both directions, whose dashes would fill each other's gaps.
    let runs_east = |edge: &Edge| {
        (edge.line[edge.line.len() - 1].at - edge.line[0].at).dot(Point::new(1.0, 0.01)) >= 0.0
    };
    let edges =
        map.graph.edges.iter().filter(|edge| edge.kind == EdgeKind::Connector && runs_east(edge));
    let data = edges.map(|edge| line(canvas, &edge.line)).collect();
    Layer::new("Assumed way", "#8a4fa8", Pen::Dashes(2.2), data)
}

/// The loops, their entries and the places to turn.
pub(super) fn products(map: &Map, canvas: &Canvas) -> Vec<Layer> {
    let is_on_band = |station: &Station| map.land.ground.at(station.at).class == Class::EdgeBand;
    let rings = || map.fields.iter().map(|field| &field.scouting.ring);
    let bands = rings().flat_map(|ring| ring.chunk_by(|a, b| is_on_band(a) == is_on_band(b)));
    let bands = bands.filter(|run| is_on_band(&run[0])).map(|run| line(canvas, run)).collect();
    let loops = rings().map(|ring| line(canvas, ring)).collect();
    let [turns, u_turns] = [EdgeKind::Turn, EdgeKind::UTurn].map(|kind| {
        let shows = |it: &&Edge| it.kind == kind && it.length_m * canvas.scale >= SMALLEST_TURN;
        map.graph.edges.iter().filter(shows).map(|edge| line(canvas, &edge.line)).collect()
    });
    let entries = map.fields.iter().flat_map(|field| field.entry_places());
    vec![
        Layer::new("Turn between ways", "#7d8ea0", Pen::Line(0.35), turns),
        Layer::new("Turn with the reverse gear", "#c2267d", Pen::Line(0.9), u_turns),
        Layer::new("Loop on lane or verge", "#1f66b3", Pen::Line(1.2), loops),
        Layer::new("Loop over the crop's edge", "#e07b00", Pen::Line(1.3), bands),
        Layer::new("Entry of a loop", "#12355b", Pen::Dots(4.0), dots(canvas, entries)),
    ]
}

fn line(canvas: &Canvas, line: &[Station]) -> String {
    canvas.line(line.iter().map(|station| station.at))
}
