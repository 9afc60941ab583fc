//! Opens obstacles where the survey declares a gate or a bridge, or its data implies a gap.

use std::sync::OnceLock;

use fieldproof_geometry::{Bounds, Point, bounds, point, strip};
use geo::{Area, BooleanOps, Buffer, Centroid, Intersects, MultiPolygon, Polygon};
use rayon::prelude::*;
use rstar::primitives::GeomWithData;
use rstar::{RTree, RTreeObject};

use crate::survey::{Access, Cover, Crossing, CrossingKind, Lane, Obstacle, ObstacleKind, Survey};

/// An implied gap reaches this far from the centre of its lane.
pub const HALF_GAP_M: f64 = 3.25;
/// Trees that are thicker than this are a wood, through which a gate does not lead.
const THICKEST_HEDGE_M: f64 = 4.0;

/// A place where the data implies that a lane passes through an obstacle.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    /// A point in the gap.
    pub at: Point,
    /// The kind of obstacle that the gap leads through.
    pub through: ObstacleKind,
    /// The width from side to side.
    pub width_m: f64,
    /// The ground that the gap clears.
    pub shape: Polygon,
}

type Index<T> = RTree<GeomWithData<Bounds, T>>;

/// The ground that a lane needs, if an obstacle yields to it.
struct Passage<'a> {
    lane: &'a Lane,
    surface: MultiPolygon,
    usual: MultiPolygon,
    /// The usual gap without round ends, which would eat into a barred lane that it meets.
    beside: OnceLock<MultiPolygon>,
}

/// What is left of some obstacles, and the gaps that were implied.
pub(crate) fn open(survey: &Survey, obstacles: &[Obstacle]) -> (Vec<Obstacle>, Vec<Gap>) {
    let may_yield = obstacles.iter().any(|obstacle| obstacle.yields_to_lanes);
    let lanes = survey.lanes.par_iter().filter(|lane| may_yield && survey.may_drive(lane));
    let passages: Vec<Passage> = lanes
        .map(|lane| Passage {
            lane,
            surface: lane.surface_shape(),
            usual: lane.centre.buffer(HALF_GAP_M.max(0.5 * lane.width_m)),
            beside: OnceLock::new(),
        })
        .collect();
    let passages = index(passages.iter().map(|passage| (bounds(&passage.usual), passage)));
    let crossings = index(survey.crossings.iter().map(|it| (bounds(&it.shape), it)));
    let blocks =
        obstacles.iter().filter(|it| it.kind == ObstacleKind::LockedGate).map(|it| &it.shape);
    let gates = survey.crossings.iter().filter(|it| it.kind == CrossingKind::Gate);
    let gates = index(gates.map(|it| &it.shape).chain(blocks).map(|it| (bounds(it), it)));
    let areas = survey.areas.iter().filter(|area| area.cover != Cover::Bare).map(|it| &it.shape);
    let farmed = survey.fields.iter().map(|field| &field.boundary).chain(areas);
    let farmed = index(farmed.map(|shape| (bounds(shape), shape)));

    let open = |obstacle: &Obstacle| {
        let (shape, mut gaps) = (&obstacle.shape, Vec::new());
        let mut left = MultiPolygon(vec![shape.clone()]);
        for crossing in near(&crossings, shape).filter(|it| it.leads_through(obstacle)) {
            left = left.difference(&crossing.shape);
        }
        if obstacle.yields_to_lanes {
            // A village is drawn round the yards and fields within it.
            for other in near(&farmed, shape).filter(|_| obstacle.kind == ObstacleKind::Closed) {
                left = left.difference(other);
            }
            // Where a fence or a hedge has a gate, open or locked, that is the only passage.
            let is_gated = |gap: &Gap| {
                let is_hedge = gap.through == ObstacleKind::Trees
                    && gap.shape.unsigned_area() < THICKEST_HEDGE_M * gap.width_m;
                (gap.through == ObstacleKind::Barrier || is_hedge)
                    && near(&gates, &gap.shape).any(|gate| gate.intersects(&gap.shape))
            };
            for passage in near(&passages, shape) {
                let all = passage.gaps(&left, obstacle.kind);
                let count = all.len();
                let kept: Vec<Gap> = all.into_iter().flatten().filter(|it| !is_gated(it)).collect();
                if kept.len() == count && count > 0 {
                    left = left.difference(passage.through(obstacle.kind).0);
                } else {
                    // Grown a little, so that rounding leaves no sliver across the lane.
                    let grown = kept.iter().map(|gap| gap.shape.buffer(0.01));
                    left = grown.fold(left, |left, gap| left.difference(&gap));
                }
                gaps.extend(kept);
            }
        }
        let pieces = left.into_iter().map(|shape| Obstacle { shape, ..*obstacle });
        (pieces.collect::<Vec<_>>(), gaps)
    };
    let (left, gaps): (Vec<_>, Vec<_>) = obstacles.par_iter().map(open).unzip();
    (left.into_iter().flatten().collect(), gaps.into_iter().flatten().collect())
}

