//! Caches simulated edge costs on disk. A cache that is missing, read-only or damaged only costs time.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use etcetera::BaseStrategy;
use fieldproof_fleet::{Params, simulated_costs};
use fieldproof_map::Map;
use fieldproof_route::{EdgeCosts, Grip};
use fieldproof_sim::Conditions;

/// Past this many files, those that were used longest ago are removed. One takes 8 bytes an edge.
const MAX_FILES: usize = 256;

/// The [`simulated_costs`] of a map, cached in the folder `costs` of the user's cache.
pub fn edge_costs(
    map: &Map,
    params: &Params,
    conditions: &Conditions,
    grip: Grip,
) -> Result<EdgeCosts> {
    let own = std::env::var_os("FIELDPROOF_CACHE").and_then(|it| std::path::absolute(it).ok());
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("fieldproof"));
    match own.or_else(usual) {
        Some(cache) => edge_costs_in(&cache.join("costs"), map, params, conditions, grip),
        None => Ok(simulated_costs(map, params, conditions, grip)?),
    }
}

/// The [`simulated_costs`] of a map, cached in a folder that holds nothing else.
pub fn edge_costs_in(
    folder: &Path,
    map: &Map,
    params: &Params,
    conditions: &Conditions,
    grip: Grip,
) -> Result<EdgeCosts> {
    conditions.check()?;
    let key = key(map, params, conditions, grip);
    let path = folder.join(key.to_hex().as_str());
    if let Some(edge_costs) = read(&path, &key, map, params) {
        return Ok(edge_costs);
    }
    let edge_costs = simulated_costs(map, params, conditions, grip)?;
    let numbers = [edge_costs.metre].into_iter().chain(edge_costs.edges.iter().copied());
    let numbers = numbers.chain(edge_costs.loops.as_flattened().iter().copied());
    let mut bytes: Vec<u8> = numbers.flat_map(f64::to_le_bytes).collect();
    bytes.extend(blake3::keyed_hash(key.as_bytes(), &bytes).as_bytes());
    if fieldproof_files::replace([(path, &bytes[..])]).is_ok() {
        prune(folder);
    }
    Ok(edge_costs)
}

/// A hash of all that the costs depend on. `Debug` writes each double so that it reads back.
fn key(map: &Map, params: &Params, conditions: &Conditions, grip: Grip) -> blake3::Hash {
    // The trials run without noise, and the seed draws nothing for a nominal vehicle.
    let is_nominal = conditions.wire_spread == 0.0 && conditions.hardware_shift == 0.0;
    let hardware_seed = if is_nominal { 0 } else { conditions.hardware_seed };
    let conditions = Conditions { sensor_noise: 0.0, hardware_seed, ..*conditions };
    let params = fieldproof_fleet::costing_params(params);
    let given = (env!("SIMULATOR_DIGEST"), &map.survey, map.turning, params, conditions, grip);
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{given:?}").as_bytes());
    // The survey decides the lines, unless a caller has edited them.
    let edges = map.graph.edges.iter().map(|edge| &edge.line);
    for line in edges.chain(map.fields.iter().map(|field| &field.scouting.ring)) {
        let places = line.iter().flat_map(|station| station.at.to_array());
        let mut bytes = (line.len() as u64).to_le_bytes().to_vec();
        places.for_each(|place| bytes.extend_from_slice(&place.to_le_bytes()));
        hasher.update(&bytes);
    }
    hasher.finalize()
}

fn read(path: &Path, key: &blake3::Hash, map: &Map, params: &Params) -> Option<EdgeCosts> {
    let edge_count = map.graph.edges.len();
    let mut bytes = vec![0; 8 * (1 + edge_count + 2 * map.fields.len()) + blake3::OUT_LEN];
    let mut file = path.is_file().then(|| File::open(path).ok())??;
    file.read_exact(&mut bytes).ok()?;
    let (bytes, checksum) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>()?;
    if blake3::keyed_hash(key.as_bytes(), bytes) != *checksum {
        return None;
    }
    let _ = file.set_modified(SystemTime::now());
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect();
    let (edges, loops) = numbers[1..].split_at(edge_count);
    let (edges, loops) = (edges.to_vec(), loops.as_chunks().0.to_vec());
    Some(EdgeCosts { metre: numbers[0], edges, loops, may_reverse: params.can_reverse() })
}

fn prune(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    files.sort();
    files.iter().rev().skip(MAX_FILES).for_each(|(_, path)| _ = fs::remove_file(path));
}
