//! What holds for a whole log, and its form in the header.

use anyhow::Result;
use fieldproof_fleet::Params;
use fieldproof_inputs::farm::{GivenHome, Options, Source};
use fieldproof_inputs::params;
use fieldproof_map::Map;
use fieldproof_map::frame::Frame;
use fieldproof_map::survey::Roads;

use crate::records;

/// What a log says of its vehicle and its farm.
#[derive(Clone, Debug)]
pub struct Setting<'a> {
    pub(crate) params: &'a Params,
    farm: Option<(Source, Options)>,
    pub(crate) frame: Option<Frame>,
}

impl<'a> Setting<'a> {
    /// The setting of a vehicle with some parameters, on no particular farm.
    pub fn new(params: &'a Params) -> Self {
        Self { params, farm: None, frame: None }
    }

    /// Names the farm, which `replay --drive` can then find. An imported one gives `/gps`.
    pub fn on_farm(self, source: Source, options: impl Into<Options>, map: &Map) -> Self {
        let frame = matches!(source, Source::File(_)).then(|| map.survey.frame.clone());
        Self { farm: Some((source, options.into())), frame, ..self }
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
        let Some((source, options)) = &self.farm else { return Ok(header) };
        match source {
            Source::Synthetic(seed) => header.farm_seed = Some(*seed),
            Source::File(path) => header.farm_file = Some(path.display().to_string()),
        }
        if let Some(GivenHome { lon, lat, bearing }) = options.home {
            header.home = [lon, lat].into_iter().chain(bearing).collect();
        }
        header.roads = (options.roads != Roads::Closed).then(|| options.roads.word().into());
        header.dem_file = options.dem.as_ref().map(|path| path.display().to_string());
        header.for_scenario_routes = options.for_scenario_routes.then_some(true);
        Ok(header)
    }
}

impl records::Header {
    /// The farm that the log names, if it names one.
    pub fn farm(&self) -> Option<Source> {
        let file = self.farm_file.as_ref().map(|file| Source::File(file.into()));
        file.or(self.farm_seed.map(Source::Synthetic))
    }

    /// The options with which the log's farm was opened.
    pub fn options(&self) -> Options {
        Options {
            home: self.home(),
            roads: self.roads.as_ref().and_then(|word| word.parse().ok()).unwrap_or_default(),
            accept_assumed: false,
            dem: self.dem_file.as_ref().map(Into::into),
            for_scenario_routes: self.for_scenario_routes.unwrap_or_default(),
        }
    }

    fn home(&self) -> Option<GivenHome> {
        let &[lon, lat] = self.home.first_chunk()?;
        Some(GivenHome { lon, lat, bearing: self.home.get(2).copied() })
    }
}
