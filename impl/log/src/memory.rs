//! Converts a pilot's state and its vicinity to records and back. No bit of a double changes.

use anyhow::{Context, Result, ensure};
use fieldproof_checked::chain::monitor::{self, Breach, Reading, Span};
use fieldproof_checked::gear::{self, Direction};
use fieldproof_checked::{WellFormed, chain, guard};
use fieldproof_checks::Named;
use fieldproof_fleet::{Base, Corner, MAX_WALLS, Memory, Projection, Stages, Vicinity};
use fieldproof_map::Point;

use crate::records;

const BREACHES: [(Breach, &str); 4] = [
    (Breach::Speed, "speed"),
    (Breach::Brakes, "brakes"),
    (Breach::Steering, "steering"),
    (Breach::Track, "track"),
];

impl records::Mission {
    pub(crate) fn stages(&self) -> Stages {
        match (self.shielded, &self.contract) {
            (true, Some(_)) => Stages::Shielded,
            (true, None) => Stages::Unguarded,
            (false, _) => Stages::Unshielded,
        }
    }

    /// The guard's parameters, if the chain has the guard.
    pub(crate) fn guard(&self) -> Result<Option<WellFormed<guard::Params>>> {
        let Some(json) = &self.contract else { return Ok(None) };
        let named = serde_json::from_str(json).context("its contract cannot be read")?;
        Ok(Some(Named::from_named("contract", &named).map_err(anyhow::Error::msg)??))
    }
}

impl records::Memory {
    pub(crate) fn new(Memory { base, chain }: &Memory, stages: Stages) -> Self {
        Self {
            stretch: base.stretch as u64,
            segment: base.projection.segment as u64,
            arc_m: base.projection.arc_m,
            cap_mps: base.cap_mps,
            held_steps: chain.held_steps,
            reverse: chain.gear.gear == Direction::Reverse,
            gear_hold: chain.gear.hold,
            guard: (stages == Stages::Shielded).then(|| chain.into()),
        }
    }

    /// The pilot's state. The rest of its base is worked out anew in each step.
    pub(crate) fn memory(&self) -> Result<Memory> {
        let index = |index: u64| usize::try_from(index).unwrap_or(usize::MAX);
        let (segment, arc_m) = (index(self.segment), self.arc_m);
        let base = Base {
            projection: Projection { segment, arc_m, ..Projection::default() },
            stretch: index(self.stretch),
            cap_mps: self.cap_mps,
            ..Base::default()
        };
        let gear = if self.reverse { Direction::Reverse } else { Direction::Forward };
        let (held_steps, gear) = (self.held_steps, gear::State { gear, hold: self.gear_hold });
        let guarded = self.guard.as_ref().map(records::GuardMemory::state).transpose()?;
        Ok(Memory { base, chain: chain::State { held_steps, gear, ..guarded.unwrap_or_default() } })
    }
}

impl From<&chain::State> for records::GuardMemory {
    fn from(&chain::State { guard, monitor, last, running, .. }: &chain::State) -> Self {
        let Reading { time, pose: guard::Pose { position: at, heading }, speed, steering } = last;
        let spans = [monitor.truth, monitor.older, monitor.newer];
        let spans = spans.into_iter().flat_map(|span| [span.speed, span.low, span.high]);
        let breach = BREACHES.iter().find(|(breach, _)| monitor.breach == Some(*breach));
        Self {
            curvature: guard.curvature,
            creeping: guard.creeping,
            running,
            last: vec![time, at.x, at.y, heading.x, heading.y, speed, steering],
            monitor: spans.chain([monitor.age]).collect(),
            breach: breach.map(|&(_, name)| name.into()),
        }
    }
}

impl records::GuardMemory {
    fn state(&self) -> Result<chain::State> {
        let [time, x, y, cos, sin, speed, steering] =
            self.last[..].try_into().ok().context("a reading has 7 numbers")?;
        let (&[truth, older, newer], &[age]) = self.monitor.as_chunks() else {
            anyhow::bail!("the monitor has 10 numbers");
        };
        let [truth, older, newer] =
            [truth, older, newer].map(|[speed, low, high]| Span { speed, low, high });
        let breach = BREACHES.iter().find(|(_, name)| self.breach.as_deref() == Some(name));
        ensure!(breach.is_some() == self.breach.is_some(), "its breach is of no known kind");
        let (position, heading) = (guard::Point { x, y }, guard::Point { x: cos, y: sin });
        Ok(chain::State {
            guard: guard::State { curvature: self.curvature, creeping: self.creeping },
            monitor: monitor::State { truth, older, newer, age, breach: breach.map(|it| it.0) },
            last: Reading { time, pose: guard::Pose { position, heading }, speed, steering },
            running: self.running,
            ..chain::State::default()
        })
    }
}

impl From<&Vicinity> for records::Vicinity {
    fn from(Vicinity { reach_m, walls, corners }: &Vicinity) -> Self {
        let ends = walls.iter().flat_map(|wall| [wall.start, wall.finish]);
        let turns = corners.iter().flat_map(|corner| [corner.before, corner.at, corner.after]);
        Self {
            reach_m: *reach_m,
            walls: ends.flat_map(|end| [end.x, end.y]).collect(),
            solid: walls.iter().map(|wall| wall.solid).collect(),
            corners: turns.flat_map(|point| point.to_array()).collect(),
        }
    }
}

impl records::Vicinity {
    pub(crate) fn vicinity(&self) -> Result<Vicinity> {
        let ((walls, []), (corners, [])) = (self.walls.as_chunks(), self.corners.as_chunks())
        else {
            anyhow::bail!("a wall has 4 numbers, and a corner 6");
        };
        ensure!(walls.len() == self.solid.len(), "the columns of the walls differ in length");
        ensure!(walls.len().max(corners.len()) <= MAX_WALLS, "it has more than {MAX_WALLS} walls");
        let wall = |(&[x, y, to_x, to_y], &solid): (&[f64; 4], &bool)| guard::Wall {
            start: guard::Point { x, y },
            finish: guard::Point { x: to_x, y: to_y },
            solid,
        };
        let corner = |numbers: &[f64; 6]| {
            let [before, at, after] = [0, 2, 4].map(|first| Point::from_slice(&numbers[first..]));
            Corner { before, at, after }
        };
        Ok(Vicinity {
            reach_m: self.reach_m,
            walls: walls.iter().zip(&self.solid).map(wall).collect(),
            corners: corners.iter().map(corner).collect(),
        })
    }
}
