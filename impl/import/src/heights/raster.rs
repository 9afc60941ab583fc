//! Decodes the chunks of a GeoTIFF that hold a window, and averages its pixels in blocks.

use fieldproof_map::terrain::Heights;
use glam::{DVec2, UVec2};
use tiff::decoder::ifd::Value;
use tiff::decoder::{ChunkType, DecodingResult};
use tiff::tags::Tag;

use super::geotiff::{GeoTiff, fault, tag};

/// Pixels in the chunks that are decoded.
const MAX_PIXELS: u64 = 1_000_000_000;
/// Blocks in a window, which take 16 bytes each.
const MAX_BLOCKS: u64 = 40_000_000;
/// Any other height marks a void, as -9999 does in files that do not say so.
const ON_EARTH_M: std::ops::Range<f64> = -500.0..9000.0;

/// A rectangle of blocks of pixels: its first pixel, the size of a block, and the count of blocks.
pub struct Window {
    first: UVec2,
    block: UVec2,
    blocks: UVec2,
}

pub struct Raster {
    window: Window,
    pub heights: Heights,
    /// Whether each value is a whole number.
    pub is_rounded: bool,
}

impl Window {
    /// The window of a file of some size between two corners, with a block to spare.
    pub fn new([low, high]: [DVec2; 2], block: UVec2, size: UVec2) -> Result<Self, String> {
        let spare = block.as_dvec2();
        let (first, end) = ((low - spare).as_uvec2(), (high + spare).ceil().as_uvec2().min(size));
        let blocks = end.saturating_sub(first) / block;
        if blocks.min_element() < 2 {
            return Err("it has too few pixels on the farm to give a slope".into());
        }
        check("blocks of pixels", area(blocks), MAX_BLOCKS)?;
        Ok(Self { first, block, blocks })
    }

    fn end(&self) -> UVec2 {
        self.first + self.blocks * self.block
    }
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

fn check(what: &str, count: u64, limit: u64) -> Result<(), String> {
    if count <= limit {
        return Ok(());
    }
    let advice = "save it coarser or tiled";
    Err(format!("the farm needs {count} {what}, and the limit is {limit}; {advice}"))
}

impl Raster {
    pub fn read(file: &mut GeoTiff, window: Window) -> Result<Self, String> {
        let mut sums = vec![(0.0, 0_u32); window.blocks.element_product() as usize];
        let mut is_rounded = true;
        // The tag is a decimal, which a file of single floats holds only roughly.
        let no_data = file.no_data.map(|value| value as f32);
        for (index, corner) in chunks(file, &window)? {
            let size = UVec2::from(file.decoder.chunk_data_dimensions(index));
            let value = values(file.decoder.read_chunk(index).map_err(fault)?)?;
            let (from, to) = (corner.max(window.first), (corner + size).min(window.end()));
            for at in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| UVec2::new(x, y))) {
                let (inside, block) = (at - corner, (at - window.first) / window.block);
                let value = value(inside.y as usize * size.x as usize + inside.x as usize);
                let height_m = value * file.scale_m + file.offset_m;
                if Some(value as f32) != no_data && ON_EARTH_M.contains(&height_m) {
                    let (sum_m, count) = &mut sums[(block.y * window.blocks.x + block.x) as usize];
                    (*sum_m, *count) = (*sum_m + height_m, *count + 1);
                    is_rounded &= value == value as i64 as f64;
                }
            }
        }
        // The mean of one side of a block would be a false step on a slope.
        let fewest = (9 * window.block.element_product()).div_ceil(10);
        let mean = |(sum_m, count): (f64, u32)| {
            if count < fewest { f32::NAN } else { (sum_m / f64::from(count)) as f32 }
        };
        let values = sums.into_iter().map(mean).collect();
        let heights = Heights { columns: window.blocks.x as usize, values };
        Ok(Self { window, heights, is_rounded })
    }

    /// The height at a pixel. It is NaN in a void, and more than half a block outside the window.
    pub fn height_m(&self, pixel: DVec2) -> f32 {
        let Window { first, block, blocks } = self.window;
        let at = (pixel - first.as_dvec2()) / block.as_dvec2() - 0.5;
        let is_inside = at.cmpge(DVec2::NEG_ONE).all() && at.cmple(blocks.as_dvec2()).all();
        if is_inside { self.heights.bilinear(at) as f32 } else { f32::NAN }
    }
}

/// The index and the first pixel of each strip or tile in a window. A sparse file omits some.
fn chunks(file: &mut GeoTiff, window: &Window) -> Result<Vec<(u32, UVec2)>, String> {
    let size = UVec2::from(file.decoder.chunk_dimensions()).max(UVec2::ONE);
    let (first, last) = (window.first / size, (window.end() - 1) / size);
    let stored = match file.decoder.get_chunk_type() {
        ChunkType::Strip => size.min(file.size.into()),
        ChunkType::Tile => size,
    };
    check("pixels", area(last - first + 1).saturating_mul(area(stored)), MAX_PIXELS)?;
    let mut bytes = tag(&mut file.decoder, Tag::TileByteCounts, Value::into_u64_vec)?;
    bytes.extend(tag(&mut file.decoder, Tag::StripByteCounts, Value::into_u64_vec)?);
    let across = file.size[0].div_ceil(size.x);
    let chunk = |(index, _): (u32, _)| (index, UVec2::new(index % across, index / across));
    let present = (0..).zip(bytes).filter(|(_, bytes)| *bytes > 0).map(chunk);
    let wanted = present.filter(|(_, at)| at.cmpge(first).all() && at.cmple(last).all());
    Ok(wanted.map(|(index, at)| (index, at * size)).collect())
}

/// The values of a chunk by their index.
fn values(chunk: DecodingResult) -> Result<Box<dyn Fn(usize) -> f64>, String> {
    fn by_index<T: Copy + Into<f64> + 'static>(values: Vec<T>) -> Box<dyn Fn(usize) -> f64> {
        Box::new(move |index| values.get(index).map_or(f64::NAN, |value| (*value).into()))
    }
    Ok(match chunk {
        DecodingResult::U16(values) => by_index(values),
        DecodingResult::I16(values) => by_index(values),
        DecodingResult::U32(values) => by_index(values),
        DecodingResult::I32(values) => by_index(values),
        DecodingResult::F16(values) => by_index(values),
        DecodingResult::F32(values) => by_index(values),
        DecodingResult::F64(values) => by_index(values),
        _ => return Err("its values are neither floats nor integers of 16 or 32 bits".into()),
    })
}
