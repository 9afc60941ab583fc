//! Opens a GeoTIFF, and reads what its tags say of the pixels.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use glam::{DAffine2, DVec2};
use tiff::decoder::ifd::Value;
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffResult};

use super::geokeys::{GeoKeys, US_FOOT_M};
use crate::crs::Crs;

const GDAL_METADATA: Tag = Tag::Unknown(42112);

pub type Decoder = tiff::decoder::Decoder<BufReader<File>>;

pub struct GeoTiff {
    pub decoder: Decoder,
    pub crs: Crs,
    /// The count of columns and of rows.
    pub size: [u32; 2],
    /// From pixels, counted from the outer corner of the first, to positions in the system.
    pub to_system: DAffine2,
    pub no_data: Option<f64>,
    /// A height is a value times this, plus the offset.
    pub scale_m: f64,
    pub offset_m: f64,
}

pub fn fault(error: TiffError) -> String {
    let cause: String = error.to_string().chars().take(160).collect();
    format!("it cannot be read as a GeoTIFF ({cause})")
}

impl GeoTiff {
    pub fn open(path: &Path) -> Result<Self, String> {
        // Opening a pipe would wait for ever.
        if !path.metadata().map_err(|error| error.to_string())?.is_file() {
            return Err("it is not a file".into());
        }
        let file = File::open(path).map_err(|error| error.to_string())?;
        let mut decoder = Decoder::new(BufReader::new(file)).map_err(fault)?;
        if !matches!(decoder.colortype().map_err(fault)?, ColorType::Gray(16 | 32 | 64)) {
            return Err("it is a picture, or not one band of heights of 16 bits or more".into());
        }
        let keys = GeoKeys {
            directory: tag(&mut decoder, Tag::GeoKeyDirectoryTag, Value::into_u16_vec)?,
            doubles: tag(&mut decoder, Tag::GeoDoubleParamsTag, Value::into_f64_vec)?,
            text: tag(&mut decoder, Tag::GeoAsciiParamsTag, Value::into_string)?,
        };
        let (crs, size) = (keys.crs()?, decoder.dimensions().map_err(fault)?.into());
        let (mut to_system, stated) = placement(&mut decoder)?;
        if keys.is_pixel_a_point() {
            to_system *= DAffine2::from_translation(DVec2::splat(-0.5));
        }
        let metadata = tag(&mut decoder, GDAL_METADATA, Value::into_string)?;
        let [scale_m, offset_m] = scale_and_offset_m(&keys, &metadata, stated)?;
        let no_data = tag(&mut decoder, Tag::GdalNodata, Value::into_string)?.trim().parse().ok();
        Ok(Self { decoder, crs, size, to_system, no_data, scale_m, offset_m })
    }
}

/// The value of a tag, which is empty if the tag is missing.
pub fn tag<T: Default>(
    decoder: &mut Decoder,
    tag: Tag,
    convert: fn(Value) -> TiffResult<T>,
) -> Result<T, String> {
    let value = decoder.find_tag(tag).map_err(fault)?;
    Ok(value.map(convert).transpose().map_err(fault)?.unwrap_or_default())
}

/// Where the pixels lie, and the scale and offset that the same tags give to their values.
fn placement(decoder: &mut Decoder) -> Result<(DAffine2, [f64; 2]), String> {
    let mut numbers = |name| tag(decoder, name, Value::into_f64_vec);
    let (tie, scale) = (numbers(Tag::ModelTiepointTag)?, numbers(Tag::ModelPixelScaleTag)?);
    let matrix = numbers(Tag::ModelTransformationTag)?;
    match (&tie[..], &scale[..], &matrix[..]) {
        (&[column, row, value, x, y, z, ..], &[across, down, up], _) => {
            let terms = [across, 0.0, 0.0, -down, x - column * across, y + row * down];
            Ok((DAffine2::from_cols_array(&terms), [up, z - value * up]))
        }
        (.., &[a, b, _, x, c, d, _, y, _, _, up, z, ..]) => {
            Ok((DAffine2::from_cols_array(&[a, c, b, d, x, y]), [up, z]))
        }
        _ => Err("it has neither a tie point with a scale nor a transformation".into()),
    }
}

fn scale_and_offset_m(keys: &GeoKeys, text: &str, stated: [f64; 2]) -> Result<[f64; 2], String> {
    let item = |role: &str| {
        let (_, rest) = text.split_once(&format!("role=\"{role}\""))?;
        Some(rest.split_once('>')?.1.split_once('<')?.0.trim())
    };
    let number =
        |role, default| item(role).map_or(default, |text| text.parse().unwrap_or(f64::NAN));
    // Without a vertical system, writers leave any number in those tags.
    let [scale, offset] =
        if keys.has_vertical_system() && stated[0] != 0.0 { stated } else { [1.0, 0.0] };
    let unit_m = match item("unittype").unwrap_or_default().to_lowercase().as_str() {
        "" => keys.height_unit_m()?.unwrap_or(1.0),
        "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "dm" => 0.1,
        "cm" => 0.01,
        "mm" => 0.001,
        "ft" | "foot" | "feet" => 0.3048,
        "us survey foot" | "us survey feet" | "ftus" | "us-ft" | "foot_us" => US_FOOT_M,
        other => {
            return Err(format!("its values are in \"{other:.40}\", which is no known length"));
        }
    };
    let terms = [number("scale", scale), number("offset", offset)].map(|term| term * unit_m);
    if terms[0].is_normal() && terms[1].is_finite() {
        return Ok(terms);
    }
    Err("its scale or offset is not a usable number".into())
}
