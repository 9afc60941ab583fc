//! The vehicle and the farm of a log, and their form in its header.

use std::path::PathBuf;

use anyhow::Result;
use fieldproof_fleet::Params;
use fieldproof_inputs::farm::{Farm, Home};
use fieldproof_inputs::params;
use fieldproof_map::Map;
use fieldproof_map::frame::Frame;
use fieldproof_map::survey::Roads;

use crate::records;

/// What a log says of its vehicle and its farm.
#[derive(Clone, Debug)]
pub struct Setting<'a> {
    pub(crate) params: &'a Params,
    farm: Option<Farm>,
    pub(crate) frame: Option<Frame>,
}

impl<'a> Setting<'a> {
    /// The setting of a vehicle with some parameters, on no particular farm.
    pub fn new(params: &'a Params) -> Self {
        Self { params, farm: None, frame: None }
    }

    /// Names the farm, which `replay --drive` can then find. An imported one gives `/gps`.
    pub fn on_farm(self, farm: &Farm, map: &Map) -> Self {
        let frame = farm.file.is_some().then(|| map.survey.frame.clone());
        Self { farm: Some(farm.clone()), frame, ..self }
    }

    /// Places the log's coordinates on the Earth, which gives `/gps`.
    pub fn in_frame(self, frame: Frame) -> Self {
        Self { frame: Some(frame), ..self }
    }

    pub(crate) fn header(&self) -> Result<records::Header> {
        let mut header = records::Header {
            format: records::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            params: params::to_toml(self.params),
            ..Default::default()
        };
        // A log whose parameters do not read back could never be replayed.
        params::parse_stored("the parameters of the log", &header.params)?;
        let Some(farm) = &self.farm else { return Ok(header) };
        let text = |path: &PathBuf| path.display().to_string();
        header.farm_seed = farm.synthetic_seed();
        header.farm_file = farm.file.as_ref().map(text);
        header.home = farm.home.map(Home::numbers).unwrap_or_default();
        header.roads = farm.roads.filter(|&it| it != Roads::Closed).map(|it| it.word().into());
        header.dem_file = farm.dem.as_ref().map(text);
        header.for_scenario_routes = farm.for_scenario_routes.then_some(true);
        Ok(header)
    }
}

impl records::Header {
    /// The farm that the log names. With neither a file nor a seed, the log names none.
    pub fn farm(&self) -> Farm {
        let bearing = self.home.get(2).copied();
        Farm {
            file: self.farm_file.as_ref().map(Into::into),
            farm_seed: self.farm_seed,
            home: self.home.first_chunk().map(|&[lon, lat]| Home { lon, lat, bearing }),
            roads: self.roads.as_ref().and_then(|word| word.parse().ok()),
            dem: self.dem_file.as_ref().map(Into::into),
            accept_assumed: false,
            for_scenario_routes: self.for_scenario_routes.unwrap_or_default(),
        }
    }
}
