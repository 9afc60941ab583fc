//! How a vehicle fared among objects.

use std::sync::Arc;

use fieldproof_onboard::time::{STEP_S, time_of};
use serde::{Deserialize, Serialize};

use super::{ByClass, BySeverity, Class, Script, Severity};

/// The identity of an object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// From 0: the scenario's objects, the machines that hide those that emerge, and then the rows.
    pub index: usize,
    /// The object's name in the scenario, or else its kind.
    pub name: Arc<str>,
    /// The kind of object, such as `person`.
    pub kind: Arc<str>,
    /// The object's script. A row has none.
    pub script: Option<Script>,
}

/// The start of a contact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// The object that was touched.
    pub object: Label,
    /// Who moved into whom.
    pub class: Class,
    /// How the contact is judged. A report from before the guard has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    /// The distance of the object's centre east of the map's origin.
    pub x: f64,
    /// The distance of the object's centre north of the map's origin.
    pub y: f64,
    /// The true speed of the vehicle at that instant, negative backwards.
    pub speed_mps: f64,
    /// The speed of the object at that instant.
    pub object_speed_mps: f64,
    /// Whether the object had stood still since a step in which it was in view, and the vehicle has
    /// driven at least the stop distance of its speed in that step.
    pub stood_in_view: bool,
}

impl Contact {
    /// Whether the shield should have prevented this contact.
    pub fn was_avoidable(&self) -> bool {
        self.class == Class::Vehicle && self.stood_in_view
    }
}

/// The totals of a drive among objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Encounters {
    /// The contacts that began, by who moved into whom.
    pub class_count: ByClass,
    /// The contacts that began, by how they are judged.
    #[serde(default)]
    pub severity_count: BySeverity,
    /// The steps in contact.
    pub class_steps: ByClass,
    /// The first [`Self::KEPT_CONTACTS`] contacts.
    pub contacts: Vec<Contact>,
    /// The objects that have shown in a scan.
    pub seen: u64,
    /// The least gap between the body and a person, if there was one.
    pub nearest_person_m: Option<f64>,
    /// The time within [`Self::NEAR_M`] of a person at more than [`Self::FAST_MPS`].
    pub fast_near_person_s: f64,
}

impl Encounters {
    /// A person is near within this gap.
    pub const NEAR_M: f64 = 5.0;
    /// The vehicle is fast above this speed.
    pub const FAST_MPS: f64 = 2.0;
    /// The most contacts that are kept. Later ones are only counted.
    pub const KEPT_CONTACTS: usize = 16;

    /// The first kept contact that the guard is there to prevent.
    pub fn failure(&self) -> Option<&Contact> {
        self.contacts.iter().find(|it| it.severity.is_some_and(Severity::is_failure))
    }

    pub(super) fn make_room(&mut self) {
        self.contacts.reserve(Self::KEPT_CONTACTS - self.contacts.len());
    }

    /// A person who is further off than this changes no total.
    pub(super) fn relevant_gap_m(&self) -> f64 {
        self.nearest_person_m.map_or(f64::INFINITY, |gap_m| gap_m.max(Self::NEAR_M))
    }

    pub(super) fn add(
        &mut self,
        begun: &[Contact],
        touching: Option<Class>,
        person_m: f64,
        speed_mps: f64,
    ) {
        begun.iter().for_each(|contact| self.class_count[contact.class] += 1);
        begun.iter().filter_map(|it| it.severity).for_each(|it| self.severity_count[it] += 1);
        let room = Self::KEPT_CONTACTS - self.contacts.len();
        self.contacts.extend(begun.iter().take(room).cloned());
        if let Some(class) = touching {
            self.class_steps[class] += 1;
        }
        if person_m < self.nearest_person_m.unwrap_or(f64::INFINITY) {
            self.nearest_person_m = Some(person_m);
        }
        if person_m <= Self::NEAR_M && speed_mps.abs() > Self::FAST_MPS {
            let steps = (self.fast_near_person_s / STEP_S).round() as u64;
            self.fast_near_person_s = time_of(steps + 1);
        }
    }
}
