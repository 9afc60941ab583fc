//! What holds for a whole log, and its form in the header.

use anyhow::Result;
use fieldproof_fleet::Params;
use fieldproof_map::Map;
use fieldproof_map::frame::Frame;

use super::records;
use crate::drive::params;
use crate::farm::{GivenHome, Source};

/// What a log says of its vehicle and its farm.
#[derive(Clone, Debug)]
pub struct Setting<'a> {
    pub(super) params: &'a Params,
    farm: Option<(Source, Option<GivenHome>)>,
    pub(super) frame: Option<Frame>,
}

impl<'a> Setting<'a> {
    /// A vehicle with some parameters, anywhere.
    pub fn new(params: &'a Params) -> Self {
        Self { params, farm: None, frame: None }
    }

    /// On the map of a farm, which `replay --drive` can then find. An imported one gives `/gps`.
    pub fn on_farm(self, source: Source, home: Option<GivenHome>, map: &Map) -> Self {
        let frame = matches!(source, Source::File(_)).then(|| map.survey.frame.clone());
        Self { farm: Some((source, home)), frame, ..self }
    }

    /// With its metres in a frame on the Earth, which gives `/gps`.
    pub fn in_frame(self, frame: Frame) -> Self {
        Self { frame: Some(frame), ..self }
    }

    pub(super) fn header(&self) -> Result<records::Header> {
        let mut header = records::Header {
            format: records::FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            params: params::to_toml(self.params),
            ..Default::default()
        };
        // A log whose parameters do not read back could never be replayed.
        params::parse_stored("the parameters of the log", &header.params)?;
        let Some((source, home)) = &self.farm else { return Ok(header) };
        match source {
            Source::Synthetic(seed) => header.farm_seed = Some(*seed),
            Source::File(path) => header.farm_file = Some(path.display().to_string()),
        }
        if let Some(GivenHome { lon, lat, bearing }) = *home {
            header.home = [lon, lat].into_iter().chain(bearing).collect();
        }
        Ok(header)
    }
}

impl records::Header {
    /// The farm that the log names, if it names one.
    pub fn farm(&self) -> Option<Source> {
        let file = self.farm_file.as_ref().map(|file| Source::File(file.into()));
        file.or(self.farm_seed.map(Source::Synthetic))
    }

    /// The home that was given with it.
    pub fn home(&self) -> Option<GivenHome> {
        let &[lon, lat] = self.home.first_chunk()?;
        Some(GivenHome { lon, lat, bearing: self.home.get(2).copied() })
    }
}
