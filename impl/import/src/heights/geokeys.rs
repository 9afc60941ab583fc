//! The coordinate system and the unit of height that the keys of a GeoTIFF state.

use crate::crs::{Crs, vertical_unit_m};

const USER_DEFINED: u16 = 32767;
pub const US_FOOT_M: f64 = 1200.0 / 3937.0;

/// The keys of parameters, with their names in WKT.
const PARAMETERS: &[(&[u16], &str)] = &[
    (&[3078], "standard_parallel_1"),
    (&[3079], "standard_parallel_2"),
    (&[3080, 3084, 3088, 3095], "central_meridian"),
    (&[3081, 3085, 3089], "latitude_of_origin"),
    (&[3082, 3086, 3090], "false_easting"),
    (&[3083, 3087, 3091], "false_northing"),
    (&[3092, 3093], "scale_factor"),
    (&[3094], "azimuth"),
    (&[3096], "rectified_grid_angle"),
];

/// The three tags that hold the keys.
pub struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub text: String,
}

impl GeoKeys {
    /// The tag that holds the values of a key, their count, and the first's index or the value.
    fn entry(&self, key: u16) -> Option<[u16; 3]> {
        let mut entries = self.directory.as_chunks::<4>().0.iter().skip(1);
        entries.find(|entry| entry[0] == key).map(|&[_, tag, count, value]| [tag, count, value])
    }

    fn short(&self, key: u16) -> Option<u16> {
        self.entry(key).filter(|[tag, ..]| *tag == 0).map(|[.., value]| value)
    }

