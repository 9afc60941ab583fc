//! Times the exact solver beside a peer in C.
//!
//! The peer reads `fields options` and a matrix whose node 0 is home. It prints the optimum, and the
//! best of its five times in seconds. Ours is the best of five too, with the check of the costs.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fieldproof::checked::planner::{self, Costs};

const OPTIONS: usize = 12;
const TURNS: usize = 5;

pub fn run(source: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let peer = folder.path().join("peer");
    let built = Command::new("cc").args(["-O3", source, "-lm", "-o"]).arg(&peer).status()?;
    ensure!(built.success(), "{source} does not compile");

    println!("| Fields | C, ms | 1 thread, ms | Ratio | 2 threads, ms | Ratio | Our peak, MB |");
    println!("|---|---|---|---|---|---|---|");
    for fields in [12, 14, 20] {
        let matrix = matrix(fields * OPTIONS + 1);
        let (optimum, peer_s) = time_peer(&peer, fields, &matrix)?;
        print!("| {fields} | {:.1} |", peer_s * 1e3);
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            let ours_s = pool.install(|| time_ours(&costs(fields, &matrix), optimum))?;
            print!(" {:.2} | {:.1} |", ours_s * 1e3, peer_s / ours_s);
        }
        println!(" {} |", peak_mb().map_or("unknown".into(), |peak| peak.to_string()));
    }
    Ok(())
}

/// Whole costs from 1 to 10,000, so that both solvers must give the same optimum.
fn matrix(nodes: usize) -> Vec<Vec<f64>> {
    let mut noise = blake3::Hasher::new().finalize_xof();
    let mut cost = || {
        let mut bytes = [0; 4];
        noise.fill(&mut bytes);
        f64::from(1 + u32::from_le_bytes(bytes) % 10_000)
    };
    (0..nodes).map(|_| (0..nodes).map(|_| cost()).collect()).collect()
}

fn costs(fields: usize, matrix: &[Vec<f64>]) -> Costs {
    Costs {
        fields,
        option_fields: (0..fields * OPTIONS).map(|option| option / OPTIONS).collect(),
        from_home: matrix[0][1..].to_vec(),
        between: matrix[1..].iter().map(|row| row[1..].to_vec()).collect(),
        visit: vec![0.0; fields * OPTIONS],
        to_home: matrix[1..].iter().map(|row| row[0]).collect(),
    }
}

fn time_peer(peer: &Path, fields: usize, matrix: &[Vec<f64>]) -> Result<(f64, f64)> {
    let input = peer.with_extension("txt");
    let numbers: Vec<String> = matrix.iter().flatten().map(f64::to_string).collect();
    fs::write(&input, format!("{fields} {OPTIONS} {}\n", numbers.join(" ")))?;
    let output = String::from_utf8(Command::new(peer).stdin(File::open(input)?).output()?.stdout)?;
    let (optimum, seconds) = output.trim().split_once(' ').context("the peer gave no answer")?;
    Ok((optimum.parse()?, seconds.parse()?))
}

fn time_ours(costs: &Costs, optimum: f64) -> Result<f64> {
    let mut best_s = f64::INFINITY;
    for costs in vec![costs.clone(); TURNS] {
        let start = Instant::now();
        let plan = planner::plan(&planner::check(costs)?)?.context("no plan")?;
        best_s = best_s.min(start.elapsed().as_secs_f64());
        ensure!(plan.cost == optimum, "our optimum is {}, and the peer's {optimum}", plan.cost);
    }
    Ok(best_s)
}

/// The most memory that this process has held so far. Only Linux tells it.
fn peak_mb() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kib.trim().parse::<u64>().ok()? * 1024 / 1_000_000)
}
