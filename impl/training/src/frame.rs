//! A picture of the ground round a vehicle, with north at the top.

use std::f64::consts::TAU;

use fieldproof_fleet::{Drive, observation::waypoints};
use fieldproof_map::Point;
use fieldproof_map::geometry::unit;
use fieldproof_map::ground::Class;

/// The count of pixels along each side of the picture.
pub const SIDE: usize = 512;
const PIXEL_M: f64 = 0.14;

type Colour = [u8; 3];
const PATH: Colour = [25, 90, 200];
const OTHER_PATH: Colour = [150, 170, 200];
const RETURN: Colour = [230, 25, 155];
const BODY: Colour = [245, 130, 0];
const NOSE: Colour = [30, 30, 30];

struct Canvas {
    centre: Point,
    pixels: Vec<Colour>,
}

/// Draws an episode's path, the waypoints, the returns of the scan and the vehicle. It gives the
/// red, green and blue of each pixel, row by row from the top.
pub fn draw(drive: &Drive) -> Vec<u8> {
    let (report, params) = (drive.vehicle().report(), drive.vehicle().params());
    let on_body = |at: Point| report.pose.at() + report.heading.rotate(at);
    let mut canvas = Canvas::of_ground(drive);
    let own = drive.job().segment.as_ref().map_or(0..usize::MAX, |it| it.first()..it.last());
    for (colour, is_own) in [(OTHER_PATH, false), (PATH, true)] {
        let pairs = drive.job().course.path.points.windows(2).enumerate();
        for (_, pair) in pairs.filter(|(index, _)| own.contains(index) == is_own) {
            canvas.line(pair[0].at, pair[1].at, 1, colour);
        }
    }
    waypoints(&drive.observation()).for_each(|(at, _)| canvas.dot(at, 3, PATH));
    let ranges_m = drive.senses().scan.ranges_m();
    for (beam, &range_m) in ranges_m.iter().enumerate() {
        let direction = unit(TAU * beam as f64 / ranges_m.len() as f64);
        canvas.dot(on_body(Point::X * params.scan.origin_m + direction * range_m), 2, RETURN);
    }
    let body = &params.body;
    let across = |x: f64| [-0.5, 0.5].map(|side| on_body(Point::new(x, side * body.width_m)));
    for slice in 0..=((body.front_m + body.rear_m) / (0.5 * PIXEL_M)) as usize {
        let behind_m = slice as f64 * 0.5 * PIXEL_M;
        let [right, left] = across(body.front_m - behind_m);
        canvas.line(right, left, 0, if behind_m < 0.6 { NOSE } else { BODY });
    }
    canvas.pixels.into_flattened()
}

impl Canvas {
    fn of_ground(drive: &Drive) -> Self {
        let centre = drive.vehicle().report().pose.at();
        let colour = |pixel: usize| {
            let place =
                Point::new((pixel % SIDE) as f64, (pixel / SIDE) as f64) - 0.5 * SIDE as f64;
            match drive.land().ground.at(centre + place * Point::new(PIXEL_M, -PIXEL_M)).class {
                Class::Lane => [226, 218, 200],
                Class::Verge => [205, 226, 180],
                Class::EdgeBand => [222, 205, 120],
                Class::Crop => [125, 175, 95],
                Class::Obstacle => [85, 85, 90],
                Class::Other => [190, 190, 190],
                Class::Unmapped => [245, 245, 245],
            }
        };
        Self { centre, pixels: (0..SIDE * SIDE).map(colour).collect() }
    }

    fn dot(&mut self, at: Point, radius: isize, colour: Colour) {
        let place = (at - self.centre) / Point::new(PIXEL_M, -PIXEL_M) + 0.5 * SIDE as f64;
        if !(place.is_finite() && place.abs().max_element() < 2.0 * SIDE as f64) {
            return;
        }
        let square = (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| (x, y)));
        for (x, y) in square.filter(|(x, y)| x * x + y * y <= radius * radius) {
            let [column, row] = [place.x.round() as isize + x, place.y.round() as isize + y];
            if [column, row].iter().all(|index| (0..SIDE as isize).contains(index)) {
                self.pixels[row as usize * SIDE + column as usize] = colour;
            }
        }
    }

    fn line(&mut self, from: Point, to: Point, radius: isize, colour: Colour) {
        let dots = (2.0 * from.distance(to) / PIXEL_M).ceil().max(1.0);
        (0..=dots as usize)
            .for_each(|dot| self.dot(from.lerp(to, dot as f64 / dots), radius, colour));
    }
}
