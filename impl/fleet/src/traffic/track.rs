//! What is remembered of one object from step to step.

use fieldproof_map::Point;
use fieldproof_map::geometry::angle;
use fieldproof_sim::{Footprint, Object, Report, STEP_S, Scan};

use super::contact::{self, Class};
use super::{Contact, Label, Severity};
use crate::contract::Guard;

/// A row that is further than this from each of the last rows is a new object.
const JUMP_M: f64 = 3.0;
/// A row that has kept its index and moved no more than this needs no search.
const NUDGE_M: f64 = 0.3;

/// A contact in one step, new or not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub class: Class,
    pub severity: Severity,
    /// Of the vehicle, at the first instant of contact in the step.
    speed_mps: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Track {
    pub label: Label,
    pub footprint: Footprint,
    pub is_person: bool,
    /// How the contact that it is in was judged when it began.
    pub contact: Option<Severity>,
    /// Its speed in the step before.
    earlier_mps: f64,
    /// Where it was when the step began.
    from: Footprint,
    is_seen: bool,
    /// While it stands in view: the most by which the distance driven since some step exceeds the
    /// stop distance of that step. There is none while it moves, or has not been in view since.
    spare_m: Option<f64>,
    /// Whether a new row has taken it over.
    is_taken: bool,
}

impl Track {
    pub fn new(object: &Object, label: &Label) -> Self {
        let (footprint, is_person) = (object.footprint(), object.is_person());
        Self { label: label.clone(), footprint, is_person, from: footprint, ..Self::default() }
    }

    /// Whether the object shows for the first time, in a scan from an origin and a heading.
    #[inline]
    pub fn detect(
        &mut self,
        object: &Object,
        scan: &Scan,
        at: (Point, Point),
        stop_m: f64,
    ) -> bool {
        let stands = object.velocity_mps() == Point::ZERO;
        if !stands {
            self.spare_m = None;
        }
        if !object.may_be_within(scan.reach_m, at.0) {
            return false;
        }
        let local = || self.footprint.seen_from(at.0, at.1);
        if stands && (self.spare_m.is_some() || local().is_in_view_of(scan)) {
            self.spare_m = Some(self.spare_m.map_or(-stop_m, |spare_m| spare_m.max(-stop_m)));
        }
        let is_new = !self.is_seen && local().shows_in(scan);
        self.is_seen |= is_new;
        is_new
    }

    /// Moves its object as the footprint has moved in this step.
    #[inline]
    pub fn update_object(&mut self, object: &mut Object) {
        let Self { footprint: at, from, .. } = *self;
        self.earlier_mps = object.velocity_mps().length();
        (object.vx, object.vy) = ((at.centre - from.centre) / STEP_S).into();
        (object.x, object.y) = at.centre.into();
        if at.heading != from.heading {
            object.yaw = angle(at.heading);
        }
    }

    /// Its contact in this step with a body that went from one place and speed to another.
    pub fn touch(
        &self,
        guard: &Guard,
        object: &Object,
        body: [Footprint; 2],
        [from_mps, to_mps]: [f64; 2],
    ) -> Option<Touch> {
        let motion = [self.from, self.footprint];
        let share = contact::first_touch(body, motion)?;
        // A row stays where it is put, and only says how it moves.
        let stated =
            if motion[0] == motion[1] { object.velocity_mps() * STEP_S } else { Point::ZERO };
        let speed_mps = from_mps + share * (to_mps - from_mps);
        // A script halts its object in the step in which it arrives, and that is no standing thing.
        let now_mps = object.velocity_mps().length();
        let object_mps = if now_mps > 0.0 { now_mps } else { self.earlier_mps };
        let severity = Severity::of(guard, speed_mps.abs(), object_mps, share == 0.0);
        Some(Touch { class: contact::class(body, motion, stated, share), severity, speed_mps })
    }

    /// Whether a touch is a new contact. One that lasts is new again if it was no collision, and
    /// the vehicle is now above the creep.
    pub fn begins(&self, guard: &Guard, touch: &Touch) -> bool {
        let is_above_creep = touch.speed_mps.abs() > guard.creep_mps;
        self.contact.is_none_or(|begun| !begun.is_collision(false) && is_above_creep)
    }

    pub fn begin(&mut self, touch: Touch, object: &Object, report: &Report) -> Contact {
        let Touch { class, severity, speed_mps } = touch;
        self.contact = Some(severity);
        let stands = object.velocity_mps() == Point::ZERO;
        let has_room = self.spare_m.is_some_and(|spare_m| spare_m + report.distance_m >= 0.0);
        Contact {
            object: self.label.clone(),
            class,
            severity: Some(severity),
            x: object.x,
            y: object.y,
            speed_mps,
            object_speed_mps: object.velocity_mps().length(),
            stood_in_view: stands && has_room,
        }
    }

    #[inline]
    pub fn end_step(&mut self, is_touching: bool, driven_m: f64) {
        (self.contact, self.from) = (self.contact.filter(|_| is_touching), self.footprint);
        self.spare_m = self.spare_m.map(|spare_m| spare_m + driven_m);
    }
}

/// Adds a track for each row, which keeps the memory of the earlier row that it succeeds.
pub(super) fn associate(earlier: &mut [Track], rows: &[Object], first: usize, to: &mut Vec<Track>) {
    let moved_m = |track: &Track, row: &Object| {
        let is_alike = track.label.kind == row.kind;
        let stated_m = row.velocity_mps().length() * STEP_S;
        if is_alike { track.footprint.centre.distance(row.at()) - stated_m } else { f64::INFINITY }
    };
    let has_stayed = |track: &Track, row: &Object| moved_m(track, row) <= NUDGE_M;
    for (track, row) in earlier.iter_mut().zip(rows) {
        track.is_taken = has_stayed(track, row);
    }
    for (index, row) in rows.iter().enumerate() {
        let same = earlier.get(index).filter(|track| has_stayed(track, row)).map(|_| index);
        let nearest = || {
            let free = earlier.iter().enumerate().filter(|(_, track)| !track.is_taken);
            let near = free.map(|(at, track)| (at, moved_m(track, row)));
            near.filter(|it| it.1 <= JUMP_M).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
        };
        let (index, name, kind) = (first + index, row.kind.clone(), row.kind.clone());
        let mut track = Track::new(row, &Label { index, name, kind, script: None });
        if let Some(before) = same.or_else(nearest).map(|at| &mut earlier[at]) {
            before.is_taken = true;
            (track.is_seen, track.contact) = (before.is_seen, before.contact);
            track.spare_m = before.spare_m.filter(|_| before.footprint == track.footprint);
        }
        to.push(track);
    }
}
