//! Skills on a simulated vehicle.

use std::sync::Arc;

use fieldproof_sim::{Object, OutOfRange};

use super::server::BRAKING_LIMIT_STEPS;
use super::{Happening, Server, Situation, Skill};
use crate::traffic::{BadScenario, Scenario};
use crate::{BadParams, Drive, Job, Slot, Watch, Wish};

/// A [`Server`] on a [`Drive`]. Each vehicle has its own clock, objects, plan and events, so any
/// number of them can run on any threads.
#[derive(Debug)]
pub struct SkillDrive<'a> {
    server: Server<'a>,
    drive: Drive<'a>,
    /// It waits for the first course, along which it is laid.
    scenario: Option<Scenario>,
}

impl<'a> SkillDrive<'a> {
    /// A vehicle that waits for its first skill. See [`Job::standing`].
    pub fn new(server: Server<'a>, job: Job, watch: &mut impl Watch) -> Result<Self, BadParams> {
        let drive = Slot::new(&server.map().land, server.params())?.start(job, watch)?;
        Ok(Self { server, drive, scenario: None })
    }

    /// The skills.
    pub fn server(&mut self) -> &mut Server<'a> {
        &mut self.server
    }

    /// The vehicle.
    pub fn drive(&self) -> &Drive<'a> {
        &self.drive
    }

    /// Whether a skill is running.
    pub fn is_busy(&self) -> bool {
        self.server.skill().is_some()
    }

    /// See [`Drive::set_objects`].
    pub fn set_objects(&mut self, rows: &[Object]) -> Result<(), OutOfRange> {
        self.drive.set_objects(rows)
    }

    /// Replaces the objects that have scripts. If any is placed along the path, all appear with
    /// the next new plan. A skill on whose course they do not fit fails, and they wait for another.
    pub fn set_scenario(&mut self, scenario: Scenario) -> Result<(), BadScenario> {
        scenario.check()?;
        let laid =
            scenario.is_fixed().then(|| scenario.lay(&self.drive.job().course)).transpose()?;
        self.scenario = laid.is_none().then_some(scenario);
        self.drive.set_scenario(laid);
        Ok(())
    }

    /// See [`Server::request`]. A vehicle that stands has its plan when this returns.
    pub fn request(&mut self, skill: Skill, watch: &mut impl Watch) -> bool {
        let is_taken = self.server.request(skill, &situation(&self.drive));
        self.follow(watch);
        is_taken
    }

    /// Brakes a vehicle that no skill drives, until it stands.
    pub fn come_to_rest(&mut self, watch: &mut impl Watch) {
        let stopped_mps = self.server.params().task.stopped_mps;
        for _ in 0..BRAKING_LIMIT_STEPS {
            if self.drive.vehicle().report().speed_mps.abs() >= stopped_mps {
                self.step(Wish::STOP, watch);
            }
        }
    }

    /// See [`Server::refuse_request`].
    pub fn refuse_request(&mut self, cause: String) {
        self.server.refuse_request(cause, &situation(&self.drive));
    }

    /// One control step. The wish counts only while a skill drives.
    pub fn step(&mut self, wish: Wish, watch: &mut impl Watch) {
        // What the vehicle touches may be hidden from its scan.
        let is_touching = self.drive.traffic().touched().is_some();
        let wish = if is_touching {
            Wish { chunks: wish.chunks, ..Wish::STOP }
        } else {
            self.server.limit(wish)
        };
        let (decision, progress) = self.drive.step_with(&wish, watch);
        let (now, traffic) = (situation(&self.drive), self.drive.traffic());
        for label in traffic.seen() {
            let found = traffic.labels().zip(traffic.objects()).find(|(known, _)| *known == label);
            let Some((label, object)) = found else { continue };
            let (index, name, object) = (label.index, Arc::clone(&label.name), object.clone());
            let distance_m = object.at().distance(now.senses.measured.pose.at());
            self.server.tell(Happening::ObjectSeen { index, name, object, distance_m }, &now);
        }
        self.server.note_contacts(traffic.contacts(), traffic.touched(), &now);
        self.server.examine(&decision, progress.ending, &now);
        self.follow(watch);
    }

    fn follow(&mut self, watch: &mut impl Watch) {
        let Some(course) = self.server.next_course(&situation(&self.drive)) else { return };
        self.drive.follow(Arc::clone(&course), watch);
        let waiting = self.scenario.as_ref().filter(|_| course.path.length_m() > 0.0);
        match waiting.map(|scenario| scenario.lay(&course)) {
            Some(Ok(laid)) => {
                self.drive.set_scenario(Some(laid));
                self.scenario = None;
            }
            Some(Err(cause)) => {
                let cause = format!("the scenario does not fit the route: {cause}");
                self.server.fail(cause, &situation(&self.drive));
            }
            None => {}
        }
    }
}

fn situation<'d>(drive: &'d Drive) -> Situation<'d> {
    Situation { time_s: drive.time_s(), phase: drive.phase(), senses: drive.senses() }
}
