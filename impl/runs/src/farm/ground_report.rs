//! What a route does to the ground that it passes, as plans and runs report it.

use fieldproof_files::words::count;
use fieldproof_map::Map;
use fieldproof_route::{Passage, Path};
use serde::Serialize;

/// A text names so many crossings. JSON has each.
const NAMED_CROSSINGS: usize = 20;

/// A place on the Earth, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[expect(missing_docs)]
pub struct Place {
    pub lon: f64,
    pub lat: f64,
}

impl Place {
    /// The place of a point of a map, to about a millimetre.
    pub fn of(map: &Map, at: fieldproof_map::Point) -> Self {
        let [lon, lat] = map.survey.frame.to_wgs84(at).map(|it| (it * 1e8).round() / 1e8);
        // GPX has no longitude of +180.
        Self { lon: if lon >= 180.0 { -180.0 } else { lon }, lat }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.6},{:.6}", self.lon, self.lat)
    }
}

/// The public roads and the assumed ground of a route.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GroundReport {
    /// The metres on public roads.
    pub road_m: f64,
    /// Each place where the route crosses a public road, in the order of driving.
    pub road_crossings: Vec<Place>,
    /// The metres with a wheel on ground that the map does not show.
    pub assumed_ground_m: f64,
}

impl GroundReport {
    /// Measures a path on its map.
    pub fn new(map: &Map, path: &Path) -> Self {
        let Passage { road_m, road_crossings, assumed_m, .. } = Passage::of(map, path);
        let road_crossings = road_crossings.into_iter().map(|at| Place::of(map, at)).collect();
        Self { road_m, road_crossings, assumed_ground_m: assumed_m }
    }

    /// The route's metres on public roads and its crossings, as a clause, if it touches one.
    pub fn on_roads(&self) -> Option<String> {
        let (all, mut crossings) = (self.road_crossings.len(), String::new());
        if all > 0 {
            let places = self.road_crossings.iter().take(NAMED_CROSSINGS).map(Place::to_string);
            let (times, places) = (count(all, "time"), Vec::from_iter(places).join(" "));
            let more = if all > NAMED_CROSSINGS { " and more" } else { "" };
            crossings = format!(", which it crosses {times}, at {places}{more}");
        }
        (self.road_m > 0.0).then(|| format!("{:.0} m on public roads{crossings}", self.road_m))
    }
}
