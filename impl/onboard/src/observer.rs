//! Shows each decision of a controller, and each call of a checked function, to a log or a shadow.

use fieldproof_checked::action::Normalised;
use fieldproof_checked::automaton::State as Phase;
use fieldproof_checked::command_path::{self, Applied, STEP_RESENDS, STEP_TICKS, Stamped};
use fieldproof_checked::residual::{self, Command};
use fieldproof_checked::reward::{Failure, Milestone, Quantities, Terms};
use fieldproof_checked::{Refusal, automaton, chain, chunk, gear, launch_hold, shield};

use crate::chain::vicinity::Vicinity;
use crate::chunk::Verdict;
use crate::course::Course;
use crate::decision::{Decision, Inputs};
use crate::driver::Base;
use crate::skills::event::Event;

/// One call of a checked function, with the result that the drive went on with. Each variant is
/// named after the function's entry in the registry. The parameters are the controller's.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are the arguments of documented functions")]
pub enum Call<'a> {
    /// The chunk checker's verdict on one chunk.
    Chunk { input: &'a chunk::Input<'a>, output: Option<chunk::Breach> },
    /// A policy's correction, added to the base command.
    Residual { input: &'a residual::Input, output: Command },
    /// The curvature that the shield will allow, along which the scan is searched.
    ShieldCurvature { input: &'a shield::Input, output: f64 },
    /// The wait for the steering before the vehicle moves off.
    LaunchHold { held_steps: u32, input: &'a launch_hold::Input, output: launch_hold::Output },
    /// The shield's filter of one command.
    Shield { input: &'a shield::Input, output: shield::Output },
    /// One step of the gear logic.
    Gear { state: gear::State, speed: f64, measured_speed: f64, output: gear::Output },
    /// A command, clipped to the actuator limits.
    Clip { input: Command, output: Command },
    /// The whole control step, after its stages. Its guard may have a wider contract than the
    /// controller's parameters declare.
    Chain {
        params: &'a chain::Params,
        state: &'a chain::State,
        input: &'a chain::Input<'a>,
        output: &'a chain::Output,
    },
    /// The copies of a command that are sent to the watchdog in one control step.
    Resend { command: Command, delay: u16, output: &'a [Stamped; STEP_RESENDS] },
    /// One control step of the watchdog.
    CommandPath {
        before: &'a command_path::State,
        arrivals: &'a [Stamped],
        after: &'a command_path::State,
        applied: &'a [Applied; STEP_TICKS],
    },
    /// The phase of the mission after the events of one step.
    Automaton { fields: u32, state: Phase, events: &'a [automaton::Event], output: Phase },
    /// A flat policy's action, scaled to a command.
    ToCommand { input: Normalised, output: Command },
    /// A command, scaled to an action.
    ToAction { input: Command, output: Normalised },
    /// The dense terms of the reward.
    DenseTerms { input: &'a Quantities, output: Result<Terms, Refusal> },
    /// The reward for a milestone or a failure.
    Events { milestone: Milestone, failure: Failure, whole_mission: bool, output: f64 },
    /// The shaping reward, on the part of the path's table that the step lies in.
    Shaping {
        arcs: &'a [f64],
        steps: &'a [f64],
        before: f64,
        after: f64,
        terminated: bool,
        output: Result<f64, Refusal>,
    },
    /// The dense reward, held to its bound.
    Bound { dense: f64, output: f64 },
    /// The whole reward of one step.
    Reward {
        terms: &'a Terms,
        events: f64,
        intervened: bool,
        shaping: f64,
        output: Result<f64, Refusal>,
    },
}

/// Receives what a controller does. The unit type ignores it all, at no cost.
pub trait Observer {
    /// The pilot has taken a course.
    #[inline]
    fn course(&mut self, _course: &Course) {}

    /// The pilot starts on a control step. The calls that follow belong to it.
    #[inline]
    fn deciding(&mut self, _inputs: &Inputs) {}

    /// A checked function was called.
    #[inline]
    fn call(&mut self, _call: Call) {}

    /// The chain was shown the walls of a vicinity in this control step.
    #[inline]
    fn vicinity(&mut self, _vicinity: &Vicinity) {}

    /// The pilot has its command, and a verdict for each chunk of the request.
    #[inline]
    fn decided(&mut self, _inputs: &Inputs, _base: &Base, _decision: &Decision, _: &[Verdict]) {}

    /// A skill or a route has had an event.
    fn event(&mut self, _event: &Event) {}
}

/// Passes each method on to the observers that a container holds. They are always inlined, so that
/// no argument is even put together for an observer that is not there.
macro_rules! forward_to {
    (|$this:ident| $($inner:expr),+) => {
        forward_to!($this, [$($inner),+], course, (course), (course: &Course));
        forward_to!($this, [$($inner),+], deciding, (inputs), (inputs: &Inputs));
        forward_to!($this, [$($inner),+], call, (call), (call: Call));
        forward_to!($this, [$($inner),+], vicinity, (vicinity), (vicinity: &Vicinity));
        forward_to!($this, [$($inner),+], event, (event), (event: &Event));
        forward_to!(
            $this, [$($inner),+], decided, (inputs, base, decision, verdicts),
            (inputs: &Inputs, base: &Base, decision: &Decision, verdicts: &[Verdict])
        );
    };
    ($this:ident, [$($inner:expr),+], $method:ident, $arguments:tt, ($($parameters:tt)*)) => {
        #[inline(always)]
        fn $method(&mut self, $($parameters)*) {
            let $this = self;
            $(if let Some(observer) = $inner { observer.$method $arguments })+
        }
    };
}

impl Observer for () {}

impl<O: Observer> Observer for &mut O {
    forward_to!(|this| Some(&mut **this));
}

impl<O: Observer> Observer for Option<O> {
    forward_to!(|this| this);
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    forward_to!(|this| Some(&mut this.0), Some(&mut this.1));
}
