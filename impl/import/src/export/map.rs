//! Writes a map: what was surveyed, in the roles that the import reads, and then its products.

use fieldproof_map::Map;
use fieldproof_map::survey::{Access, Cover, Lane, Obstacle, ObstacleKind};
use fieldproof_map::transit::EdgeKind;
use serde_json::{Value, json};

use super::{Features, derived};

impl<'a> Features<'a> {
    /// A collection of all that a map holds.
    pub fn of_map(map: &'a Map) -> Self {
        let mut features = Self::new(map);
        features.add_survey();
        features.add_products();
        features
    }

    fn add_survey(&mut self) {
        let survey = &self.map.survey;
        for field in &survey.fields {
            let mut properties = json!({"fieldproof": "field", "name": field.name});
            if let Some(skipped) = self.map.skipped.iter().find(|it| it.field == field.name) {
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

    fn add_products(&mut self) {
        for field in &self.map.fields {
            let (scouting, of_field) = (&field.scouting, json!({"field": field.name}));
            self.add_line("outline", scouting.outline.iter().copied(), of_field.clone());
            self.add_line("loop", scouting.ring.iter().map(|station| station.at), of_field.clone());
            let checkpoints = self.positions(scouting.checkpoints.iter().copied());
            self.push("MultiPoint", checkpoints.into(), derived("checkpoints", of_field));
            for (number, at) in (1..).zip(field.entry_places()) {
                self.add_point("entry", at, json!({"field": field.name, "entry": number}));
            }
        }
        for edge in &self.map.graph.edges {
            let kind = match edge.kind {
                EdgeKind::Loop(_) => continue,
                EdgeKind::Lane => "lane",
                EdgeKind::Connector => "connector",
                EdgeKind::Home => "home",
                EdgeKind::Turn => "turn",
                EdgeKind::UTurn => "u_turn",
            };
            let properties = json!({"edge": kind, "from": edge.from, "to": edge.to});
            self.add_line("edge", edge.line.iter().map(|station| station.at), properties);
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
        kind if kind.is_keep_out() => json!({"fieldproof": "closed"}),
        kind => json!({"fieldproof": "obstacle", "kind": kind, "height": obstacle.height_m}),
    };
    if obstacle.yields_to_lanes {
        properties["gaps"] = true.into();
    }
    properties
}
