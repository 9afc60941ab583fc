//! Times campaigns beside their limit and beside a Lean subprocess.
//!
//! The setups take turns, and each figure is the best of its turns, since the machine may be noisy.

use std::fs;
use std::hint::black_box;
use std::io::{BufWriter, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use fieldproof::checked::{Refusal, WellFormed, reward, shield};
use fieldproof::checks::{Local, registry};
use fieldproof::harness::campaign::{Block, Campaign};
use fieldproof::harness::cases::params::apply;
use fieldproof::harness::cases::wire::{Wire, next};
use fieldproof::harness::cases::{Lines, parse_reply};
use fieldproof::harness::divergence::compare;
use fieldproof::harness::subject::{BLOCK_CASES, rust_answer};
use fieldproof::harness::{Case, Function, Oracle};
use fieldproof::lean::{Lean, Settings};
use fieldproof::{Project, project, store};

const TURNS: usize = 5;

/// Ready-made blocks, from far enough into a campaign to have its usual mix.
const BLOCKS: std::ops::Range<u64> = 7_000..7_700;

fn blocks<'r>(function: &'r Function) -> impl Iterator<Item = Block<'r>> {
    BLOCKS.map(move |number| Block::new(function, 1, number))
}

/// Cases a second of a campaign.
fn campaign(function: &Function, oracle: Oracle, threads: usize, seconds: f64) -> Result<f64> {
    let time = Some(Duration::from_secs_f64(seconds));
    let campaign = Campaign { time, ..Campaign::new(vec![function], 1 << 53) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let report = pool.install(|| campaign.run(oracle, &AtomicBool::new(false), drop))?;
    ensure!(report.ok, "{} diverges", function.name);
    Ok(report.cases as f64 / report.seconds)
}

/// Runs of cases with the same parameters, as Rust values.
fn ready_made<P: Wire<Local>, I>(
    function: &Function,
    defaults: WellFormed<P>,
    check: fn(P) -> Result<WellFormed<P>, Refusal>,
    input: fn(&mut &[f64]) -> I,
) -> Result<Vec<(WellFormed<P>, Vec<I>)>> {
    let cases: Vec<Case> = blocks(function).flat_map(Block::cases).collect();
    let runs = cases.chunk_by(|a, b| a.params == b.params).map(|run| {
        let values = apply(&run[0].params, defaults.deref().to_wire());
        let inputs = run.iter().map(|case| input(&mut &case.input[..]));
        Ok((check(P::take(&mut &values[..]))?, inputs.collect()))
    });
    runs.collect()
}

/// Cases a second of both sides on ready-made inputs, with nothing generated or compared.
fn limit(function: &Function, oracle: Oracle, rust: &dyn Fn()) -> Result<f64> {
    let requests: Vec<_> = blocks(function).map(Block::request).collect();
    let entry = oracle.entry(function.name)?;
    let (start, mut reply) = (Instant::now(), Vec::new());
    requests.iter().for_each(|request| oracle.0.answer(entry, false, request, &mut reply));
    rust();
    Ok((requests.len() * BLOCK_CASES) as f64 / start.elapsed().as_secs_f64())
}

/// Compiles `JsonLines.lean` natively.
fn build_subprocess(project: &Project, lean: &Lean) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("json-lines");
    let sources = project.spec().files.0.iter();
    store::replace(sources.map(|(path, bytes)| (folder.join(path), &bytes[..])))?;
    fs::write(folder.join("JsonLines.lean"), include_str!("JsonLines.lean"))?;
    let mut lakefile = fs::OpenOptions::new().append(true).open(folder.join("lakefile.toml"))?;
    writeln!(lakefile, "[[lean_exe]]\nname = \"jsonlines\"\nroot = \"JsonLines\"")?;
    let mut lake = lean.command("lake");
    let built = lake.args(["--quiet", "build", "jsonlines"]).current_dir(&folder).status()?;
    ensure!(built.success(), "the Lean subprocess does not build");
    Ok(folder.join(".lake/build/bin/jsonlines"))
}

/// Cases a second through the Lean subprocess. It gets a second core, and never waits for a reply.
fn subprocess(function: &Function, program: &Path) -> Result<f64> {
    let start = Instant::now();
    let cases: Vec<Case> =
        blocks(function).flat_map(Block::cases).filter(Case::uses_defaults).collect();
    let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
    let agreed = std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut input = BufWriter::new(input);
            cases.iter().try_for_each(|case| writeln!(input, "{}", case.line(None)))
        });
        let answers =
            Lines::new(output).filter_map(|(_, line)| parse_reply(function, &line.ok()?).ok());
        answers
            .zip(&cases)
            .filter(|(lean, case)| compare(function, lean, &rust_answer(case)).is_none())
            .count()
    });
    ensure!(child.wait()?.success() && agreed == cases.len(), "the Lean subprocess disagrees");
    Ok(cases.len() as f64 / start.elapsed().as_secs_f64())
}

fn race(function: &Function, oracle: Oracle, program: &Path, rust: &dyn Fn()) -> Result<()> {
    let mut best = [0.0_f64; 4];
    for _ in 0..TURNS {
        let rates = [
            limit(function, oracle, rust)?,
            campaign(function, oracle, 1, 1.0)?,
            campaign(function, oracle, 2, 1.0)?,
            subprocess(function, program)?,
        ];
        best = std::array::from_fn(|at| best[at].max(rates[at] / 1e6));
    }
    let [limit, one, two, piped] = best;
    println!("{}, in million cases a second", function.name);
    println!("  the limit     {limit:7.2}");
    println!("  one thread    {one:7.2}   {:.0} % of the limit", 100.0 * one / limit);
    println!("  two threads   {two:7.2}   {:.2} times one", two / one);
    println!(
        "  a subprocess  {piped:7.3}   one thread is {:.0} times that, two are {:.0}",
        one / piped,
        two / piped
    );
    Ok(())
}

pub fn run() -> Result<()> {
    let project = project::here()?;
    let lean = project.lean(&Settings::from_env()?)?;
    let (oracle, program) = (Oracle(lean.model()?), build_subprocess(&project, &lean)?);
    let find = |name| registry().find(name).map_err(|error| anyhow!(error));

    let runs = ready_made(find("shield")?, shield::defaults(), shield::check, shield::Input::take)?;
    race(find("shield")?, oracle, &program, &|| {
        for (params, inputs) in &runs {
            inputs.iter().for_each(|input| _ = black_box(shield::shield(params, input)));
        }
    })?;
    let step =
        |wire: &mut &[f64]| (reward::Terms::take(wire), next(wire), next(wire) == 1.0, next(wire));
    let runs = ready_made(find("reward")?, reward::defaults(), reward::check, step)?;
    race(find("reward")?, oracle, &program, &|| {
        for (params, steps) in &runs {
            steps.iter().for_each(|step| {
                _ = black_box(reward::reward(params, &step.0, step.1, step.2, step.3))
            });
        }
    })?;

    println!("each function on two threads, in million cases a second");
    for function in registry().all() {
        println!("  {:<17}{:7.2}", function.name, campaign(function, oracle, 2, 1.0)? / 1e6);
    }
    Ok(())
}
