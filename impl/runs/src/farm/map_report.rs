//! The figures of a map.

use anyhow::Result;
use fieldproof_checked::shield;
use fieldproof_map::gaps::Gap;
use fieldproof_map::scouting::max_checkpoints_at_once;
use fieldproof_map::splits::Split;
use fieldproof_map::survey::{ObstacleKind, Skipped};
use fieldproof_map::transit::EdgeKind;
use fieldproof_map::{Map, Pose};
use fieldproof_picture::Picture;
use fieldproof_route::{Goal, Leg, Limits, Path};
use rayon::prelude::*;
use serde::Serialize;

use super::ground_report::Place;

/// The reward theorems assume that a control step covers at most so many checkpoints.
pub const CHECKPOINTS_IN_A_STEP: usize = 4;

/// What `map --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct MapReport {
    /// The version of these keys.
    pub format: u32,
    /// What the farm is called.
    pub title: String,
    /// The fields that have a loop and a route from home and back.
    pub fields: Vec<FieldReport>,
    /// The fields that no mission can take.
    pub skipped: Vec<Skipped>,
    /// Each place where the data implies that a lane passes through an obstacle.
    pub gaps: Vec<GapReport>,
    /// Where missions start and end.
    pub home: HomeReport,
    /// The size of the transit graph.
    pub graph: GraphReport,
    /// The most checkpoints that one control step can cover.
    pub checkpoints_in_a_step: usize,
    /// Whether no control step can cover more than [`CHECKPOINTS_IN_A_STEP`].
    pub checkpoint_limit_holds: bool,
    /// The share of all loop points whose fence is 0 on at least one side.
    pub zero_fence_share: f64,
    /// The share of all loop points whose fence is 0 on both sides.
    pub zero_fence_both_share: f64,
    /// The memory of the ground classes.
    pub ground_bytes: usize,
    /// What was mended or assumed.
    pub notes: Vec<String>,
}

/// One field and its loop.
#[derive(Clone, Debug, Serialize)]
pub struct FieldReport {
    /// The name by which missions ask for the field.
    pub name: String,
    /// The area inside the field's boundary.
    pub area_ha: f64,
    /// The length of the loop.
    pub loop_m: f64,
    /// The share of the loop on lane or verge.
    pub lane_share: f64,
    /// The crop that the loop cannot avoid.
    pub edge_band_m2: f64,
    /// The tightest bend of the loop, in 1/m.
    pub max_curvature: f64,
    /// The lowest speed limit of the loop.
    pub lowest_limit_mps: f64,
    /// The count of checkpoints.
    pub checkpoints: usize,
    /// The share of the checkpoints that the loop covers with a margin.
    pub coverage: f64,
    /// The most checkpoints that one control step can cover.
    pub checkpoints_in_a_step: usize,
    /// The count of entries.
    pub entries: usize,
    /// The split of the data that the field belongs to in training.
    pub split: Split,
    /// How many points of the loop have a fence of 0 on no side, on one and on both.
    #[serde(skip)]
    zero_fences: [usize; 3],
}

/// A gap that no gate or bridge declares.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct GapReport {
    /// The kind of obstacle that the gap leads through.
    pub through: ObstacleKind,
    /// The width of the gap.
    pub width_m: f64,
    /// A point in the gap.
    #[serde(flatten)]
    pub place: Place,
}

/// Home, in map metres and on the Earth.
#[derive(Clone, Copy, Debug, Serialize)]
#[expect(missing_docs)]
pub struct HomeReport {
    #[serde(flatten)]
    pub pose: Pose,
    pub lon: f64,
    pub lat: f64,
}

/// The size of the transit graph.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct GraphReport {
    /// The count of poses.
    pub nodes: usize,
    /// The count of directed edges.
    pub edges: usize,
    /// The length of the mapped lanes that round trips can use.
    pub lane_m: f64,
    /// The length of the lanes that were derived.
    pub connector_m: f64,
    /// The count of turns with the reverse gear.
    pub u_turns: usize,
}

