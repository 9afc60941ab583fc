//! Parameters and maps.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use fieldproof_fleet::Params;
use fieldproof_log::LOG;
use fieldproof_map::Point;
use fieldproof_map::obstacles::Wall;
use fieldproof_runs::description::{ConditionOptions, Cost, SkillOptions};
use fieldproof_runs::drive::params;
use fieldproof_runs::farm::Farm;
use fieldproof_runs::world::{Site, World};
use fieldproof_sim::Conditions;

use crate::errors::{FpStatus, bad_argument, c_string, need};
use crate::memory::{FpList, FpText, free, give, give_handle, give_text};
use crate::reading::FpPose;

/// The parameters of the vehicle and the task.
pub struct FpParams(pub Params);

/// Parameters from a TOML text. Each key is optional, so "" gives the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn fp_params_parse(
    toml: FpText,
    params: Option<&mut MaybeUninit<*mut FpParams>>,
) -> FpStatus {
    give_handle(params, || params::parse("toml", toml.read("toml")?).map(FpParams))
}

/// Parameters from a TOML file.
#[unsafe(no_mangle)]
pub extern "C" fn fp_params_read(
    file: FpText,
    params: Option<&mut MaybeUninit<*mut FpParams>>,
) -> FpStatus {
    give_handle(params, || params::read(file.read("file")?.as_ref()).map(FpParams))
}

/// All parameters, as TOML that reads back to the same bits.
#[unsafe(no_mangle)]
pub extern "C" fn fp_params_toml(
    params: Option<&FpParams>,
    toml: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(toml, || Ok(params::to_toml(&need(params, "params")?.0)))
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_params_free(params: Option<Box<FpParams>>) {
    free(params);
}

/// The farm, and the conditions of its edge costs and simulations. All zeros are the defaults
/// of the command: the built-in farm on dry soil.
#[repr(C)]
pub struct FpMapOptions<'a> {
    /// A map file in any format that the command reads. NULL for the built-in farm.
    file: FpText,
    /// Another seed for the built-in farm, or NULL.
    farm_seed: Option<&'a u64>,
    /// "LON,LAT" or "LON,LAT,BEARING" in degrees. NULL for the farm's own.
    home: FpText,
    /// JSON with any of soil_water, wire_spread, hardware_shift, hardware_seed and sensor_noise, or NULL.
    conditions: FpText,
    /// From 0 to 3. Each level takes 20 % off the lateral and braking limits of the speed profile.
    grip: u32,
    /// Plan by length. That needs no simulation and no cache, but closes no lane that is too soft.
    by_length: bool,
    /// The threads for building, planning and the fleet. 0 takes one for each core.
    threads: u32,
    /// What the vehicle may do on public roads: "closed", "cross" or "use". NULL is "closed".
    roads: FpText,
    /// A GeoTIFF of the heights, or NULL for level ground.
    dem: FpText,
    /// Let the controller and route files use ground that the map does not show.
    accept_assumed: bool,
}

/// A farm with its lanes, its loops and the edge costs of a vehicle.
pub struct FpMap {
    pub shared: Shared,
    names: Vec<CString>,
    walls: Vec<FpWall>,
}

/// What each handle that was made of a map keeps alive.
#[derive(Clone)]
pub struct Shared {
    pub world: Arc<World>,
    pub threads: usize,
}

/// Does long work on threads of its own, so that none is left in the caller's process.
pub fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    // A scope would not wait for the very end of each thread.
    let mut threads = Vec::new();
    let builder = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
        threads.push(std::thread::Builder::new().spawn(|| worker.run())?);
        Ok(())
    });
    let result = builder.build().map(|pool| pool.install(work));
    threads.into_iter().for_each(|thread| _ = thread.join());
    result?
}

impl Shared {
    fn open(params: Params, options: &FpMapOptions) -> Result<Self> {
        let (file, farm_seed) = (options.file.path("file")?, options.farm_seed.copied());
        let has_both = file.is_some() && farm_seed.is_some();
        ensure!(!has_both, bad_argument("farm_seed is for the built-in farm, not for a file"));
        let roads = options.roads.optional("roads")?.map(str::parse);
        let farm = Farm {
            file,
            farm_seed,
            home: options.home.optional("home")?.map(str::parse).transpose().context("home")?,
            roads: roads.transpose().map_err(anyhow::Error::msg)?,
            dem: options.dem.path("dem")?,
            accept_assumed: options.accept_assumed,
            ..Farm::default()
        };
        let conditions = options.conditions.optional("conditions")?.unwrap_or("{}");
        let conditions: Conditions = serde_json::from_str(conditions).context("conditions")?;
        conditions.check().context("conditions")?;
        let grip = ConditionOptions { grip: options.grip, ..Default::default() }.grip();
        let grip = grip.map_err(|cause| bad_argument(cause.to_string()))?;
        ensure!(options.threads <= 1024, bad_argument("threads is at most 1024"));
        let threads = options.threads as usize;
        let cost = if options.by_length { Cost::Length } else { Cost::Energy };
        let build = || World::new(Site::open(farm, params)?, conditions, grip, cost);
        Ok(Self { world: on_threads(threads, build)?.into(), threads })
    }

