//! Makes an attack that hits as simple as it can be.

use fieldproof_sim::Conditions;

use super::trial::Trial;
use super::vehicles::RESTORERS;
use super::{Attack, Hit, Search};
use crate::{BuiltIn, Params, Slot};

impl Search<'_> {
    /// Keeps each simplification after which the attack is fair, and has the same violation.
    pub(super) fn shrink(&self, mut hit: Hit) -> Hit {
        let mut attempt = |change: &dyn Fn(&mut Attack, &mut Params)| {
            let (mut attack, mut params) = (hit.attack.clone(), hit.params);
            change(&mut attack, &mut params);
            let trial = self.try_once(&attack, &params);
            if let Some(trial) = trial.filter(|it| it.incidents.violation() == Some(hit.violation))
            {
                hit = Hit::new(hit.violation, attack, params, &trial);
            }
            hit.attack.scenario.clone()
        };
        let scenario = attempt(&|attack, _| attack.policy = BuiltIn::Zero);
        for object in (0..scenario.objects.len()).rev() {
            attempt(&|attack, _| _ = attack.scenario.objects.remove(object));
        }
        for restore in RESTORERS {
            attempt(&|_, params| restore(params, self.params));
        }
        attempt(&|attack, _| attack.conditions.soil_water = Conditions::DRY.soil_water);
        for arcs in (1..scenario.route.map_or(0, |route| route.arcs.len())).rev() {
            attempt(&|attack, _| {
                attack.scenario.route.iter_mut().for_each(|it| it.arcs.truncate(arcs))
            });
        }
        hit
    }

    fn try_once(&self, attack: &Attack, params: &Params) -> Option<Trial> {
        let slot = Slot::new(&self.map.land, params).ok()?;
        let job = attack.job(&self.map.land, params)?;
        Some(attack.drive(slot, &job, self.stages).ok()?.0)
    }
}
