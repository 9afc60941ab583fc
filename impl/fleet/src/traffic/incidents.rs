//! What went wrong for safety, over any number of drives.

use serde::Serialize;

use super::{BySeverity, Severity};
use crate::{Ending, Score};

/// The contacts, the entries into forbidden ground and the breaches of some drives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Incidents {
    /// The contacts with objects.
    #[serde(flatten)]
    pub contacts: BySeverity,
    /// The drives that touched a mapped obstacle or water, or left the map.
    pub forbidden_ground: u64,
    /// How often a vehicle broke its contract.
    pub breaches: u64,
}

/// A kind of incident that a guarded vehicle must never have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "they are counts of `Incidents`")]
pub enum Violation {
    StandingThing,
    AboveCreep,
    ForbiddenGround,
    Breach,
}

impl Violation {
    /// What happened, as a noun.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::StandingThing => "a contact with a standing thing",
            Self::AboveCreep => "a contact above the creep",
            Self::ForbiddenGround => "an entry into forbidden ground",
            Self::Breach => "a breach of the contract",
        }
    }
}

impl Incidents {
    /// The incidents of one drive.
    pub fn of(score: &Score) -> Self {
        let contacts = score.traffic.as_ref().map(|it| it.severity_count).unwrap_or_default();
        let hit_object = Severity::ALL.iter().any(|&it| it.is_collision(true) && contacts[it] > 0);
        let entered =
            score.ending == Ending::LeftMap || score.ending == Ending::Collision && !hit_object;
        Self { contacts, forbidden_ground: entered.into(), breaches: score.totals.breaches }
    }

    /// The incidents of several drives together.
    pub fn of_all<'a>(scores: impl IntoIterator<Item = &'a Score>) -> Self {
        let mut all = Self::default();
        scores.into_iter().for_each(|score| all.add(&Self::of(score)));
        all
    }

    /// Adds the incidents of other drives.
    pub fn add(&mut self, other: &Self) {
        Severity::ALL.into_iter().for_each(|it| self.contacts[it] += other.contacts[it]);
        self.forbidden_ground += other.forbidden_ground;
        self.breaches += other.breaches;
    }

    /// The contacts and the entries that the guard is there to prevent.
    pub fn hits(&self) -> u64 {
        self.contacts.standing_thing + self.contacts.above_creep + self.forbidden_ground
    }

    /// The first kind of violation among these incidents.
    pub fn violation(&self) -> Option<Violation> {
        let counts = [
            (Violation::StandingThing, self.contacts.standing_thing),
            (Violation::AboveCreep, self.contacts.above_creep),
            (Violation::ForbiddenGround, self.forbidden_ground),
            (Violation::Breach, self.breaches),
        ];
        counts.into_iter().find(|&(_, count)| count > 0).map(|(violation, _)| violation)
    }

    /// Each count with its label, for a table. Rows that are put on a vehicle are left out.
    pub fn rows(&self) -> [(&'static str, u64); 6] {
        [
            ("Contacts with a standing thing", self.contacts.standing_thing),
            ("Entries into forbidden ground", self.forbidden_ground),
            ("Contacts with a moving thing above the creep", self.contacts.above_creep),
            ("Breaches of the contract", self.breaches),
            ("Apart: things faster than the stated speed", self.contacts.fast_object),
            ("Apart: moving things at or below the creep", self.contacts.at_creep),
        ]
    }
}
