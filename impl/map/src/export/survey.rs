//! Writes what was surveyed, in the roles and properties that the import reads.

use serde_json::json;

use super::Features;
use crate::survey::Cover;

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
            let properties =
                json!({"fieldproof": "lane", "width": lane.width_m, "surface": lane.surface});
            self.push("LineString", self.ring(&lane.centre), properties);
        }
        for area in &survey.areas {
            let properties = match area.cover {
                Cover::Yard(surface) => json!({"fieldproof": "yard", "surface": surface}),
                Cover::Verge => json!({"fieldproof": "verge"}),
                Cover::Closed => json!({"fieldproof": "closed"}),
            };
            self.add_polygon(&area.shape, properties);
        }
        for obstacle in &survey.obstacles {
            let properties = json!({"fieldproof": "obstacle", "kind": obstacle.kind, "height": obstacle.height_m});
            self.add_polygon(&obstacle.shape, properties);
        }
    }
}
