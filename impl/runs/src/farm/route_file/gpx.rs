//! A path in GPX 1.1: a track with a segment for each stretch, and a waypoint where each leg starts.

use fieldproof_map::Map;
use fieldproof_route::Path;
use maud::html;

use super::place::{direction, goal, one_line};
use super::stretches::stretches;
use crate::farm::ground_report::Place;

pub fn text(map: &Map, path: &Path) -> String {
    let place = |index: usize| {
        let Place { lon, lat } = Place::of(map, path.points[index].at);
        [lon, lat].map(|it| format!("{it:.8}"))
    };
    let document = html! {
        gpx version="1.1" creator="fieldproof" xmlns="http://www.topografix.com/GPX/1/1" {
            "\n"
            @for leg in &path.legs {
                @let [lon, lat] = place(*leg.points.start());
                wpt lat=(lat) lon=(lon) { name { (goal(map, leg.goal)) } } "\n"
            }
            trk {
                name { (one_line(&map.survey.title)) } "\n"
                @for stretch in stretches(path) {
                    trkseg {
                        "\n"
                        @for [lon, lat] in stretch.points.map(place) {
                            trkpt lat=(lat) lon=(lon) { type { (direction(stretch.backwards)) } } "\n"
                        }
                    }
                }
            }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", document.into_string())
}
