//! Where the places of the map lie among the pixels of a file.

use fieldproof_geometry::frame::Frame;
use fieldproof_geometry::{Point, coord, point};
use glam::{DAffine2, DVec2};

use super::geotiff::GeoTiff;
use crate::crs::Conversion;

/// So many cells lie between places that are converted exactly, and the rest are interpolated.
const STRIDE: usize = 16;

pub struct Placement<'a> {
    frame: &'a Frame,
    conversion: Conversion<'a>,
    to_pixels: DAffine2,
    /// For a file in degrees or grads: a whole turn, and the longitude of its middle.
    wrap: Option<[f64; 2]>,
}

impl<'a> Placement<'a> {
    pub fn new(file: &'a GeoTiff, frame: &'a Frame, middle: Point) -> Result<Self, String> {
        let conversion = file.crs.conversion_at(frame.to_wgs84(middle).into())?;
        if !(file.to_system.is_finite() && file.to_system.matrix2.determinant().is_normal()) {
            return Err("its pixels have no size".into());
        }
        let centre = file.to_system.transform_point2(DVec2::from(file.size.map(f64::from)) / 2.0);
        let wrap = file.crs.unit_deg().map(|unit| [360.0 / unit, centre.x]);
        Ok(Self { frame, conversion, to_pixels: file.to_system.inverse(), wrap })
    }

    /// Where a place of the map lies among the pixels, or NaN outside the coordinate system.
    pub fn pixel(&self, at: Point) -> DVec2 {
        let position = self.conversion.position(coord(self.frame.to_wgs84(at).into()));
        let mut position = position.map_or(DVec2::NAN, point);
        if let Some([turn, middle]) = self.wrap {
            position.x -= ((position.x - middle) / turn).round() * turn;
        }
        self.to_pixels.transform_point2(position)
    }

    /// The length on the ground of a pixel along its row and its column.
    pub fn pixel_m(&self, at: Point) -> DVec2 {
        let [east, north] = Point::AXES.map(|step| self.pixel(at + step) - self.pixel(at));
        let area = east.perp_dot(north).abs();
        DVec2::new(libm::hypot(east.y, north.y), libm::hypot(east.x, north.x)) / area
    }

    /// The pixels of the cells of a grid.
    pub fn lattice(&self, origin: Point, cell_m: f64, size: [usize; 2]) -> Lattice {
        let [columns, rows] = size.map(|count| count / STRIDE + 2);
        let place = |index: usize| Point::new((index % columns) as f64, (index / columns) as f64);
        let pixel = |index| self.pixel(origin + place(index) * STRIDE as f64 * cell_m);
        Lattice { columns, pixels: (0..columns * rows).map(pixel).collect() }
    }
}

pub struct Lattice {
    columns: usize,
    pub pixels: Vec<DVec2>,
}

impl Lattice {
    pub fn pixel(&self, column: usize, row: usize) -> DVec2 {
        let share = |index: usize| (index % STRIDE) as f64 / STRIDE as f64;
        let along = |first: usize| self.pixels[first].lerp(self.pixels[first + 1], share(column));
        let first = row / STRIDE * self.columns + column / STRIDE;
        along(first).lerp(along(first + self.columns), share(row))
    }
}