    pub fn site(&self) -> &Site {
        &self.world.site
    }

    /// The file of a log, if one is named and may be written.
    pub fn log_file(&self, log: &FpText, force: bool) -> Result<Option<PathBuf>> {
        let file = log.path("log")?;
        self.site().farm.check_outputs(&[], LOG.at(&file), force).map(|()| file)
    }
}

/// The options of skills, with the default in place of a `blocked_s` of 0.
pub fn skill_options(blocked_s: f64) -> SkillOptions {
    let defaults = SkillOptions::default();
    if blocked_s == 0.0 { defaults } else { SkillOptions { blocked_s, ..defaults } }
}

/// Builds a map and its edge costs, which can take many seconds. The costs go into the user's cache.
#[unsafe(no_mangle)]
pub extern "C" fn fp_map_open(
    params: Option<&FpParams>,
    options: Option<&FpMapOptions>,
    map: Option<&mut MaybeUninit<*mut FpMap>>,
) -> FpStatus {
    give_handle(map, || {
        let shared = Shared::open(need(params, "params")?.0, need(options, "options")?)?;
        let names = shared.site().map.fields.iter().map(|field| c_string(&field.name)).collect();
        let walls = shared.site().map.land.obstacles.walls().map(FpWall::from).collect();
        Ok(FpMap { shared, names, walls })
    })
}

/// A place on the map, east and north of its origin.
#[repr(C)]
#[derive(Default)]
pub struct FpPoint {
    x: f64,
    y: f64,
}

impl From<Point> for FpPoint {
    fn from(Point { x, y }: Point) -> Self {
        Self { x, y }
    }
}

/// One side of an obstacle. Water has the height 0.
#[repr(C)]
pub struct FpWall {
    from: FpPoint,
    to: FpPoint,
    height_m: f64,
}

impl From<&Wall> for FpWall {
    fn from(wall: &Wall) -> Self {
        Self { from: wall.from.into(), to: wall.to.into(), height_m: wall.height_m }
    }
}

#[repr(C)]
#[derive(Default)]
pub struct FpMapInfo {
    /// Where missions start and end.
    home: FpPose,
    /// How many fields can be scouted.
    field_count: usize,
    /// The sides of the obstacles. They last as long as the map's handle.
    walls: FpList<FpWall>,
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_map_info(
    map: Option<&FpMap>,
    info: Option<&mut MaybeUninit<FpMapInfo>>,
) -> FpStatus {
    give(info, || {
        let FpMap { shared, names, walls } = need(map, "map")?;
        let (home, walls) = (shared.site().map.home.pose.into(), FpList::lend(walls));
        Ok(FpMapInfo { home, field_count: names.len(), walls })
    })
}

/// The name of a field, from index 0. It lasts as long as the map's handle.
#[unsafe(no_mangle)]
pub extern "C" fn fp_map_field(
    map: Option<&FpMap>,
    index: usize,
    name: Option<&mut MaybeUninit<*const c_char>>,
) -> FpStatus {
    give(name, || {
        let name = need(map, "map")?.names.get(index);
        Ok(name.ok_or_else(|| bad_argument(format!("the map has no field {index}")))?.as_ptr())
    })
}

/// What was assumed of the farm and what was mended, a line each.
#[unsafe(no_mangle)]
pub extern "C" fn fp_map_notes(
    map: Option<&FpMap>,
    notes: Option<&mut MaybeUninit<*mut c_char>>,
) -> FpStatus {
    give_text(notes, || Ok(need(map, "map")?.shared.site().map.notes.join("\n")))
}

/// The place on the map of a WGS84 longitude and latitude, in degrees.
#[unsafe(no_mangle)]
pub extern "C" fn fp_map_locate(
    map: Option<&FpMap>,
    lon: f64,
    lat: f64,
    point: Option<&mut MaybeUninit<FpPoint>>,
) -> FpStatus {
    give(point, || {
        let frame = &need(map, "map")?.shared.site().map.survey.frame;
        let is_on_earth = lon.abs() <= 180.0 && lat.abs() <= 90.0;
        ensure!(is_on_earth, "{lon}, {lat} is no longitude and latitude");
        Ok(frame.to_map(lon, lat).into())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_map_free(map: Option<Box<FpMap>>) {
    free(map);
}