    fn code(&self, key: u16) -> Option<u16> {
        self.short(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    fn numbers(&self, key: u16) -> Option<&[f64]> {
        let [.., count, first] =
            self.entry(key).filter(|[tag, ..]| *tag == 34736)?.map(usize::from);
        self.doubles.get(first..first + count)
    }

    fn number(&self, key: u16) -> Option<f64> {
        self.numbers(key)?.first().copied()
    }

    fn citation(&self, key: u16) -> Option<&str> {
        let [.., count, first] =
            self.entry(key).filter(|[tag, ..]| *tag == 34737)?.map(usize::from);
        Some(self.text.get(first..self.text.len().min(first + count))?.trim_end_matches('|'))
    }

    /// Whether whole positions are the middles of pixels, and not their corners.
    pub fn is_pixel_a_point(&self) -> bool {
        self.short(1025) == Some(2)
    }

    pub fn has_vertical_system(&self) -> bool {
        self.short(4096).is_some()
    }

    /// The metres in a unit of height, if the keys say.
    pub fn height_unit_m(&self) -> Result<Option<f64>, String> {
        let stated = self.code(4099).map(length_m).transpose()?;
        Ok(stated.or_else(|| vertical_unit_m(self.code(4096)?)))
    }

    pub fn crs(&self) -> Result<Crs, String> {
        let citations = || [3073, 1026, 2049].into_iter().filter_map(|key| self.citation(key));
        let esri = citations().find_map(|text| text.strip_prefix("ESRI PE String = "));
        let name = citations().next().unwrap_or("user-defined").replace(['"', '[', '('], " ");
        let unit_m = self.number(3077).map(Ok).or(self.code(3076).map(length_m));
        match (self.short(1024), self.code(3072), self.code(2048), esri) {
            (Some(2), _, Some(code), _) => Crs::named(&format!("EPSG:{code}")),
            (_, Some(code), ..) => {
                let crs = Crs::named(&format!("EPSG:{code}"))?;
                // Some files have a system in metres and positions in feet. A rare unit is its own.
                if let Some(Ok(unit_m)) = unit_m { crs.with_unit(unit_m) } else { Ok(crs) }
            }
            (.., Some(wkt)) => Crs::from_wkt(wkt),
            (Some(2), ..) => Crs::from_wkt(&self.geographic(&name)?),
            (Some(1), ..) => Crs::from_wkt(&self.projected(&name, unit_m.unwrap_or(Ok(1.0))?)?),
            _ if self.directory.is_empty() => Err("it states no coordinate system".into()),
            _ => Err(format!("its coordinate system \"{name}\" is not known")),
        }
    }

    /// User-defined keys as WKT, so that they are judged as a `.prj` is.
    fn geographic(&self, name: &str) -> Result<String, String> {
        if self.short(2054).is_some_and(|unit| ![9102, 9122].contains(&unit)) {
            return Err(format!("the angles of \"{name}\" are not in degrees"));
        }
        let id =
            |key| self.code(key).map(|code| format!(",ID[\"EPSG\",{code}]")).unwrap_or_default();
        let mut cited = self.citation(2049).unwrap_or_default().split('|');
        let datum = cited.find_map(|part| part.strip_prefix("Datum = ")).unwrap_or("unnamed");
        let mut datum = format!("\"{}\"{}", datum.replace('"', ""), id(2050));
        if let Some(equator_m) = self.number(2057) {
            let from_pole = self.number(2058).map(|pole_m| equator_m / (equator_m - pole_m));
            let inverse = self.number(2059).or(from_pole).filter(|inverse| inverse.is_finite());
            datum += &format!(",SPHEROID[\"\",{equator_m},{}]", inverse.unwrap_or(0.0));
        }
        if let Some(terms) = self.numbers(2062) {
            datum += &format!(",TOWGS84{terms:?}");
        }
        let meridian = self.number(2061).map(|deg| format!(",PRIMEM[\"\",{deg}]"));
        let (meridian, degree) = (meridian.unwrap_or_default(), 1_f64.to_radians());
        Ok(format!("GEOGCS[\"{name}\",DATUM[{datum}]{meridian},UNIT[\"\",{degree}]{}]", id(2048)))
    }

    fn projected(&self, name: &str, unit_m: f64) -> Result<String, String> {
        let (method, values) = match (self.short(3075), self.code(3074)) {
            (None, Some(code @ (16001..=16060 | 16101..=16160))) => (1, utm(code, unit_m)),
            (method, _) => {
                let value = |(keys, name): &(&[u16], _)| {
                    Some((*name, keys.iter().find_map(|key| self.number(*key))?))
                };
                (method.unwrap_or(0), PARAMETERS.iter().filter_map(value).collect())
            }
        };
        let method = method_name(method)
            .ok_or_else(|| format!("the projection of \"{name}\" is not supported"))?;
        let parameter = |(name, value)| format!(",PARAMETER[\"{name}\",{value}]");
        let (base, values) =
            (self.geographic(name)?, String::from_iter(values.into_iter().map(parameter)));
        Ok(format!(
            "PROJCS[\"{name}\",{base},PROJECTION[\"{method}\"]{values},UNIT[\"\",{unit_m}]]"
        ))
    }
}

/// The parameters of EPSG's projections 160zz, north of the equator, and 161zz, south of it.
fn utm(code: u16, unit_m: f64) -> Vec<(&'static str, f64)> {
    vec![
        ("central_meridian", f64::from(code % 100) * 6.0 - 183.0),
        ("scale_factor", 0.9996),
        ("false_easting", 5e5 / unit_m),
        ("false_northing", if code > 16100 { 1e7 / unit_m } else { 0.0 }),
    ]
}

fn method_name(code: u16) -> Option<&'static str> {
    Some(match code {
        1 => "Transverse_Mercator",
        3 => "Hotine_Oblique_Mercator",
        7 => "Mercator",
        8 | 9 => "Lambert_Conformal_Conic",
        10 => "Lambert_Azimuthal_Equal_Area",
        11 => "Albers",
        12 => "Azimuthal_Equidistant",
        13 => "Equidistant_Conic",
        14 => "Stereographic",
        15 => "Polar_Stereographic",
        16 => "Oblique_Stereographic",
        17 => "Equirectangular",
        18 => "Cassini",
        22 => "Polyconic",
        24 => "Sinusoidal",
        26 => "New_Zealand_Map_Grid",
        27 => "Transverse_Mercator_South_Orientated",
        9815 => "Hotine_Oblique_Mercator_Azimuth_Center",
        _ => return None,
    })
}

fn length_m(code: u16) -> Result<f64, String> {
    match code {
        9001 => Ok(1.0),
        9002 => Ok(0.3048),
        9003 => Ok(US_FOOT_M),
        _ => Err(format!("its unit EPSG:{code} is neither metres nor feet")),
    }
}
