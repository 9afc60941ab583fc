//! Converts the values of a control step to records and back. No bit of a double changes.

use anyhow::{Result, bail, ensure};
use fieldproof_checked::action::Normalised;
use fieldproof_checked::chunk::Station;
use fieldproof_checked::gear::Direction;
use fieldproof_checked::residual::Command;
use fieldproof_fleet::chunk::Refusal;
use fieldproof_fleet::{
    Chunk, ControlRequest, Decision, Hindrance, Memory, Proposal, Stages, Verdict,
};
use fieldproof_map::Pose;
use fieldproof_sim::{Gear, Measured, Object, Report};

use crate::records;

impl From<Command> for records::Command {
    fn from(Command { curvature, speed }: Command) -> Self {
        Self { curvature, speed }
    }
}

impl From<&Measured> for records::Motion {
    fn from(&Measured { pose: Pose { x, y, yaw }, speed_mps, curvature, gear }: &Measured) -> Self {
        let gear = match gear {
            Gear::Low => "low",
            Gear::Neutral => "neutral",
            Gear::Reverse => "reverse",
        };
        Self { x, y, yaw, speed_mps, curvature, gear: gear.into() }
    }
}

impl records::Motion {
    pub(crate) fn measured(&self) -> Result<Measured> {
        let Self { x, y, yaw, speed_mps, curvature, .. } = *self;
        let gear = match &self.gear[..] {
            "low" => Gear::Low,
            "neutral" => Gear::Neutral,
            "reverse" => Gear::Reverse,
            other => bail!("{:?} is no gear", format!("{other:.20}")),
        };
        Ok(Measured { pose: Pose { x, y, yaw }, speed_mps, curvature, gear })
    }
}

impl From<&ControlRequest<'_>> for records::Wish {
    fn from(&ControlRequest { proposal, cap_mps, chunks }: &ControlRequest) -> Self {
        let stop =
            Self { cap_mps, chunks: chunks.iter().map(Into::into).collect(), ..Self::default() };
        match proposal {
            Proposal::Residual { action: Normalised { curvature, speed }, gain } => Self {
                action: Some(records::Command { curvature, speed }),
                gain: Some(gain),
                ..stop
            },
            Proposal::Command(command) => Self { command: Some(command.into()), ..stop },
            Proposal::Stop => stop,
        }
    }
}

impl records::Wish {
    /// The control request of this record. It borrows its chunks from `chunks`, which this fills.
    pub(crate) fn request<'a>(&self, chunks: &'a mut Vec<Chunk>) -> Result<ControlRequest<'a>> {
        *chunks = self.chunks.iter().map(records::Chunk::chunk).collect::<Result<_>>()?;
        let proposal = match (&self.action, self.gain, &self.command) {
            (&Some(records::Command { curvature, speed }), Some(gain), None) => {
                Proposal::Residual { action: Normalised { curvature, speed }, gain }
            }
            (None, None, &Some(records::Command { curvature, speed })) => {
                Proposal::Command(Command { curvature, speed })
            }
            (None, None, None) => Proposal::Stop,
            _ => bail!("a wish is an action with a gain, a command, or neither"),
        };
        Ok(ControlRequest { proposal, cap_mps: self.cap_mps, chunks })
    }
}

impl From<&Chunk> for records::Chunk {
    fn from(Chunk { deadline_s, stations }: &Chunk) -> Self {
        let column = |of: fn(&Station) -> f64| stations.iter().map(of).collect();
        Self {
            deadline_s: *deadline_s,
            arc_m: column(|station| station.arc_m),
            offset_m: column(|station| station.offset_m),
            speed_mps: column(|station| station.speed_mps),
        }
    }
}

impl records::Chunk {
    fn chunk(&self) -> Result<Chunk> {
        let Self { deadline_s, arc_m, offset_m, speed_mps } = self;
        let is_even = arc_m.len() == offset_m.len() && arc_m.len() == speed_mps.len();
        ensure!(is_even, "the columns of a chunk differ in length");
        let stations = (arc_m.iter().zip(offset_m).zip(speed_mps))
            .map(|((&arc_m, &offset_m), &speed_mps)| Station { arc_m, offset_m, speed_mps });
        Ok(Chunk { deadline_s: *deadline_s, stations: stations.collect() })
    }
}

impl From<&Verdict> for records::Verdict {
    fn from(verdict: &Verdict) -> Self {
        let (verdict, refusal) = match verdict {
            Verdict::Accepted { drives: true } => ("drives", None),
            Verdict::Accepted { drives: false } => ("accepted", None),
            Verdict::Late => ("late", None),
            Verdict::TooMany => ("too_many", None),
            Verdict::Refused(refusal) => ("refused", Some(refusal.into())),
        };
        Self { verdict: verdict.into(), refusal }
    }
}

impl From<&Refusal> for records::Refusal {
    fn from(&Refusal { rule, index, point, quantity, value, limit }: &Refusal) -> Self {
        let [rule, quantity] = [serde_json::json!(rule), serde_json::json!(quantity)]
            .map(|name| name.as_str().unwrap_or_default().into());
        let point = point.into_iter().flatten().collect();
        Self { rule, index: index as u64, point, quantity, value, limit }
    }
}

impl records::Outcome {
    pub(crate) fn new(
        decision: &Decision,
        verdicts: &[Verdict],
        memory: &Memory,
        stages: Stages,
    ) -> Self {
        let Decision { input, safe, command, shift, fault, guarded, .. } = *decision;
        let shift = shift.map(|to| if to == Direction::Reverse { "reverse" } else { "forward" });
        Self {
            base: memory.base.command.into(),
            cross_track_m: input.cross_track,
            half_width_left_m: input.half_width_left,
            half_width_right_m: input.half_width_right,
            direction: input.direction,
            obstacle_distance_m: input.obstacle_distance,
            proposed: records::Command { curvature: input.curvature, speed: input.speed },
            safe: records::Command { curvature: safe.curvature, speed: safe.speed },
            intervened: safe.intervened,
            violated: safe.violated,
            command: command.into(),
            shift: shift.map(Into::into),
            memory: records::Memory::new(memory, stages),
            verdicts: verdicts.iter().map(Into::into).collect(),
            guarded: (fault.and(decision.hindrance()).or(guarded.map(Hindrance::from)))
                .map(|rule| rule.name().into()),
        }
    }
}

impl records::State {
    pub(crate) fn new(step: u64, report: &Report) -> Self {
        let Report { pose, speed_mps, curvature, gear, .. } = *report;
        let vehicle = (&Measured { pose, speed_mps, curvature, gear }).into();
        Self { step, vehicle, digest: report.fold_into(0) }
    }
}

impl From<&Object> for records::Object {
    fn from(object: &Object) -> Self {
        let Object { ref kind, x, y, yaw, length_m, width_m, height_m, vx, vy } = *object;
        Self { kind: kind.to_string(), x, y, yaw, length_m, width_m, height_m, vx, vy }
    }
}

impl From<&records::Object> for Object {
    fn from(object: &records::Object) -> Self {
        let records::Object { ref kind, x, y, yaw, length_m, width_m, height_m, vx, vy } = *object;
        Self { kind: kind[..].into(), x, y, yaw, length_m, width_m, height_m, vx, vy }
    }
}
