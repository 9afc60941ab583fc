//! What a controller is told between its steps: skills and routes.

use std::sync::Arc;

use super::{Activity, Controller, Guidance, MAX_WAITING, NotTaken};
use crate::course::Course;
use crate::ending::Ending;
use crate::observer::Observer;
use crate::skills::event::{Code, Ended, Event, Happening};
use crate::skills::skill::Skill;

impl Controller<'_> {
    /// Starts a skill in place of all that runs or waits. One that is refused changes nothing.
    pub fn request(&mut self, skill: Skill, observer: &mut impl Observer) -> Result<(), NotTaken> {
        self.start(skill, observer)?;
        self.waiting.clear();
        Ok(())
    }

    /// Starts a skill in the very step in which those before it are done, so that no braking comes
    /// between them. It is judged only then. Any other result drops all that wait.
    pub fn append(&mut self, skill: Skill, observer: &mut impl Observer) -> Result<(), NotTaken> {
        match self.activity() {
            Activity::Idle(_) => return self.request(skill, observer),
            _ if self.waiting.len() == MAX_WAITING => return Err(NotTaken::TooMany),
            _ => self.waiting.push_back(skill),
        }
        Ok(())
    }

    /// Answers a request that could not be read, with the events of a refusal.
    pub fn refuse_request(&mut self, cause: String, observer: &mut impl Observer) {
        if let Some(server) = &mut self.server {
            server.refuse(None, (Code::RefusedRequest, cause), &self.navigator.situation());
        }
        self.collect_events(observer);
    }

    /// Fails the running skill at once, and voids its plan.
    pub fn fail_skill(&mut self, cause: String, observer: &mut impl Observer) {
        if let Some(server) = &mut self.server {
            server.fail(cause, &self.navigator.situation());
        }
        self.start_waiting(observer);
    }

    /// Drives a prepared course from its start, with no planning and the time limit of a mission.
    /// Its end is told as that of a skill `route` with the id 0.
    pub fn follow(
        &mut self,
        course: Arc<Course>,
        observer: &mut impl Observer,
    ) -> Result<(), NotTaken> {
        let course = match &self.server {
            Some(server) => {
                let path = course.path.for_real_vehicle(server.map())?;
                Arc::new(Course { path, ..Arc::unwrap_or_clone(course) })
            }
            None => course,
        };
        self.check_free()?;
        let (params, now) = (self.navigator.params, self.navigator.situation());
        let (task, first, pose) = (&params.task, &course.path.points[0], now.senses.measured.pose);
        let off_m = first.at.distance(pose.at());
        let off_deg = libm::acos(first.heading.dot(pose.heading()).clamp(-1.0, 1.0)).to_degrees();
        if off_m > task.home_m || off_deg > task.home_deg {
            return Err(NotTaken::Elsewhere { off_m, off_deg });
        }
        self.guide_by(Guidance::Route { since_s: now.time_s }, observer);
        let time_limit_s = params.time_limit_s(&course.path);
        self.navigator.follow(course, time_limit_s, observer);
        Ok(())
    }

    pub(super) fn check_free(&self) -> Result<(), NotTaken> {
        let speed_mps = self.senses().measured.speed_mps.abs();
        let stands = self.navigator.is_steady && speed_mps < self.navigator.params.task.stopped_mps;
        let is_free = stands && matches!(self.activity(), Activity::Idle(_));
        is_free.then_some(()).ok_or(NotTaken::NotFree)
    }

    pub(super) fn guide_by(&mut self, guidance: Guidance, observer: &mut impl Observer) {
        (self.guidance, self.route_ending) = (guidance, None);
        // No skill runs, so this only voids the plan that the next would go on with.
        self.fail_skill(String::new(), observer);
    }

    /// The events since the last call, the oldest first. Only the latest 1024 are kept.
    pub fn take_events(&mut self) -> std::collections::vec_deque::Drain<'_, Event> {
        self.events.drain(..)
    }

    fn start(&mut self, skill: Skill, observer: &mut impl Observer) -> Result<(), NotTaken> {
        let name = skill.name();
        let server = self.server.as_mut().ok_or(NotTaken::NoMap)?;
        let taken = server.request(skill, &self.navigator.situation());
        if taken.is_ok() {
            self.end_route(Code::Stopped, Some(&format!("{name} was requested")), observer);
        }
        self.collect_events(observer);
        taken.map_err(NotTaken::Skill)
    }

    /// Passes the events on, and starts what waits.
    pub(super) fn start_waiting(&mut self, observer: &mut impl Observer) {
        self.collect_events(observer);
        while let Activity::Idle(result) = self.activity()
            && let Some(next) = self.waiting.pop_front()
        {
            if result != Some(Code::Done) || self.start(next, observer).is_err() {
                self.waiting.clear();
            }
        }
    }

    /// Ends the route or the coverage, if one guides the vehicle.
    pub(super) fn end_route(
        &mut self,
        result: Code,
        cause: Option<&str>,
        observer: &mut impl Observer,
    ) {
        let (name, since_s) = match self.guidance {
            Guidance::Route { since_s } => ("route", since_s),
            Guidance::Coverage { since_s } => ("cover", since_s),
            _ => return,
        };
        self.coverage.iter_mut().for_each(|coverage| coverage.end(Ending::Interrupted));
        let now = self.navigator.situation();
        let (cause, seconds) = (cause.map(Into::into), now.time_s - since_s);
        let ended = Ended { result, cause, seconds, ..Ended::new(0, Some(name)) };
        self.emit(Event::new(Happening::SkillEnded(ended), &now), observer);
        self.guidance = Guidance::Skills;
    }

    fn collect_events(&mut self, observer: &mut impl Observer) {
        while let Some(event) = self.server.as_mut().and_then(|server| server.events.pop_front()) {
            self.emit(event, observer);
        }
    }

    fn emit(&mut self, event: Event, observer: &mut impl Observer) {
        observer.event(&event);
        self.result = event.code().or(self.result);
        if self.events.len() == self.max_events {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}
