//! What a controller is told between its steps: skills, routes, and when to plan.

use std::sync::Arc;

use fieldproof_route::Visit;

use super::{Activity, Controller, MOST_WAITING, NotTaken};
use crate::skills::{Code, Ended, Event, Happening, Skill};
use crate::{Course, Watch};

impl Controller<'_> {
    /// Starts a skill in place of all that runs or waits. One that is refused changes nothing.
    pub fn request(&mut self, skill: Skill, watch: &mut impl Watch) -> Result<(), NotTaken> {
        self.start(skill, watch)?;
        self.waiting.clear();
        Ok(())
    }

    /// Starts a skill in the very step in which those before it are done, so that no braking comes
    /// between them. It is judged only then. Any other result drops all that wait.
    pub fn append(&mut self, skill: Skill, watch: &mut impl Watch) -> Result<(), NotTaken> {
        match self.activity() {
            Activity::Idle(_) => return self.request(skill, watch),
            _ if self.waiting.len() == MOST_WAITING => return Err(NotTaken::TooMany),
            _ => self.waiting.push_back(skill),
        }
        Ok(())
    }

    /// See [`Server::intend`](crate::skills::Server::intend).
    pub fn intend(&mut self, visits: Vec<Visit>) {
        self.server.intend(visits);
    }

    /// Makes the plan that [`Activity::NeedsPlan`] asks for, and otherwise does nothing. It can take
    /// seconds, so no step does it.
    pub fn plan(&mut self, watch: &mut impl Watch) {
        if self.activity() != Activity::NeedsPlan {
            return;
        }
        if let Some(course) = self.server.next_course(&self.onboard.situation()) {
            // The server keeps the time of each skill.
            self.onboard.follow(course, f64::INFINITY, watch);
        }
        self.go_on(watch);
    }

    /// Drives a prepared course from its start, with no planning and the time limit of a mission.
    /// Its end is told as that of a skill `route` with the id 0.
    pub fn follow(&mut self, course: Arc<Course>, watch: &mut impl Watch) -> Result<(), NotTaken> {
        let path = course.path.for_real_vehicle(self.server.map())?;
        let course = Arc::new(Course { path, ..Arc::unwrap_or_clone(course) });
        let (task, now) = (&self.server.params().task, self.onboard.situation());
        let (first, pose) = (&course.path.points[0], now.senses.measured.pose);
        let stands =
            self.onboard.is_steady && now.senses.measured.speed_mps.abs() < task.stopped_mps;
        if !(stands && matches!(self.activity(), Activity::Idle(_))) {
            return Err(NotTaken::NotFree);
        }
        let off_m = first.at.distance(pose.at());
        let off_deg = libm::acos(first.heading.dot(pose.heading()).clamp(-1.0, 1.0)).to_degrees();
        if off_m > task.home_m || off_deg > task.home_deg {
            return Err(NotTaken::Elsewhere { off_m, off_deg });
        }
        // No skill runs, so this only voids the plan that the next would go on with.
        self.server.fail(String::new(), &now);
        self.route_since_s = Some(now.time_s);
        let time_limit_s = self.server.params().time_limit_s(&course);
        self.onboard.follow(course, time_limit_s, watch);
        Ok(())
    }

    /// The events since the last call, the oldest first. Only the latest 1024 are kept.
    pub fn take_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain(..)
    }

    fn start(&mut self, skill: Skill, watch: &mut impl Watch) -> Result<(), NotTaken> {
        let name = skill.name();
        if !self.server.request(skill, &self.onboard.situation()) {
            self.collect_events(watch);
            return Err(NotTaken::Skill(match self.events.back().map(|event| &event.happening) {
                Some(Happening::SkillEnded(ended)) => ended.cause.clone().unwrap_or_default(),
                _ => String::new(),
            }));
        }
        if self.route_since_s.is_some() {
            self.end_route(Code::Stopped, Some(format!("{name} was requested")), watch);
        }
        self.collect_events(watch);
        Ok(())
    }

    /// Passes the events on, and starts what waits.
    pub(super) fn go_on(&mut self, watch: &mut impl Watch) {
        self.collect_events(watch);
        while let Activity::Idle(result) = self.activity()
            && let Some(next) = self.waiting.pop_front()
        {
            if result != Some(Code::Done) || self.start(next, watch).is_err() {
                self.waiting.clear();
            }
        }
    }

    pub(super) fn end_route(
        &mut self,
        result: Code,
        cause: Option<String>,
        watch: &mut impl Watch,
    ) {
        let Some(since_s) = self.route_since_s.take() else { return };
        let now = self.onboard.situation();
        let (t, pose) = (now.time_s, now.senses.measured.pose);
        let (counterexample, route, contacts) = Default::default();
        let (skill, seconds) = (Some("route"), t - since_s);
        let ended = Ended { id: 0, skill, result, cause, counterexample, route, contacts, seconds };
        let event = Event { happening: Happening::SkillEnded(ended), t, pose };
        watch.event(&event);
        self.result = Some(result);
        self.events.push_back(event);
    }

    fn collect_events(&mut self, watch: &mut impl Watch) {
        for event in self.server.take_events(watch) {
            self.result = event.code().or(self.result);
            self.events.push_back(event);
        }
        while self.events.len() > MOST_WAITING {
            self.events.pop_front();
        }
    }
}