impl MapReport {
    /// Measures a map.
    pub fn new(map: &Map, limits: &Limits) -> Result<Self> {
        let report = |index| field_report(map, index, limits);
        let fields =
            (0..map.fields.len()).into_par_iter().map(report).collect::<Result<Vec<_>>>()?;
        let [none, one, both] = [0, 1, 2]
            .map(|sides| fields.iter().map(|field| field.zero_fences[sides]).sum::<usize>() as f64);
        let checkpoints_in_a_step =
            fields.iter().map(|field| field.checkpoints_in_a_step).max().unwrap_or(0);
        let (pose, [lon, lat]) = (map.home.pose, map.survey.frame.to_wgs84(map.home.pose.at()));
        let gap = |&Gap { at, through, width_m, .. }: &Gap| {
            let place = Place::of(map, at);
            GapReport { through, width_m, place }
        };
        Ok(Self {
            format: super::FORMAT,
            title: map.survey.title.clone(),
            fields,
            skipped: map.skipped.clone(),
            gaps: map.gaps.iter().map(gap).collect(),
            home: HomeReport { pose, lon, lat },
            graph: GraphReport {
                nodes: map.graph.nodes.len(),
                edges: map.graph.edges.len(),
                lane_m: map.way_m(|kind| kind == EdgeKind::Lane),
                connector_m: map.way_m(|kind| kind == EdgeKind::Connector),
                u_turns: map.graph.edges.iter().filter(|edge| edge.kind == EdgeKind::UTurn).count(),
            },
            checkpoints_in_a_step,
            checkpoint_limit_holds: checkpoints_in_a_step <= CHECKPOINTS_IN_A_STEP,
            zero_fence_share: (one + both) / (none + one + both),
            zero_fence_both_share: both / (none + one + both),
            ground_bytes: map.land.ground.bytes(),
            notes: map.notes.clone(),
        })
    }

    /// The farm in one line.
    pub fn summary(&self) -> String {
        let sum = |of: fn(&FieldReport) -> f64| self.fields.iter().map(of).sum::<f64>();
        format!(
            "{} of {} fields can be scouted: {:.1} ha, with {:.1} km of loops",
            self.fields.len(),
            self.fields.len() + self.skipped.len(),
            sum(|field| field.area_ha),
            sum(|field| field.loop_m) / 1000.0,
        )
    }

    /// The picture of the whole farm.
    pub fn picture(&self) -> Picture {
        Picture { caption: self.summary(), ..Picture::default() }
    }
}

fn field_report(map: &Map, index: usize, limits: &Limits) -> Result<FieldReport> {
    let field = &map.fields[index];
    let lap =
        Leg { goal: Goal::Scout(index), line: field.scouting.ring.clone(), edges: Vec::new() };
    let points = Path::new(&map.land, &[lap], limits)?.points;
    let mut zero_fences = [0; 3];
    for point in &points[1..] {
        let is_zero = |width_m| usize::from(shield::fence(&limits.shield, width_m) == 0.0);
        zero_fences[is_zero(point.half_width_left_m) + is_zero(point.half_width_right_m)] += 1;
    }
    Ok(FieldReport {
        name: field.name.clone(),
        area_ha: field.area_m2 / 10_000.0,
        loop_m: field.loop_m(),
        lane_share: field.lane_share,
        edge_band_m2: field.edge_band_m2,
        max_curvature: points.iter().map(|point| point.curvature.abs()).fold(0.0, f64::max),
        lowest_limit_mps: points.iter().map(|point| point.limit_mps).fold(f64::INFINITY, f64::min),
        checkpoints: field.scouting.checkpoints.len(),
        coverage: field.scouting.coverage,
        checkpoints_in_a_step: max_checkpoints_at_once(&field.scouting.checkpoints),
        entries: field.entries.len(),
        split: field.split,
        zero_fences,
    })
}
