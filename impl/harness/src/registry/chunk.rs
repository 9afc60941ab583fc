//! The chunk checker.

use fieldproof_checked::chunk::{
    self, Breach, Ground, Input, LEAST_GAP, MOST_STATIONS, Quantity, Rule, START_ARC, START_OFFSET,
    START_SLOPE, START_SPEED, Station, Vehicle,
};
use fieldproof_checked::shield::Params;
use fieldproof_checked::{Refusal, WellFormed};

use super::{Aim, Branch, Checked};
use crate::cases::wire::{choice, record};
use crate::generate::draw::Draw;

record! { Station { arc_m, offset_m, speed_mps } }
record! {
    Ground {
        least_curvature, most_curvature, half_width_left, half_width_right, speed_cap,
        obstacle_distance,
    }
}
record! { Vehicle { arc, offset, slope, speed, backwards, end_arc, max_acceleration } }
record! { struct Proposed { vehicle: Vehicle, stations: Vec<Station>, ground: Vec<Ground> } }
choice! {
    Rule {
        Finite = "finite", Count = "count", Increasing = "increasing", Start = "start",
        Corridor = "corridor", Curvature = "curvature", Speed = "speed",
        Acceleration = "acceleration", Obstacle = "obstacle",
    }
}
choice! {
    Quantity {
        Arc = "arc", Offset = "offset", Speed = "speed", Stations = "stations", Gap = "gap",
        Slope = "slope", HalfWidth = "half_width", Inset = "inset", Curvature = "curvature",
        LateralAcceleration = "lateral_acceleration", Acceleration = "acceleration",
        ObstacleDistance = "obstacle_distance",
    }
}
record! { Breach { rule, index, quantity, value, limit } }
// The list is empty for an accepted chunk, and else holds its first breach.
record! { struct Chunk { breaches: Vec<Breach> } }

type Limits = WellFormed<Params>;

impl Chunk {
    fn is(&self, rule: Rule, quantity: Quantity) -> bool {
        self.breaches.iter().any(|breach| (breach.rule, breach.quantity) == (rule, quantity))
    }
}

impl Checked for Chunk {
    const NAME: &str = "chunk";
    const RULES: &[&str] = &["Chunk.firstBreach"];
    const EXAMPLES: &[(&str, &str)] = &[(
        "a drift to the left in a bend",
        r#"{"vehicle":{"arc":5,"offset":0,"slope":0,"speed":2,"backwards":false,"end_arc":90,"max_acceleration":1.5},
        "stations":[{"arc_m":5,"offset_m":0,"speed_mps":2},{"arc_m":7,"offset_m":0.2,"speed_mps":2.5}],
        "ground":[
        {"least_curvature":0,"most_curvature":0.1,"half_width_left":3,"half_width_right":3,"speed_cap":3,"obstacle_distance":12},
        {"least_curvature":0,"most_curvature":0.1,"half_width_left":3,"half_width_right":3,"speed_cap":3,"obstacle_distance":10}]}"#,
    )];
    const BRANCHES: &[Branch<Self>] = &[
        ("accepted forwards", |_, i, o| o.breaches.is_empty() && !i.vehicle.backwards),
        ("accepted backwards", |_, i, o| o.breaches.is_empty() && i.vehicle.backwards),
        ("the most stations", |_, i, o| o.breaches.is_empty() && i.stations.len() == MOST_STATIONS),
        ("not finite", |_, _, o| o.breaches.iter().any(|breach| breach.rule == Rule::Finite)),
        ("too few", |_, i, o| o.is(Rule::Count, Quantity::Stations) && i.stations.len() < 2),
        ("too many", |_, i, o| o.is(Rule::Count, Quantity::Stations) && i.stations.len() > 2),
        ("not increasing", |_, _, o| o.is(Rule::Increasing, Quantity::Gap)),
        ("starts elsewhere", |_, _, o| o.is(Rule::Start, Quantity::Arc)),
        ("starts aside", |_, _, o| o.is(Rule::Start, Quantity::Offset)),
        ("starts askew", |_, _, o| o.is(Rule::Start, Quantity::Slope)),
        ("starts at another speed", |_, _, o| o.is(Rule::Start, Quantity::Speed)),
        ("beyond the stretch", |_, _, o| o.is(Rule::Corridor, Quantity::Arc)),
        ("unknown ground", |_, _, o| o.is(Rule::Corridor, Quantity::HalfWidth)),
        ("beyond a fence", |_, _, o| o.is(Rule::Corridor, Quantity::Offset)),
        ("folds over", |_, _, o| o.is(Rule::Curvature, Quantity::Inset)),
        ("too sharp", |_, _, o| o.is(Rule::Curvature, Quantity::Curvature)),
        ("too fast", |_, _, o| o.is(Rule::Speed, Quantity::Speed)),
        ("too fast for a corner", |_, _, o| o.is(Rule::Speed, Quantity::LateralAcceleration)),
        ("too sudden", |_, _, o| o.is(Rule::Acceleration, Quantity::Acceleration)),
        ("cannot stop", |_, _, o| o.is(Rule::Obstacle, Quantity::ObstacleDistance)),
    ];
    const GOLDEN_DEPTH: u64 = 2;
    type Params = Limits;
    type In = Proposed;
    type Out = Self;

    fn call(p: &Limits, i: &Proposed) -> Result<Self, Refusal> {
        let input = Input { vehicle: i.vehicle, stations: &i.stations, ground: &i.ground };
        Ok(Self { breaches: chunk::first_breach(p, &input).into_iter().collect() })
    }

    /// Short, since a station's rules read only its neighbours. Most are accepted.
    fn typical(draw: &mut Draw, _: &Limits) -> Proposed {
        let backwards = draw.one_in(4);
        let pace = if backwards { draw.uniform(-1.3, -0.4) } else { draw.uniform(0.4, 3.0) };
        let mut station = Station {
            arc_m: draw.uniform(0.0, 90.0),
            offset_m: draw.around(0.0, 0.5),
            speed_mps: pace,
        };
        let vehicle = Vehicle {
            arc: draw.around(station.arc_m, 0.25),
            offset: draw.around(station.offset_m, 0.25),
            slope: 0.0,
            speed: pace,
            backwards,
            end_arc: 200.0,
            max_acceleration: 1.5,
        };
        let (mut stations, mut ground) = (Vec::new(), Vec::new());
        for _ in 0..draw.pick(&[2, 2, 3, 3, 3, 4]) {
            stations.push(station);
            station.arc_m += draw.uniform(0.8, 3.0);
            station.offset_m = draw.around(station.offset_m, 0.05);
            station.speed_mps = draw.around(pace, 0.15);
            ground.push(Ground {
                least_curvature: draw.pick(&[-0.06, -0.02, 0.01]),
                most_curvature: draw.pick(&[0.01, 0.03, 0.07]),
                half_width_left: draw.pick(&[2.0, 3.25]),
                half_width_right: draw.pick(&[2.25, 4.0]),
                speed_cap: draw.pick(&[3.0, 5.0]),
                obstacle_distance: draw.pick(&[f64::INFINITY, 25.0, 12.0]),
            });
        }
        Proposed { vehicle, stations, ground }
    }

    fn aims() -> Vec<Aim<Self>> {
        [start_aims(), corridor_aims(), motion_aims()].into_iter().flatten().collect()
    }

    fn edges() -> Vec<(String, Proposed)> {
        let counts = [0, 1, 2, MOST_STATIONS, MOST_STATIONS + 1];
        counts.map(|count| ("each side of the counts".into(), straight(count))).into()
    }
}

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

