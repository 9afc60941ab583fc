//! What a policy gets from a controller, and how its action becomes a control request.

use fieldproof_checked::action::{Normalised, to_command};
use fieldproof_checked::residual::Command;

use super::Controller;
use crate::decision::{ActionKind, ControlRequest};
use crate::observation::Observation;
use crate::observer::{Call, Observer};
use crate::sensors::{AuxiliarySensors, Reading};

impl Controller<'_> {
    /// What a policy sees of the last reading.
    #[inline]
    pub fn observation<'s>(&'s self, auxiliary: &'s dyn AuxiliarySensors) -> Observation<'s> {
        Observation { navigator: &self.navigator, auxiliary }
    }

    /// Shows what a policy would see after a reading, for a caller who takes whole
    /// [steps](Self::step). It changes nothing.
    pub fn preview<T>(
        &self,
        reading: &Reading,
        auxiliary: &dyn AuxiliarySensors,
        show: impl FnOnce(Observation) -> T,
    ) -> T {
        let mut navigator = self.navigator.clone();
        navigator.sense(reading);
        if navigator.last.is_some() {
            navigator.track(None, &mut ());
        }
        show(Observation { navigator: &navigator, auxiliary })
    }

    /// What an action of either kind asks of the next decision, at a gain from 0 to 1.
    #[inline]
    pub fn request_for(
        &mut self,
        kind: ActionKind,
        action: Normalised,
        gain: f64,
        observer: &mut impl Observer,
    ) -> ControlRequest<'static> {
        if !(kind == ActionKind::Flat && gain > 0.0) {
            return ControlRequest::residual(action, gain);
        }
        self.navigator.last_flat_action = action;
        let (base, own) =
            (self.senses().base.command, to_command(&self.navigator.params.shield, action));
        observer.call(Call::ToCommand { input: action, output: own });
        let blend = |base: f64, own: f64| if gain < 1.0 { base + gain * (own - base) } else { own };
        ControlRequest::command(Command {
            curvature: blend(base.curvature, own.curvature),
            speed: blend(base.speed, own.speed),
        })
    }
}
