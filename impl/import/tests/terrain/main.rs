//! Heights from GeoTIFFs, and the surface over them.

mod gdal;
mod refusals;
mod surface;

use std::io::Cursor;

use fieldproof_import as import;
use fieldproof_map::frame::Frame;
use fieldproof_map::terrain::Terrain;
use fieldproof_map::{Point, Survey};
use serde_json::json;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::tags::Tag;

/// The field Top, a square of 100 m to the north-east of the origin of the map.
fn farm_at(lon: f64, lat: f64) -> Survey {
    let corners = [[0.0, 0.0], [100.0, 0.0], [100.0, 100.0], [0.0, 100.0]];
    let ring = corners.map(|at| Frame::at(lon, lat).to_wgs84(at.into()));
    let geometry = json!({"type": "Polygon", "coordinates": [ring]});
    let feature = json!({"type": "Feature", "properties": {"name": "Top"}, "geometry": geometry});
    let survey = import::read_bytes("farm", feature.to_string().as_bytes()).unwrap();
    assert!(survey.frame.to_map(lon, lat).length() < 1e-6);
    survey
}

/// Places across a square, at a step that no grid shares.
fn places(from_m: f64, to_m: f64) -> impl Iterator<Item = Point> {
    let place = |index: i32| Point::new((index % 151).into(), (index / 151).into()) / 150.0;
    (0..151 * 151).map(move |index| from_m + place(index) * (to_m - from_m))
}

/// A file in degrees whose rows are turned from east, placed by a transformation.
struct Dem {
    pixel_m: f64,
    side: u32,
    turn: f64,
    metadata: &'static str,
}

const DEM: Dem = Dem { pixel_m: 1.0, side: 400, turn: 0.0, metadata: "<GDALMetadata/>" };

impl Dem {
    fn bytes(&self, mut height: impl FnMut(Point) -> f64) -> Vec<u8> {
        let frame = Frame::at(11.0, 50.0);
        let degrees = |at| Point::from(frame.to_wgs84(at));
        let (along, middle) = (Point::from_angle(self.turn) * self.pixel_m, Point::splat(50.0));
        let [across, down] =
            [along, -along.perp()].map(|to| degrees(middle + to) - degrees(middle));
        let corner = degrees(middle) - (across + down) * f64::from(self.side) / 2.0;
        let value = |index: u32| {
            let [column, row] = [index % self.side, index / self.side].map(|n| f64::from(n) + 0.5);
            let at = corner + across * column + down * row;
            height(frame.to_map(at.x, at.y)) as f32
        };
        let values: Vec<_> = (0..self.side * self.side).map(value).collect();
        let mut matrix = [0.0; 16];
        matrix[..8]
            .copy_from_slice(&[across.x, down.x, 0.0, corner.x, across.y, down.y, 0.0, corner.y]);
        let keys: [u16; 12] = [1, 1, 0, 2, 1024, 0, 1, 2, 2048, 0, 1, 4326];
        let mut bytes = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut bytes).unwrap();
        let mut image = encoder.new_image::<Gray32Float>(self.side, self.side).unwrap();
        image.rows_per_strip(8).unwrap();
        image.encoder().write_tag(Tag::ModelTransformationTag, &matrix[..]).unwrap();
        image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
        image.encoder().write_tag(Tag::GdalNodata, "-1").unwrap();
        image.encoder().write_tag(Tag::Unknown(42112), self.metadata).unwrap();
        image.write_data(&values).unwrap();
        bytes.into_inner()
    }

    fn terrain(&self, height: impl FnMut(Point) -> f64) -> Terrain {
        read(&self.bytes(height), &farm_at(11.0, 50.0)).unwrap()
    }
}

fn read(bytes: &[u8], survey: &Survey) -> Result<Terrain, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    import::read_terrain(&file, survey).map_err(|error| error.cause)
}

/// The most by which the gradient on the field differs from that of some ground.
fn slope_error(terrain: &Terrain, height: impl Fn(Point) -> f64) -> f64 {
    let rise = |at, step| height(at + step * 0.5) - height(at - step * 0.5);
    let gradient = |at| Point::new(rise(at, Point::X), rise(at, Point::Y));
    places(0.0, 100.0).map(|at| terrain.gradient(at).distance(gradient(at))).fold(0.0, f64::max)
}

fn plane(at: Point) -> f64 {
    300.0 + 0.06 * at.x - 0.03 * at.y
}
