//! Chunks at the edge of each rule.

use fieldproof_cases::{Boundary, Draw};
use fieldproof_checked::chunk::{
    Ground, LEAST_GAP, MOST_STATIONS, START_ARC, START_OFFSET, START_SLOPE, START_SPEED, Station,
    Vehicle,
};

use super::wire::{Chunk, Limits, Proposed};

/// Along a straight lane at walking pace.
fn straight(count: usize) -> Proposed {
    let vehicle = Vehicle {
        arc: 0.0,
        offset: 0.0,
        slope: 0.0,
        speed: 1.0,
        backwards: false,
        end_arc: 200.0,
        max_acceleration: 1.5,
    };
    let station = |index| Station { arc_m: index as f64, offset_m: 0.0, speed_mps: 1.0 };
    let lane = Ground {
        least_curvature: 0.0,
        most_curvature: 0.0,
        half_width_left: 3.0,
        half_width_right: 3.0,
        speed_cap: 5.0,
        obstacle_distance: f64::INFINITY,
    };
    Proposed { vehicle, stations: (0..count).map(station).collect(), ground: vec![lane; count] }
}

/// Changes one of the stations and its ground, if there is any.
fn at_any(draw: &mut Draw, i: &mut Proposed, change: fn(&mut Draw, &mut Station, &mut Ground)) {
    let index = draw.below(i.stations.len());
    if let Some((station, ground)) = i.stations.get_mut(index).zip(i.ground.get_mut(index)) {
        change(draw, station, ground);
    }
}

type Setter = fn(&mut Proposed, f64);

/// Sets a number to a value that breaks a bound, and then near the limit that the checker names.
fn on_limit(draw: &mut Draw, p: &Limits, i: &mut Proposed, beyond: f64, set: Setter) {
    set(i, beyond);
    if let Some(breach) = draw.ask::<Chunk>(p, i).and_then(|out| out.breaches.first().copied()) {
        set(i, draw.near(breach.limit));
    }
}

fn set_last_offset(i: &mut Proposed, offset_m: f64) {
    i.stations.last_mut().into_iter().for_each(|last| last.offset_m = offset_m);
}

pub(super) const START: &[Boundary<Chunk>] = &[
    ("about the most stations", |draw, _, i| {
        // Rarely, since they are long.
        let count = if draw.one_in(40) { MOST_STATIONS + draw.below(2) } else { draw.below(3) };
        *i = straight(count);
    }),
    ("the least gap", |draw, _, i| {
        *i = straight(2);
        i.stations[1].arc_m = draw.near(LEAST_GAP);
    }),
    ("each tolerance of the start", |draw, _, i| {
        *i = straight(2);
        let Vehicle { arc, offset, slope, speed, .. } = &mut i.vehicle;
        match draw.below(4) {
            0 => *arc = draw.near_either(START_ARC),
            1 => *offset = draw.near_either(START_OFFSET),
            2 => *slope = draw.near_either(START_SLOPE),
            _ => *speed += draw.near_either(START_SPEED),
        }
    }),
    ("a start that is far off", |draw, _, i| {
        let Vehicle { arc, offset, slope, speed, .. } = &mut i.vehicle;
        *[arc, offset, slope, speed][draw.below(4)] += draw.signed(1.5);
    }),
];

pub(super) const CORRIDOR: &[Boundary<Chunk>] = &[
    ("a stand at the end of the stretch", |draw, _, i| {
        if let Some(last) = i.stations.last_mut() {
            (last.speed_mps, i.vehicle.end_arc) = (draw.signed(0.0), draw.near(last.arc_m));
        }
    }),
    ("too little ground", |_, _, i| _ = i.ground.pop()),
    ("on a fence", |draw, p, i| {
        i.stations.last_mut().into_iter().for_each(|last| last.arc_m += 30.0);
        let beyond_m = draw.signed(4.0);
        on_limit(draw, p, i, beyond_m, set_last_offset);
    }),
    ("on the way back to a fence of 0", |draw, p, i| {
        let narrow = draw.below(2);
        for ground in i.ground.iter_mut().skip(narrow) {
            (ground.half_width_left, ground.half_width_right) = (1.0, 0.5);
        }
        i.stations.truncate(2);
        i.vehicle.offset = i.stations.first().map_or(0.0, |first| first.offset_m);
        let beyond_m = 1.1 * i.vehicle.offset;
        on_limit(draw, p, i, beyond_m, set_last_offset);
    }),
    ("a vehicle on its fence", |draw, p, i| {
        *i = straight(2);
        i.vehicle.offset = draw.near(3.0 - p.vehicle_margin - p.fence_margin);
        i.stations.iter_mut().for_each(|station| station.offset_m = i.vehicle.offset - 0.1);
        i.ground[1].half_width_left = 1.0;
    }),
    ("near the centre of a bend", |draw, _, i| {
        *i = straight(2);
        i.vehicle.offset = 1.0;
        i.stations.iter_mut().for_each(|station| station.offset_m = 1.0);
        i.ground[0].most_curvature = draw.near(0.9);
    }),
];

