//! `fieldproof map`

use anyhow::Result;
use clap::Args;
use fieldproof::description::ParamsFile;
use fieldproof::farm::map_report::{CHECKPOINTS_IN_A_STEP, MapReport};
use fieldproof::farm::{Farm, MAP_EXPORT};
use fieldproof::map::export::Features;
use fieldproof::map::survey::Skipped;
use fieldproof::route::Grip;

use crate::drawings::Drawings;
use crate::options::Common;
use crate::output::{self, Outcome};

#[derive(Args)]
#[command(mut_arg("map", |file| file.long(None)))]
pub struct Map {
    #[command(flatten)]
    farm: Farm,
    #[command(flatten)]
    params: ParamsFile,
    #[command(flatten)]
    drawings: Drawings,
}

impl Map {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let outputs = self.drawings.outputs(MAP_EXPORT);
        self.farm.check_outputs(&[&self.params.path], outputs, common.force)?;
        let params = self.params.read()?;
        let map = self.farm.map(params.turning())?;
        let report = MapReport::new(&map, &params.limits(Grip::Unknown))?;
        output::write_files(self.drawings.files(
            || report.picture().svg(&map),
            || MAP_EXPORT.seal(Features::of_map(&map).finish()),
        ))?;
        output::report(common.json, &report, || describe(&report))?;
        Ok(Outcome::Success)
    }
}

fn describe(report: &MapReport) -> Vec<String> {
    let header = ["Field", "ha", "Loop, m", "Off crop", "Edge band, m²", "Entries", "Split"];
    let mut rows = vec![header.map(String::from)];
    rows.extend(report.fields.iter().map(|field| {
        [
            field.name.clone(),
            format!("{:.2}", field.area_ha),
            format!("{:.0}", field.loop_m),
            format!("{:.0} %", 100.0 * field.lane_share),
            format!("{:.0}", field.edge_band_m2),
            field.entries.to_string(),
            format!("{:?}", field.split).to_lowercase(),
        ]
    }));
    let mut lines = output::table(&rows);
    lines.push(String::new());
    lines.push(format!("{}. {}.", report.title, report.summary()));
    lines.extend(report.skipped.iter().map(Skipped::sentence));
    lines.push(format!(
        "The fence is 0 on a side at {:.1} % of the loop points, and on both sides at {:.1} %.",
        100.0 * report.zero_fence_share,
        100.0 * report.zero_fence_both_share
    ));
    let fields = report.fields.iter().filter(|it| it.checkpoints_in_a_step > CHECKPOINTS_IN_A_STEP);
    let exceptions = match &Vec::from_iter(fields.map(|field| &field.name[..]))[..] {
        [] => String::new(),
        names => format!(", and so do not hold for {}", names.join(", ")),
    };
    lines.push(format!(
        "One step covers at most {}; the reward theorems assume {CHECKPOINTS_IN_A_STEP}{exceptions}.",
        output::count(report.checkpoints_in_a_step, "checkpoint"),
    ));
    for gap in &report.gaps {
        let (place, width_m, through) = (&gap.place, gap.width_m, gap.through.noun());
        lines.push(format!("Implied gap at {place}: {width_m} m wide, through {through}."));
    }
    lines.extend(report.notes.iter().map(|note| format!("Note: {note}")));
    lines
}
