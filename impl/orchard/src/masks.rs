//! The block as two masks for Nav2's costmap filters, each an image and the YAML that places it.
//!
//! The filters ignore the yaw of a mask's origin, so the images lie along the axes of the map.

use fieldproof_map::Point;
use fieldproof_map::geometry::extremes;
use fieldproof_onboard::orchard::{Block, corners};

use crate::error::Error;

/// The side of a pixel.
pub const RESOLUTION_M: f64 = 0.25;
/// The keep-out round the geofence. Beyond the edge of a mask, Nav2 keeps nothing out.
const BORDER_M: f64 = 25.0;
const FREE_THRESHOLD: f64 = 0.196;
const OCCUPIED_THRESHOLD: f64 = 0.65;
const WHITE: u8 = u8::MAX;
/// A pixel that only touches an edge, but for rounding, is not over it.
const TOUCH_M: f64 = 1e-6;

/// The name and the bytes of a file.
pub type File = (String, Vec<u8>);

/// The files of a keep-out mask, and of a speed mask in percent.
pub fn files(block: &Block) -> Result<Vec<File>, Error> {
    block.check()?;
    let along = block.along();
    // A pixel counts if any part of it does.
    let half_m = 0.5 * RESOLUTION_M * along.abs().element_sum() - TOUCH_M;
    let [low, high] = block.fence();
    let is_kept_out = |at: Point| {
        (at - low).min(high - at).min_element() < half_m || block.is_on_tree_line(at, half_m)
    };
    let is_slow = |at: Point| {
        block.is_slow(at.x, half_m) && (low.y - half_m..=high.y + half_m).contains(&at.y)
    };
    let slow = pixel_for(block.slow_percent);
    let keep_out =
        mask(block, "keepout_mask", "trinary", |at| if is_kept_out(at) { 0 } else { WHITE });
    let speed = mask(block, "speed_mask", "scale", |at| if is_slow(at) { slow } else { WHITE });
    Ok(keep_out.into_iter().chain(speed).collect())
}

/// The width that the keep-out mask leaves of each aisle, however its pixels fall.
pub fn least_free_width_m(block: &Block) -> f64 {
    let pixel_m = RESOLUTION_M * block.along().abs().element_sum();
    (block.pitch_m - block.tree_line_width_m - 2.0 * pixel_m).max(0.0)
}

/// The pixel that the map server reads as a percentage, which it scales between its thresholds.
fn pixel_for(percent: u8) -> u8 {
    let darkness =
        FREE_THRESHOLD + f64::from(percent) / 100.0 * (OCCUPIED_THRESHOLD - FREE_THRESHOLD);
    (f64::from(WHITE) * (1.0 - darkness)).round() as u8
}

/// `shade` is given the centre of each pixel in the row frame.
fn mask(block: &Block, name: &str, mode: &str, shade: impl Fn(Point) -> u8) -> [File; 2] {
    let (least, most) = extremes(corners(block.fence()).into_iter().map(|at| block.to_map(at)));
    let (least, most) = (least - BORDER_M, most + BORDER_M);
    let origin = ((least + TOUCH_M) / RESOLUTION_M).floor() * RESOLUTION_M;
    let [width, height] =
        ((most - TOUCH_M - origin) / RESOLUTION_M).ceil().to_array().map(|n| n as u32);
    let first = block.to_rows(origin + 0.5 * RESOLUTION_M);
    let east = block.along() * Point::new(RESOLUTION_M, -RESOLUTION_M);
    let mut image = format!("P5\n{width} {height}\n{WHITE}\n").into_bytes();
    // The first row of an image is the top of the map.
    for row in (0..height).rev() {
        let start = first + east.perp() * f64::from(row);
        image.extend((0..width).map(|column| shade(start + east * f64::from(column))));
    }
    let yaml = format!(
        "image: {name}.pgm\nmode: {mode}\nresolution: {RESOLUTION_M}\norigin: [{:?}, {:?}, 0.0]\n\
         negate: 0\noccupied_thresh: {OCCUPIED_THRESHOLD}\nfree_thresh: {FREE_THRESHOLD}\n",
        origin.x, origin.y
    );
    [(format!("{name}.pgm"), image), (format!("{name}.yaml"), yaml.into_bytes())]
}
