//! The ten dense terms.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::reward::{self, Params, Quantities, Terms};
use fieldproof_checked::{Refusal, WellFormed};

use crate::tag::Local;

record! {
    Quantities {
        progress, checkpoints, scouting, in_crop, fuel_energy, ground_energy, crop_area,
        edge_area, cross_track, half_width, action_curvature, action_speed, previous_curvature,
        previous_speed, speed, nearest_obstacle, gear_commands,
    }
}
record! {
    Terms {
        progress, coverage, time, energy, crop, presence, tracking, smoothness, safety, gear,
    }
}

pub(crate) struct DenseTerms;

impl Checked for DenseTerms {
    const NAME: &str = "dense_terms";
    const RULES: &[&str] = &["Reward.denseTerms"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "4 m/s on a dry lane: 1 - 0.25 - 0.3",
            r#"{"progress":0.4,"checkpoints":0,"scouting":false,"in_crop":false,"fuel_energy":2689.8,
                "ground_energy":0,"crop_area":0,"edge_area":0,"cross_track":0,"half_width":3,
                "action_curvature":0,"action_speed":0.5,"previous_curvature":0,"previous_speed":0.5,
                "speed":4,"nearest_obstacle":"inf","gear_commands":0}"#,
        ),
        (
            "4 m/s through crop, 10 m outside the corridor",
            r#"{"progress":0.4,"checkpoints":1,"scouting":true,"in_crop":true,"fuel_energy":2689.8,
                "ground_energy":0,"crop_area":0.636,"edge_area":0,"cross_track":10,"half_width":0.8,
                "action_curvature":0,"action_speed":0.5,"previous_curvature":0,"previous_speed":0.5,
                "speed":4,"nearest_obstacle":6,"gear_commands":0}"#,
        ),
        (
            "so near an obstacle that the closeness is rounded twice",
            r#"{"progress":0.4,"checkpoints":0,"scouting":false,"in_crop":false,"fuel_energy":2689.8,
                "ground_energy":0,"crop_area":0,"edge_area":0,"cross_track":0,"half_width":3,
                "action_curvature":0,"action_speed":0.5,"previous_curvature":0,"previous_speed":0.5,
                "speed":4,"nearest_obstacle":0.005,"gear_commands":0}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("a paid checkpoint", |_, _, o| o.coverage > 0.0),
        ("a checkpoint in crop", |_, i, _| i.scouting & i.in_crop & (i.checkpoints > 0)),
        ("outside the corridor", |_, _, o| o.tracking < 0.0),
        ("a corridor narrower than the vehicle", |p, i, _| i.half_width < p.vehicle_margin),
        ("near an obstacle", |_, _, o| o.safety < 0.0),
        ("no obstacle", |_, i, _| i.nearest_obstacle.is_infinite()),
        ("past the limits of a step, in another variant", |p, i, _| i.progress > p.max_progress),
    ];
    const REFUSALS: &[&str] = &[
        "a quantity is not finite",
        "the nearest obstacle",
        "an energy is negative",
        "an area is negative",
        "the progress is above",
        "the checkpoints are above",
        "a term is not finite",
    ];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Quantities;
    type Out = Terms;

    fn call(p: &Self::Params, i: &Quantities) -> Result<Terms, Refusal> {
        reward::dense_terms(p, i)
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Quantities {
        let nearest = draw.uniform(0.0, 14.0);
        Quantities {
            progress: draw.uniform(0.0, 0.6),
            checkpoints: draw.below(4) as u32,
            scouting: !draw.one_in(3),
            in_crop: draw.one_in(3),
            fuel_energy: draw.uniform(500.0, 4000.0),
            ground_energy: draw.uniform(0.0, 900.0),
            crop_area: draw.uniform(0.0, 0.7),
            edge_area: draw.uniform(0.0, 0.7),
            cross_track: draw.around(0.0, 5.0),
            half_width: draw.uniform(0.0, 4.0),
            action_curvature: draw.around(0.0, 1.0),
            action_speed: draw.around(0.0, 1.0),
            previous_curvature: draw.around(0.0, 1.0),
            previous_speed: draw.around(0.0, 1.0),
            speed: draw.uniform(-1.5, 6.0),
            nearest_obstacle: draw.pick(&[nearest, nearest, nearest, f64::INFINITY]),
            gear_commands: draw.pick(&[0, 0, 1, 3]),
        }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("the most progress of a step", |draw, p, i| i.progress = draw.near(p.max_progress)),
        ("the most checkpoints of a step", |_, p, i| i.checkpoints = p.max_checkpoints),
        ("a checkpoint too many", |_, p, i| i.checkpoints = p.max_checkpoints.saturating_add(1)),
        ("at the edge of the corridor", |draw, p, i| {
            i.cross_track = draw.near_either(i.half_width - p.vehicle_margin)
        }),
        ("a corridor as wide as the vehicle", |draw, p, i| {
            (i.cross_track, i.half_width) = (1e-15, draw.near(p.vehicle_margin));
        }),
        ("an obstacle at the end of its range", |draw, p, i| {
            i.nearest_obstacle = draw.near(p.safety_distance + p.safety_range);
        }),
        ("an obstacle inside the safety distance", |draw, p, i| {
            i.nearest_obstacle = draw.uniform(-2.0, 0.5) * p.safety_distance;
        }),
        ("no energy and no area", |draw, _, i| {
            let mut zeros = [(); 4].map(|()| draw.signed(0.0));
            zeros[draw.below(4)] = draw.near_either(0.0);
            [i.fuel_energy, i.ground_energy, i.crop_area, i.edge_area] = zeros;
        }),
    ];
}
