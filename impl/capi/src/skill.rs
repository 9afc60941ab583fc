//! A request for a controller.

use anyhow::Result;
use fieldproof_fleet::skills::Skill;

use crate::errors::bad_argument;
use crate::memory::FpText;

#[repr(C)]
#[derive(Clone, Copy)]
pub enum FpSkillKind {
    /// Come to rest.
    Stop,
    /// Drive to the entry of a field, or to "home".
    Goto,
    /// Drive to the entry of a field if need be, and then round it.
    Scout,
    ReturnHome,
    /// Stop, and let time pass.
    Wait,
    /// Go on with the driving skill that was stopped or blocked.
    Continue,
}

#[repr(C)]
pub struct FpSkill {
    /// An FpSkillKind.
    kind: u32,
    /// The target of a goto or a scout.
    place: FpText,
    /// The duration of a wait.
    seconds: f64,
    /// If set, a driving skill is no faster than the cap.
    has_speed_cap: bool,
    speed_cap_mps: f64,
}

impl FpSkill {
    pub fn read(&self) -> Result<Skill> {
        use FpSkillKind::{Continue, Goto, ReturnHome, Scout, Stop, Wait};
        let speed_cap_mps = self.has_speed_cap.then_some(self.speed_cap_mps);
        let place = || self.place.read("place").map(String::from);
        let mut kinds = [Stop, Goto, Scout, ReturnHome, Wait, Continue].into_iter();
        Ok(match kinds.find(|&kind| kind as u32 == self.kind) {
            Some(Stop) => Skill::Stop {},
            Some(Goto) => Skill::Goto { place: place()?, speed_cap_mps },
            Some(Scout) => Skill::Scout { field: place()?, speed_cap_mps },
            Some(ReturnHome) => Skill::ReturnHome { speed_cap_mps },
            Some(Wait) => Skill::Wait { seconds: self.seconds },
            Some(Continue) => Skill::Continue { speed_cap_mps },
            None => return Err(bad_argument(format!("{} is no FpSkillKind", self.kind))),
        })
    }
}