impl Passage<'_> {
    /// The ground that it clears of one kind of obstacle, and its width. A bridge or a gateway is
    /// no wider than a lane that was measured.
    fn through(&self, kind: ObstacleKind) -> (&MultiPolygon, f64) {
        let width_m = self.lane.width_m.max(2.0 * HALF_GAP_M);
        match kind {
            ObstacleKind::Barred => {
                (self.beside.get_or_init(|| strip(&self.lane.centre, width_m)), width_m)
            }
            ObstacleKind::Water | ObstacleKind::Barrier if self.lane.is_measured => {
                (&self.surface, self.lane.width_m)
            }
            _ => (&self.usual, width_m),
        }
    }

    /// For each piece of an obstacle that is near, its gap, unless it only stands beside the lane.
    fn gaps(&self, obstacle: &MultiPolygon, through: ObstacleKind) -> Vec<Option<Gap>> {
        let (cleared, width_m) = self.through(through);
        let gap = |shape: Polygon| {
            let at = point(geo::InteriorPoint::interior_point(&shape)?.0);
            shape.intersects(&self.surface).then_some(Gap { at, through, width_m, shape })
        };
        obstacle.intersection(cleared).into_iter().map(gap).collect()
    }
}

impl Crossing {
    /// A gate opens fences and hedges, and a bridge water. Either opens a structure or a keep-out
    /// only if it lies in it.
    pub(crate) fn leads_through(&self, obstacle: &Obstacle) -> bool {
        match obstacle.kind {
            ObstacleKind::Structure | ObstacleKind::Closed | ObstacleKind::Barred => {
                self.shape.centroid().is_some_and(|middle| obstacle.shape.intersects(&middle))
            }
            kind => self.kind.is_for(kind),
        }
    }
}

/// The lanes that nobody may drive, as keep-outs.
pub(crate) fn barred_lanes(survey: &Survey) -> impl Iterator<Item = Obstacle> {
    survey.lanes.iter().filter(|lane| lane.access.is_barred()).flat_map(|lane| {
        let yields_to_lanes = lane.access == Access::No;
        let keep_out = |shape| Obstacle::keep_out(shape, ObstacleKind::Barred);
        lane.surface_shape().into_iter().map(move |it| Obstacle { yields_to_lanes, ..keep_out(it) })
    })
}

pub(crate) fn index<T>(items: impl Iterator<Item = (Bounds, T)>) -> Index<T> {
    RTree::bulk_load(items.map(|(bounds, item)| GeomWithData::new(bounds, item)).collect())
}

pub(crate) fn near<'a, T: Copy>(
    index: &'a Index<T>,
    shape: &Polygon,
) -> impl Iterator<Item = T> + use<'a, T> {
    index.locate_in_envelope_intersecting(&bounds(shape).envelope()).map(|item| item.data)
}