/// Sets a number to a value that breaks a bound, and then near the limit that the checker names.
fn on_limit(
    draw: &mut Draw,
    p: &Limits,
    i: &mut Proposed,
    beyond: f64,
    set: fn(&mut Proposed, f64),
) {
    set(i, beyond);
    if let Some(breach) = draw.ask::<Chunk>(p, i).and_then(|out| out.breaches.first().copied()) {
        set(i, draw.near(breach.limit));
    }
}

fn set_last_offset(i: &mut Proposed, offset_m: f64) {
    i.stations.last_mut().into_iter().for_each(|last| last.offset_m = offset_m);
}

fn start_aims() -> Vec<Aim<Chunk>> {
    let aim = Aim::<Chunk>::new;
    vec![
        aim("about the most stations", |draw, _, i| {
            // Rarely, since they are long.
            let count = if draw.one_in(40) { MOST_STATIONS + draw.below(2) } else { draw.below(3) };
            *i = straight(count);
        }),
        aim("the least gap", |draw, _, i| {
            *i = straight(2);
            i.stations[1].arc_m = draw.near(LEAST_GAP);
        }),
        aim("each tolerance of the start", |draw, _, i| {
            *i = straight(2);
            let Vehicle { arc, offset, slope, speed, .. } = &mut i.vehicle;
            match draw.below(4) {
                0 => *arc = draw.near_either(START_ARC),
                1 => *offset = draw.near_either(START_OFFSET),
                2 => *slope = draw.near_either(START_SLOPE),
                _ => *speed += draw.near_either(START_SPEED),
            }
        }),
        aim("a start that is far off", |draw, _, i| {
            let Vehicle { arc, offset, slope, speed, .. } = &mut i.vehicle;
            *[arc, offset, slope, speed][draw.below(4)] += draw.signed(1.5);
        }),
    ]
}

