//! Writes what was surveyed, in the roles and properties that the import reads.

use fieldproof_map::survey::{Access, Cover, Lane, Obstacle, ObstacleKind};
use serde_json::{Value, json};

use super::Features;

impl Features<'_> {
    pub(super) fn add_survey(&mut self) {
        let survey = &self.map.survey;
        for field in &survey.fields {
            let mut properties = json!({"fieldproof": "field", "name": field.name});
            if let Some(skipped) =
                self.map.skipped.iter().find(|skipped| skipped.field == field.name)
            {
                properties["skipped"] = skipped.reason[..].into();
            }
            self.add_polygon(&field.boundary, properties);
        }
        for lane in &survey.lanes {
            self.push("LineString", self.ring(&lane.centre), of_lane(lane));
        }
        for area in &survey.areas {
            let properties = match area.cover {
                Cover::Yard(surface) => json!({"fieldproof": "yard", "surface": surface}),
                Cover::Verge => json!({"fieldproof": "verge"}),
                Cover::Bare => json!({"fieldproof": "bare"}),
            };
            self.add_polygon(&area.shape, properties);
        }
        for obstacle in &survey.obstacles {
            self.add_polygon(&obstacle.shape, of_obstacle(obstacle));
        }
        for crossing in &survey.crossings {
            self.add_polygon(&crossing.shape, json!({"fieldproof": crossing.kind}));
        }
        for zone in &survey.slow_zones {
            let properties = json!({"fieldproof": "slow", "max_speed": zone.max_speed_mps});
            self.add_polygon(&zone.shape, properties);
        }
        for inside in survey.boundary.iter().flatten() {
            self.add_polygon(inside, json!({"fieldproof": "boundary"}));
        }
        for gap in &self.map.gaps {
            self.add_point("gap", gap.at, json!({"through": gap.through, "width": gap.width_m}));
        }
    }
}

fn of_lane(lane: &Lane) -> Value {
    let mut properties =
        json!({"fieldproof": "lane", "width": lane.width_m, "surface": lane.surface});
    let access = match lane.access {
        Access::Own => None,
        Access::Public => Some("public".into()),
        Access::No | Access::NoOnRoad => Some("no".into()),
    };
    let unusual = [
        ("measured", (!lane.is_measured).then(|| false.into())),
        ("access", access),
        ("public", (lane.access == Access::NoOnRoad).then(|| true.into())),
        ("oneway", lane.is_oneway.then(|| true.into())),
        ("max_speed", lane.max_speed_mps.map(Value::from)),
    ];
    for (key, value) in unusual.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        properties[key] = value;
    }
    properties
}

fn of_obstacle(obstacle: &Obstacle) -> Value {
    let mut properties = match obstacle.kind {
        ObstacleKind::LockedGate => json!({"fieldproof": "gate", "locked": true}),
        kind if kind >= ObstacleKind::Closed => json!({"fieldproof": "closed"}),
        kind => json!({"fieldproof": "obstacle", "kind": kind, "height": obstacle.height_m}),
    };
    if obstacle.yields_to_lanes {
        properties["gaps"] = true.into();
    }
    properties
}
