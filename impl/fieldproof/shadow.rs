//! Hands each call that a mission makes of a checked function to the Lean models.

use fieldproof_cases::divergence::Compared;
use fieldproof_cases::params::Parameters;
use fieldproof_checked::planner::{Costs, INFEASIBLE};
use fieldproof_checked::{WellFormed, automaton, chain, reward};
use fieldproof_checks::{Local, registry};
use fieldproof_fleet::{Call, Inputs, Observer, Params};
use fieldproof_harness::shadow::Shadow;
use fieldproof_harness::{Error, Oracle};
use fieldproof_route::tour::Tour;
use fieldproof_route::{Path, PathPoint};
use fieldproof_runs::drive::{self, Comparison};

/// The time and the memory of the model's planner double with each field.
const MAX_PLANNED_FIELDS: usize = 8;

/// The Lean models behind an oracle, as the shadow of a run.
#[derive(Clone, Copy)]
pub struct Models(pub Oracle);

impl drive::Shadow for Models {
    fn start(&self, params: &Params, mission: usize) -> Box<dyn Comparison> {
        Box::new(Shadowed::new(self.0, params, mission))
    }
}

/// Compares the calls of one mission with the Lean models.
pub struct Shadowed {
    shadow: Shadow<'static, Local>,
    reward: WellFormed<reward::Params>,
    /// The parameters of the last call of the chain, whose contract may be the mission's own.
    chain: Option<chain::Params>,
}

impl Shadowed {
    /// Starts to compare the calls of a vehicle with these parameters. Its findings name `mission`.
    pub fn new(oracle: Oracle, params: &Params, mission: usize) -> Self {
        let overrides = [
            params.shield.changed(),
            params.residual.changed(),
            params.launch_hold.changed(),
            params.gear.changed(),
            params.shaping.changed(),
            params.reward.changed(),
        ];
        let shadow = Shadow::new(registry(), oracle, &overrides, mission);
        Self { shadow, reward: params.reward, chain: None }
    }

    /// Tells which step the next decision follows, where steps may be left out.
    pub(crate) fn follows_step(&mut self, step: u64) {
        self.shadow.step = step;
    }

    /// The counts and the divergences of the compared calls, or why one could not be compared.
    pub fn finish(self) -> Result<Compared, Error> {
        self.shadow.finish()
    }
}

impl Comparison for Shadowed {
    fn planned(&mut self, costs: &Costs, tour: Option<&Tour>) {
        if costs.fields <= MAX_PLANNED_FIELDS {
            let (options, cost) =
                tour.map_or((&[][..], INFEASIBLE), |tour| (&tour.options, tour.cost));
            self.shadow.call("plan", &[costs], &[&options, &cost]);
        }
    }

    fn prepared(&mut self, costs: &Costs, tour: &Tour, path: &Path) {
        self.shadow.call("check_plan", &[costs, &tour.stops(costs)], &[&tour.options, &tour.cost]);
        let column = |of: fn(&PathPoint) -> f64| path.points.iter().map(of).collect::<Vec<_>>();
        let (arcs, caps) = (column(|point| point.arc_m), column(|point| point.cap_mps));
        self.shadow.call("envelope", &[&arcs, &column(|point| point.limit_mps)], &[&caps]);
        let speeds = column(|point| point.speed_mps);
        self.shadow.call("cost_to_go", &[&arcs, &speeds], &[&path.steps_left]);
    }

    fn compared(self: Box<Self>) -> anyhow::Result<Compared> {
        Ok(self.finish()?)
    }
}

impl Observer for Shadowed {
    fn deciding(&mut self, _: &Inputs) {
        self.shadow.step += 1;
    }

    /// Where an entry of the registry answers with more than the drive used, the mirror adds it.
    fn call(&mut self, call: Call) {
        let lean = &mut self.shadow;
        match call {
            Call::Chunk { input: i, output } => {
                let breaches = output.as_slice();
                lean.call("chunk", &[&i.vehicle, &i.stations, &i.ground], &[&breaches]);
            }
            Call::Residual { input, output } => lean.call("residual", &[input], &[&output]),
            Call::ShieldCurvature { input: i, output } => {
                let steering = [i.curvature, i.base_curvature, i.base_speed, i.cross_track];
                let corridor = [i.half_width_left, i.half_width_right, i.direction];
                lean.call("shield_curvature", &[&steering, &corridor], &[&output]);
            }
            Call::LaunchHold { held_steps, input: i, output } => {
                let input = [i.curvature, i.speed, i.measured_curvature, i.measured_speed];
                lean.call("launch_hold", &[&held_steps, &input], &[&output]);
            }
            Call::Shield { input, output } => lean.call("shield", &[input], &[&output]),
            Call::Gear { state, speed, measured_speed, output: o } => lean.call(
                "gear",
                &[&state.gear, &state.hold, &speed, &measured_speed],
                &[&o.state.gear, &o.state.hold, &o.speed, &o.command],
            ),
            Call::Clip { input, output } => lean.call("actuator_clip", &[&input], &[&output]),
            Call::Chain { params, state, input, output } => {
                if self.chain.as_ref() != Some(params) {
                    self.chain = Some(*params);
                    lean.set_params(params.changed());
                }
                let (_, backwards) =
                    chain::aim(params, &input.request.path, output.shielded.proposed);
                lean.call("chain", &[state, input], &[output, &backwards]);
            }
            Call::Resend { command, delay, output } => {
                lean.call("resend", &[&command, &delay], &[&&output[..]]);
            }
            Call::CommandPath { before, arrivals, after, applied } => lean.call(
                "command_path",
                &[&&before.queue[..], &before.command, &before.ticks_left, &arrivals],
                &[&&after.queue[..], &after.command, &after.ticks_left, &&applied[..]],
            ),
            Call::Automaton { fields, state, events, output } => {
                let place = [automaton::leg_index(fields, output), automaton::rank(fields, output)];
                lean.call("automaton", &[&fields, &state, &events], &[&output, &place]);
            }
            Call::ToCommand { input, output } => lean.call("to_command", &[&input], &[&output]),
            Call::ToAction { input, output } => lean.call("to_action", &[&input], &[&output]),
            Call::DenseTerms { input, output } => lean.fallible("dense_terms", &[input], output),
            Call::Events { milestone, failure, whole_mission, output } => {
                lean.call("events", &[&milestone, &failure, &whole_mission], &[&output]);
            }
            Call::Shaping { arcs, steps, before, after, terminated, output } => {
                lean.fallible("shaping", &[&arcs, &steps, &before, &after, &terminated], output);
            }
            Call::Bound { dense, output } => {
                lean.call("bound", &[&dense], &[&reward::bounded(&self.reward, dense), &output]);
            }
            Call::Reward { terms, events, intervened, shaping, output } => {
                lean.fallible("reward", &[terms, &events, &intervened, &shaping], output);
            }
        }
    }
}