pub(super) const MOTION: &[Boundary<Chunk>] = &[
    ("a bend at the steering limit", |draw, p, i| {
        *i = straight(2);
        i.ground[0].least_curvature = draw.near(-p.max_curvature);
        i.ground[1].most_curvature = draw.near(p.max_curvature);
    }),
    ("a kink", |draw, _, i| {
        if let [_, .., last] = &mut i.stations[..] {
            last.offset_m += draw.signed(0.7);
        }
    }),
    ("a sharp bend", |draw, _, i| {
        at_any(draw, i, |draw, _, ground| ground.least_curvature = draw.uniform(-0.4, -0.2));
    }),
    ("at a cap", |draw, _, i| {
        at_any(draw, i, |draw, station, ground| {
            ground.speed_cap = draw.near(station.speed_mps.abs());
        });
    }),
    ("too near the end to brake", |draw, _, i| {
        i.vehicle.end_arc =
            i.stations.last().map_or(0.0, |last| last.arc_m) + draw.uniform(0.0, 0.5);
    }),
    ("at the limit of a gear", |draw, p, i| {
        *i = straight(2);
        i.vehicle.backwards = draw.one_in(2);
        i.vehicle.speed = draw.near(if i.vehicle.backwards { p.min_speed } else { p.max_speed });
        i.stations.iter_mut().for_each(|station| station.speed_mps = i.vehicle.speed);
        i.ground.iter_mut().for_each(|ground| ground.speed_cap = 9.0);
    }),
    ("against the way of the path", |draw, _, i| {
        at_any(draw, i, |draw, station, _| station.speed_mps = draw.near_either(0.0));
    }),
    ("fast in a corner", |draw, _, i| {
        (i.vehicle.backwards, i.vehicle.speed) = (false, draw.uniform(3.5, 4.0));
        i.stations.iter_mut().for_each(|station| station.speed_mps = i.vehicle.speed);
        for ground in &mut i.ground {
            (ground.speed_cap, ground.most_curvature) = (5.0, 0.13);
        }
    }),
    ("at the vehicle's acceleration", |draw, _, i| {
        i.stations.truncate(2);
        i.stations.last_mut().into_iter().for_each(|last| last.speed_mps *= 1.1);
        i.vehicle.max_acceleration = draw.pick(&[-1.0, 0.01]);
    }),
    ("at the limit of the brakes", |draw, p, i| {
        *i = straight(2);
        i.stations[1] =
            Station { arc_m: draw.near(0.5 / p.envelope_deceleration), ..Station::default() };
    }),
    ("just room to stop", |draw, p, i| {
        on_limit(draw, p, i, 0.0, |i, free_m| {
            i.ground.last_mut().into_iter().for_each(|last| last.obstacle_distance = free_m);
        });
    }),
    ("a stand before an obstacle", |draw, _, i| {
        *i = straight(3);
        i.stations[1..].iter_mut().for_each(|station| station.speed_mps = draw.signed(0.0));
        let free_m = draw.pick(&[-1.0, f64::NAN, f64::NEG_INFINITY]);
        i.ground[draw.pick(&[1, 2, 2])].obstacle_distance = free_m;
    }),
];

pub(super) fn edges(mut add: impl FnMut(&str, Proposed)) {
    for count in [0, 1, 2, MOST_STATIONS, MOST_STATIONS + 1] {
        add("each side of the counts", straight(count));
    }
    // A straight chunk of three stations at a steady speed, with a change.
    let mut steady = |why, speed_mps: f64, change: fn(&mut Proposed)| {
        let mut i = straight(3);
        (i.vehicle.backwards, i.vehicle.speed) = (speed_mps < 0.0, speed_mps);
        i.stations.iter_mut().for_each(|station| station.speed_mps = speed_mps);
        change(&mut i);
        add(why, i);
    };
    for speed_mps in [3.3, 3.7, 4.1, 4.7] {
        steady("too fast for a corner", speed_mps, |i| i.ground[1].most_curvature = 0.17);
    }
    steady("too fast backwards", -1.6, |_| ());
    steady("no room to stop backwards", -1.0, |i| i.ground[1].obstacle_distance = 2.0);
    steady("a kink before a long gap", 1.0, |i| {
        (i.stations[2].arc_m, i.stations[2].offset_m) = (6.0, 1.8);
    });
    steady("far away on the other side", 1.0, |i| {
        i.vehicle.offset = -0.4;
        (i.stations[2].arc_m, i.stations[2].offset_m) = (190.0, 2.5);
    });
}
