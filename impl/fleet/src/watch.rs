//! Looks on while a mission is driven: at each call of a checked function, and at each step.

use fieldproof_checked::action::Normalised;
use fieldproof_checked::command_path::{self, Applied, STEP_RESENDS, STEP_TICKS, Stamped};
use fieldproof_checked::residual::{self, Command};
use fieldproof_checked::reward::{Failure, Milestone, Quantities, Terms};
use fieldproof_checked::{Refusal, automaton, chain, chunk, gear, launch_hold, shield};

use crate::skills::Event;
use crate::{Base, Course, Decision, Inputs, Step, Traffic, Verdict, Vicinity};

/// One call of a checked function, with the result that the drive went on with. Each variant is
/// named after the function's entry in the registry. The parameters are the fleet's.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are the arguments of documented functions")]
pub enum Call<'a> {
    Chunk {
        input: &'a chunk::Input<'a>,
        output: Option<chunk::Breach>,
    },
    Residual {
        input: &'a residual::Input,
        output: Command,
    },
    ShieldCurvature {
        input: &'a shield::Input,
        output: f64,
    },
    LaunchHold {
        held_steps: u32,
        input: &'a launch_hold::Input,
        output: launch_hold::Output,
    },
    Shield {
        input: &'a shield::Input,
        output: shield::Output,
    },
    Gear {
        state: gear::State,
        speed: f64,
        measured_speed: f64,
        output: gear::Output,
    },
    Clip {
        input: Command,
        output: Command,
    },
    /// The whole control step, after its stages. Its guard may have a wider contract than the
    /// fleet's parameters declare.
    Chain {
        params: &'a chain::Params,
        state: &'a chain::State,
        input: &'a chain::Input<'a>,
        output: &'a chain::Output,
    },
    Resend {
        command: Command,
        delay: u16,
        output: &'a [Stamped; STEP_RESENDS],
    },
    CommandPath {
        before: &'a command_path::State,
        arrivals: &'a [Stamped],
        after: &'a command_path::State,
        applied: &'a [Applied; STEP_TICKS],
    },
    Automaton {
        fields: u32,
        state: automaton::State,
        events: &'a [automaton::Event],
        output: automaton::State,
    },
    ToCommand {
        input: Normalised,
        output: Command,
    },
    ToAction {
        input: Command,
        output: Normalised,
    },
    DenseTerms {
        input: &'a Quantities,
        output: Result<Terms, Refusal>,
    },
    Events {
        milestone: Milestone,
        failure: Failure,
        whole_mission: bool,
        output: f64,
    },
    /// The table is the part of the path's that the step lies in.
    Shaping {
        arcs: &'a [f64],
        steps: &'a [f64],
        before: f64,
        after: f64,
        terminated: bool,
        output: Result<f64, Refusal>,
    },
    Bound {
        dense: f64,
        output: f64,
    },
    Reward {
        terms: &'a Terms,
        events: f64,
        intervened: bool,
        shaping: f64,
        output: Result<f64, Refusal>,
    },
}

/// What looks on. `()` does not, and costs nothing.
pub trait Watch {
    /// The pilot has taken a course.
    #[inline]
    fn course(&mut self, _course: &Course) {}

    /// A simulated control step starts among these objects.
    #[inline]
    fn traffic(&mut self, _traffic: &Traffic) {}

    /// The pilot starts on a control step. The calls that follow belong to it.
    #[inline]
    fn deciding(&mut self, _inputs: &Inputs) {}

    /// A checked function was called.
    #[inline]
    fn call(&mut self, _call: Call) {}

    /// The chain was shown these walls in this control step.
    #[inline]
    fn vicinity(&mut self, _vicinity: &Vicinity) {}

    /// The pilot has its command, and a verdict for each chunk of the wish.
    #[inline]
    fn decided(
        &mut self,
        _inputs: &Inputs,
        _base: &Base,
        _decision: &Decision,
        _verdicts: &[Verdict],
    ) {
    }

    /// A simulated control step has ended.
    #[inline]
    fn step(&mut self, _step: &Step) {}

    /// The skills have had an event.
    fn event(&mut self, _event: &Event) {}
}

impl Watch for () {}

impl<W: Watch> Watch for Option<W> {
    #[inline]
    fn course(&mut self, course: &Course) {
        self.iter_mut().for_each(|watch| watch.course(course));
    }

    #[inline]
    fn traffic(&mut self, traffic: &Traffic) {
        self.iter_mut().for_each(|watch| watch.traffic(traffic));
    }

    #[inline]
    fn deciding(&mut self, inputs: &Inputs) {
        self.iter_mut().for_each(|watch| watch.deciding(inputs));
    }

    // So that a call is not even put together for a watch that is not there.
    #[inline(always)]
    fn call(&mut self, call: Call) {
        if let Some(watch) = self {
            watch.call(call);
        }
    }

    #[inline]
    fn vicinity(&mut self, vicinity: &Vicinity) {
        self.iter_mut().for_each(|watch| watch.vicinity(vicinity));
    }

    #[inline]
    fn decided(&mut self, inputs: &Inputs, base: &Base, decision: &Decision, verdicts: &[Verdict]) {
        self.iter_mut().for_each(|watch| watch.decided(inputs, base, decision, verdicts));
    }

    #[inline]
    fn step(&mut self, step: &Step) {
        self.iter_mut().for_each(|watch| watch.step(step));
    }

    fn event(&mut self, event: &Event) {
        self.iter_mut().for_each(|watch| watch.event(event));
    }
}

impl<A: Watch, B: Watch> Watch for (A, B) {
    #[inline]
    fn course(&mut self, course: &Course) {
        self.0.course(course);
        self.1.course(course);
    }

    #[inline]
    fn traffic(&mut self, traffic: &Traffic) {
        self.0.traffic(traffic);
        self.1.traffic(traffic);
    }

    #[inline]
    fn deciding(&mut self, inputs: &Inputs) {
        self.0.deciding(inputs);
        self.1.deciding(inputs);
    }

    #[inline(always)]
    fn call(&mut self, call: Call) {
        self.0.call(call);
        self.1.call(call);
    }

    #[inline]
    fn vicinity(&mut self, vicinity: &Vicinity) {
        self.0.vicinity(vicinity);
        self.1.vicinity(vicinity);
    }

    #[inline]
    fn decided(&mut self, inputs: &Inputs, base: &Base, decision: &Decision, verdicts: &[Verdict]) {
        self.0.decided(inputs, base, decision, verdicts);
        self.1.decided(inputs, base, decision, verdicts);
    }

    #[inline]
    fn step(&mut self, step: &Step) {
        self.0.step(step);
        self.1.step(step);
    }

    fn event(&mut self, event: &Event) {
        self.0.event(event);
        self.1.event(event);
    }
}
