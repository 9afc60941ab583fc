//! The chains without the guard and without the shield, which simulated results are compared with.

use fieldproof_checked::chain::monitor::Reading;
use fieldproof_checked::chain::{self, Request, Shielded};
use fieldproof_checked::residual::Command;
use fieldproof_checked::{action, gear, guard, launch_hold, shield};

use super::{Chain, decision, show_gear_and_clip, show_residual, show_stages};
use crate::decision::Decision;
use crate::observer::Observer;

impl Chain {
    pub(super) fn unguarded(
        &mut self,
        request: &Request,
        now: &Reading,
        observer: &mut impl Observer,
    ) -> Decision {
        let (p, state) = (&self.params, &mut self.state);
        let stages =
            chain::shielded(p, state.held_steps, state.gear, request, now.speed, now.steering);
        show_stages(p, state, request, now, &stages, observer);
        (state.held_steps, state.gear) = (stages.held.held_steps, stages.geared.state);
        decision(request, &stages)
    }

    pub(super) fn unshielded(
        &mut self,
        request: &Request,
        proposed: Command,
        now: &Reading,
        observer: &mut impl Observer,
    ) -> Decision {
        let (p, state, Command { curvature, speed }) = (&self.params, &mut self.state, proposed);
        let geared = gear::step(&p.gear, state.gear, speed, now.speed);
        let clipped = action::clip(&p.shield, Command { curvature, speed: geared.speed });
        let stages = Shielded {
            proposed,
            held: launch_hold::Output { held_steps: state.held_steps, speed, holding: false },
            safe: shield::Output { curvature, speed, intervened: false, violated: 0 },
            geared,
            clipped,
            capped: Command { speed: guard::slowed(clipped.speed, request.cap), ..clipped },
        };
        show_residual(request, now, &stages, observer);
        show_gear_and_clip(state, now, &stages, observer);
        state.gear = geared.state;
        decision(request, &stages)
    }
}
