//! How a controller runs the coverage of an orchard.

use fieldproof_map::Pose;

use super::{Controller, Guidance, NotTaken};
use crate::ending::Ending;
use crate::observer::Observer;
use crate::orchard::{Belief, Block, Coverage, LegAnswer};

impl<'a> Controller<'a> {
    /// Starts to drive each aisle of a block. The vehicle must stand in the mouth of aisle 0, with
    /// nothing to do. The end is told as that of a skill `cover` with the id 0. Any request that is
    /// taken interrupts it.
    pub fn cover(&mut self, block: Block, observer: &mut impl Observer) -> Result<(), NotTaken> {
        let params = self.navigator.params;
        block.check()?;
        block.check_fit(&params.vehicle.body)?;
        self.check_free_at(block.pose_to_map(Pose::default()))?;
        let now = self.navigator.situation();
        let belief = Belief::new(block, params, &now);
        self.coverage = Some(Coverage::new(belief, self.coverage()).into());
        self.guide_by(Guidance::Coverage { since_s: now.time_s }, observer);
        Ok(())
    }

    /// The coverage that runs, or else the last one.
    pub fn coverage(&self) -> Option<&Coverage<'a>> {
        self.coverage.as_deref()
    }

    /// Judges one control period. The coverage has its own rules for time and for straying.
    pub(super) fn judge_coverage(&mut self, imposed: Option<Ending>, observer: &mut impl Observer) {
        if let (Some(coverage), Some(decision)) = (&mut self.coverage, &self.navigator.last) {
            match imposed {
                Some(ending) => coverage.end(ending),
                None => coverage.step(decision, &self.navigator.situation()),
            }
        }
        self.finish_coverage(observer);
    }

    pub(super) fn take_leg(
        &mut self,
        answer: LegAnswer,
        observer: &mut impl Observer,
    ) -> Result<(), NotTaken> {
        let fits = |it: &&mut Box<Coverage>| it.ending().is_none() && it.can_take(&answer);
        let coverage = self.coverage.as_mut().filter(fits).ok_or(NotTaken::Outdated)?;
        let taken = coverage.take_plan(answer, &self.navigator.situation());
        self.finish_coverage(observer);
        taken?.into_iter().for_each(|it| self.navigator.follow(it.into(), f64::INFINITY, observer));
        Ok(())
    }

    fn finish_coverage(&mut self, observer: &mut impl Observer) {
        if let Some(ending) = self.coverage().and_then(Coverage::ending) {
            self.end_route(ending.into(), ending.reason().map(Into::into), observer);
            self.start_waiting(observer);
        }
    }
}
