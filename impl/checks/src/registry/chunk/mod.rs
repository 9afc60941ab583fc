//! The chunk checker.

mod boundaries;
mod wire;

use fieldproof_cases::{Boundary, Branch, Checked, Draw};
use fieldproof_checked::Refusal;
use fieldproof_checked::chunk::{
    self, Ground, Input, MOST_STATIONS, Quantity, Rule, Station, Vehicle,
};

use crate::tag::Local;
pub(super) use wire::Chunk;
use wire::{Limits, Proposed};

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
    type Tag = Local;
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

    fn boundaries() -> Vec<Boundary<Self>> {
        [boundaries::START, boundaries::CORRIDOR, boundaries::MOTION].concat()
    }

    fn edges(add: impl FnMut(&str, Proposed)) {
        boundaries::edges(add);
    }
}
