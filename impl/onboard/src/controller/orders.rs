//! What a controller is told between its steps: skills and routes.

use std::borrow::Cow;
use std::sync::Arc;

use fieldproof_map::Pose;
use fieldproof_map::geometry::wrap;

use super::{Activity, Controller, Guidance, MAX_WAITING, NotTaken};
use crate::course::Course;
use crate::ending::Ending;
use crate::observer::Observer;
use crate::sensors::Measured;
use crate::skills::event::{Code, Ended, Event, Happening};
use crate::skills::skill::Skill;

impl Controller<'_> {
    /// Starts a skill in place of all that runs or waits. One that is refused changes nothing.
    /// Without a farm's map only [`Skill::Stop`] is taken.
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
            _ if self.server.is_none() => return Err(NotTaken::NoMap),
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
        let mut course = Course { resumes_at: None, ..Arc::unwrap_or_clone(course) };
        if let Some(server) = &self.server {
            course.path = course.path.for_real_vehicle(server.map())?;
        }
        self.check_free_at(course.path.points[0].station().pose())?;
        self.guide_by(Guidance::Route { since_s: self.navigator.clock.time_s }, observer);
        let time_limit_s = self.navigator.params.time_limit_s(&course.path);
        // A route may end where it starts. One with fields has its phases to tell the two apart.
        let home_after_m =
            if course.fields.is_empty() { 0.5 * course.path.length_m() } else { 0.0 };
        self.navigator.follow(course.into(), time_limit_s, observer);
        self.navigator.tracker.home_after_m = home_after_m;
        Ok(())
    }

    /// Refuses a start unless the vehicle stands at a pose, with nothing to do.
    pub(super) fn check_free_at(&self, start: Pose) -> Result<(), NotTaken> {
        let (task, Measured { pose, speed_mps, .. }) =
            (&self.navigator.params.task, self.senses().measured);
        let stands = self.navigator.is_steady && speed_mps.abs() < task.stopped_mps;
        if !(stands && matches!(self.activity(), Activity::Idle(_))) {
            return Err(NotTaken::NotFree);
        }
        let off_m = start.at().distance(pose.at());
        let off_deg = wrap(start.yaw - pose.yaw).abs().to_degrees();
        let is_there = off_m <= task.home_m && off_deg <= task.home_deg;
        is_there.then_some(()).ok_or(NotTaken::Elsewhere { off_m, off_deg })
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
        let taken = match (&mut self.server, skill) {
            (Some(server), skill) => server.request(skill, &self.navigator.situation()),
            (None, Skill::Stop {}) => Ok(()),
            (None, _) => return Err(NotTaken::NoMap),
        };
        if taken.is_ok() {
            self.end_route(Code::Stopped, Some(format!("{name} was requested").into()), observer);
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
        cause: Option<Cow<'static, str>>,
        observer: &mut impl Observer,
    ) {
        let (name, since_s) = match self.guidance {
            Guidance::Route { since_s } => ("route", since_s),
            Guidance::Coverage { since_s } => ("cover", since_s),
            _ => return,
        };
        self.coverage.iter_mut().for_each(|coverage| coverage.end(Ending::Interrupted));
        let now = self.navigator.situation();
        let seconds = now.time_s - since_s;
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
