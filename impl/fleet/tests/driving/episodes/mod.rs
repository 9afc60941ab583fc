//! Training episodes: their starts, observations, rewards and vectors.

mod observations;
mod rewards;
mod starts;
mod vectors;

use std::sync::{Arc, LazyLock};

use fieldproof_checked::action::Normalised;
use fieldproof_fleet::Params;
use fieldproof_map::Map;
use fieldproof_route::EdgeCosts;
use fieldproof_training::{Env, Episodes, Group, Settings, Transition};

static FARM: LazyLock<Arc<Map>> = LazyLock::new(|| Arc::new(crate::common::FARM.clone()));
const ZERO: Normalised = Normalised { curvature: 0.0, speed: 0.0 };

fn episodes(settings: Settings) -> Episodes {
    Episodes::new(FARM.clone(), &Params::default(), &EdgeCosts::lengths(&FARM), settings).unwrap()
}

fn observing(groups: &[Group]) -> Settings {
    Settings { groups: groups.into(), ..Settings::default() }
}

/// One episode at a steady action, with each observation from the first to the last.
fn roll_out(env: &mut Env, size: usize, action: Normalised) -> (Vec<Vec<f32>>, Vec<Transition>) {
    let (mut seen, mut steps) = (vec![vec![0.0; size]], Vec::new());
    env.reset(None, &mut seen[0]).unwrap();
    while env.is_under_way() {
        let mut observation = vec![0.0; size];
        steps.push(env.step(action, &mut observation).unwrap());
        seen.push(observation);
    }
    (seen, steps)
}
