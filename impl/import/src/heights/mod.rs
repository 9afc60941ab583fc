//! From a GeoTIFF to a grid of heights over a farm. `docs/reference/coordinates.md` has the rules.

mod geokeys;
mod geotiff;
mod placement;
mod raster;
mod smooth;

use std::path::Path;

use fieldproof_geometry::{Point, coord, point};
use fieldproof_map::survey::{Field, Survey};
use fieldproof_map::terrain::{Grid, Heights, Terrain};
use geo::{BoundingRect, Contains};
use glam::{DVec2, UVec2};

use self::geotiff::GeoTiff;
use self::placement::Placement;
use self::raster::{Raster, Window};
use crate::Error;

/// The ground that is read round the fields, the lanes and home.
const MARGIN_M: f64 = 100.0;
/// Cells have the size of the pixels within these bounds. The finest still show a ditch or a step.
const FINEST_CELL_M: f64 = 1.0;
const CELL_M: f64 = 2.0;
/// A farm that would have more cells than this gets the coarser ones.
const MAX_FINE_CELLS: f64 = 4e6;
/// Cells grow so that a wide farm has no more.
const MAX_CELLS: f64 = 16e6;
/// On cells that must grow past this, banks would be lost.
const WIDEST_CELL_M: f64 = 8.0;
const PIXELS_M: std::ops::RangeInclusive<f64> = 0.005..=100.0;
/// A void is filled where it is no wider than this, or than two pixels.
const VOID_M: f64 = 20.0;
/// The share of a field that may be left without heights.
const MAX_UNKNOWN: f64 = 0.1;

/// Reads the heights of a farm from a GeoTIFF.
pub fn read_terrain(path: impl AsRef<Path>, survey: &Survey) -> Result<Terrain, Error> {
    let path = path.as_ref();
    let grid =
        resample(path, survey).map_err(|cause| Error::new(&path.to_string_lossy(), cause))?;
    Ok(Terrain::Grid(grid.into()))
}

fn resample(path: &Path, survey: &Survey) -> Result<Grid, String> {
    let mut file = GeoTiff::open(path)?;
    let [low, high] = extent(survey).ok_or("the map has no ground")?;
    let placement = Placement::new(&file, &survey.frame, low.midpoint(high))?;
    survey.fields.iter().try_for_each(|field| check_covered(field, &placement, file.size))?;
    let pixel_m = placement.pixel_m(low.midpoint(high));
    let cell_m = cell_m(pixel_m, high - low)?;
    let size = ((high - low) / cell_m).to_array().map(|cells| cells.ceil() as usize + 1);
    let lattice = placement.lattice(low, cell_m, size);
    let block = (cell_m / pixel_m).round().as_uvec2().max(UVec2::ONE);
    let pixels =
        bounds(lattice.pixels.iter().copied()).ok_or("the farm lies outside its system")?;
    let window = Window::new(pixels, block, file.size.into())?;
    let raster = Raster::read(&mut file, window)?;

    let cells = (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| (column, row)));
    let values = cells.map(|(column, row)| raster.height_m(lattice.pixel(column, row))).collect();
    let mut heights = Heights { columns: size[0], values };
    let spacing_m = (pixel_m * block.as_dvec2()).max_element();
    // Interpolation has widened each void by one spacing.
    let widest_m = VOID_M.max(2.0 * spacing_m) + spacing_m;
    smooth::bridge_voids(&mut heights, (widest_m / cell_m).ceil() as usize);
    survey.fields.iter().try_for_each(|field| check_known(field, &heights, low, cell_m))?;
    let step_m = if raster.is_rounded { file.scale_m.abs() } else { 0.0 };
    smooth::apply(&mut heights, cell_m, spacing_m, smooth::noise_m(&raster.heights), step_m);
    Ok(Grid::new(low, cell_m, heights.columns, heights.values))
}

fn bounds(points: impl Iterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    let boxes = points.filter(|at| at.is_finite()).map(|at| [at, at]);
    boxes.reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
}

fn extent(survey: &Survey) -> Option<[Point; 2]> {
    let fields = survey.fields.iter().map(|field| field.boundary.exterior());
    let lines = fields.chain(survey.lanes.iter().map(|lane| &lane.centre));
    let [low, high] = bounds(lines.flatten().copied().map(point).chain(survey.home.map(|h| h.at)))?;
    Some([(low - MARGIN_M).floor(), high + MARGIN_M])
}

fn cell_m(pixel_m: DVec2, extent_m: DVec2) -> Result<f64, String> {
    if !pixel_m.to_array().iter().all(|side_m| PIXELS_M.contains(side_m)) {
        let sides = format!("{:.3} by {:.3} m", pixel_m.x, pixel_m.y);
        return Err(format!("its pixels are {sides}, and the limits are 5 mm and 100 m"));
    }
    let (side_m, area_m2) = (pixel_m.min_element(), extent_m.element_product());
    let fine_m = side_m.max((area_m2 / MAX_FINE_CELLS).sqrt()).clamp(FINEST_CELL_M, CELL_M);
    let for_pixels_m = fine_m.max(side_m / 4.0);
    let (for_area_m, widest_m) = ((area_m2 / MAX_CELLS).sqrt(), WIDEST_CELL_M.max(for_pixels_m));
    if for_area_m > widest_m {
        let (km2, limit) = (area_m2 / 1e6, MAX_CELLS * widest_m * widest_m / 1e6);
        return Err(format!(
            "the box round the farm has {km2:.0} km², and the limit is {limit:.0}"
        ));
    }
    Ok(for_pixels_m.max(for_area_m))
}

/// Refuses a field outside the file. One that was cut to a field may miss it by half a pixel.
fn check_covered(field: &Field, placement: &Placement, size: [u32; 2]) -> Result<(), String> {
    let half = DVec2::from(size.map(f64::from)) / 2.0;
    let is_inside = |at| (placement.pixel(point(at)) - half).abs().cmple(half + 0.5).all();
    if field.boundary.exterior().coords().copied().all(is_inside) {
        return Ok(());
    }
    Err(format!("it does not cover the field {}", field.name))
}

fn check_known(field: &Field, heights: &Heights, origin: Point, cell_m: f64) -> Result<(), String> {
    const ACROSS: u16 = 40;
    let Some(area) = field.boundary.bounding_rect() else { return Ok(()) };
    let sample = |index: u16| {
        let share = (Point::new((index % ACROSS).into(), (index / ACROSS).into()) + 0.5)
            / f64::from(ACROSS);
        point(area.min()) + point(area.max() - area.min()) * share
    };
    let samples = || (0..ACROSS * ACROSS).map(sample);
    let is_unknown = |at: &Point| heights.bilinear((*at - origin) / cell_m).is_nan();
    let is_inside = |at: &Point| field.boundary.contains(&coord(*at));
    let unknown = samples().filter(is_unknown).filter(is_inside).count();
    let inside = if unknown == 0 { 1 } else { samples().filter(is_inside).count() };
    let share = unknown as f64 / inside as f64;
    if share <= MAX_UNKNOWN {
        return Ok(());
    }
    Err(format!("it has no heights for {:.0} % of the field {}", 100.0 * share, field.name))
}