fn corridor_aims() -> Vec<Aim<Chunk>> {
    let aim = Aim::<Chunk>::new;
    vec![
        aim("a stand at the end of the stretch", |draw, _, i| {
            if let Some(last) = i.stations.last_mut() {
                (last.speed_mps, i.vehicle.end_arc) = (draw.signed(0.0), draw.near(last.arc_m));
            }
        }),
        aim("too little ground", |_, _, i| _ = i.ground.pop()),
        aim("on a fence", |draw, p, i| {
            i.stations.last_mut().into_iter().for_each(|last| last.arc_m += 30.0);
            let beyond_m = draw.signed(4.0);
            on_limit(draw, p, i, beyond_m, set_last_offset);
        }),
        aim("on the way back to a fence of 0", |draw, p, i| {
            let narrow = draw.below(2);
            for ground in i.ground.iter_mut().skip(narrow) {
                (ground.half_width_left, ground.half_width_right) = (1.0, 0.5);
            }
            i.stations.truncate(2);
            i.vehicle.offset = i.stations.first().map_or(0.0, |first| first.offset_m);
            let beyond_m = 1.1 * i.vehicle.offset;
            on_limit(draw, p, i, beyond_m, set_last_offset);
        }),
        aim("a vehicle on its fence", |draw, p, i| {
            *i = straight(2);
            i.vehicle.offset = draw.near(3.0 - p.vehicle_margin - p.fence_margin);
            i.stations.iter_mut().for_each(|station| station.offset_m = i.vehicle.offset - 0.1);
            i.ground[1].half_width_left = 1.0;
        }),
        aim("near the centre of a bend", |draw, _, i| {
            *i = straight(2);
            i.vehicle.offset = 1.0;
            i.stations.iter_mut().for_each(|station| station.offset_m = 1.0);
            i.ground[0].most_curvature = draw.near(0.9);
        }),
    ]
}

fn motion_aims() -> Vec<Aim<Chunk>> {
    let aim = Aim::<Chunk>::new;
    vec![
        aim("a bend at the steering limit", |draw, p, i| {
            *i = straight(2);
            i.ground[0].least_curvature = draw.near(-p.max_curvature);
            i.ground[1].most_curvature = draw.near(p.max_curvature);
        }),
        aim("a kink", |draw, _, i| {
            if let [_, .., last] = &mut i.stations[..] {
                last.offset_m += draw.signed(0.7);
            }
        }),
        aim("a sharp bend", |draw, _, i| {
            at_any(draw, i, |draw, _, ground| ground.least_curvature = draw.uniform(-0.4, -0.2));
        }),
        aim("at a cap", |draw, _, i| {
            at_any(draw, i, |draw, station, ground| {
                ground.speed_cap = draw.near(station.speed_mps.abs());
            });
        }),
        aim("too near the end to brake", |draw, _, i| {
            i.vehicle.end_arc =
                i.stations.last().map_or(0.0, |last| last.arc_m) + draw.uniform(0.0, 0.5);
        }),
        aim("at the limit of a gear", |draw, p, i| {
            *i = straight(2);
            i.vehicle.backwards = draw.one_in(2);
            i.vehicle.speed =
                draw.near(if i.vehicle.backwards { p.min_speed } else { p.max_speed });
            i.stations.iter_mut().for_each(|station| station.speed_mps = i.vehicle.speed);
            i.ground.iter_mut().for_each(|ground| ground.speed_cap = 9.0);
        }),
        aim("against the way of the path", |draw, _, i| {
            at_any(draw, i, |draw, station, _| station.speed_mps = draw.near_either(0.0));
        }),
        aim("fast in a corner", |draw, _, i| {
            (i.vehicle.backwards, i.vehicle.speed) = (false, draw.uniform(3.5, 4.0));
            i.stations.iter_mut().for_each(|station| station.speed_mps = i.vehicle.speed);
            for ground in &mut i.ground {
                (ground.speed_cap, ground.most_curvature) = (5.0, 0.13);
            }
        }),
        aim("at the vehicle's acceleration", |draw, _, i| {
            i.stations.truncate(2);
            i.stations.last_mut().into_iter().for_each(|last| last.speed_mps *= 1.1);
            i.vehicle.max_acceleration = draw.pick(&[-1.0, 0.01]);
        }),
        aim("at the limit of the brakes", |draw, p, i| {
            *i = straight(2);
            i.stations[1] =
                Station { arc_m: draw.near(0.5 / p.envelope_deceleration), ..Station::default() };
        }),
        aim("just room to stop", |draw, p, i| {
            on_limit(draw, p, i, 0.0, |i, free_m| {
                i.ground.last_mut().into_iter().for_each(|last| last.obstacle_distance = free_m);
            });
        }),
        aim("a stand before an obstacle", |draw, _, i| {
            *i = straight(3);
            i.stations[1..].iter_mut().for_each(|station| station.speed_mps = draw.signed(0.0));
            let free_m = draw.pick(&[-1.0, f64::NAN, f64::NEG_INFINITY]);
            i.ground[draw.pick(&[1, 2, 2])].obstacle_distance = free_m;
        }),
    ]
}
