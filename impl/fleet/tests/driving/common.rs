use std::sync::{Arc, LazyLock};

use fieldproof_checked::action::Normalised;
use fieldproof_fleet::{
    Course, Decision, DriveObserver, Job, Params, Progress, Score, Slot, Step, StepReward,
};
use fieldproof_map::curves::{Curve, Segment};
use fieldproof_map::ground::Class;
use fieldproof_map::land::Land;
use fieldproof_map::line::{join, stations};
use fieldproof_map::obstacles::Obstacles;
use fieldproof_map::survey::{Obstacle, ObstacleKind, Surface};
use fieldproof_map::{Map, Pose, Turning};
use fieldproof_route::tour::{Planner, Search};
use fieldproof_route::{EdgeCosts, Goal, Grip, Leg, Mission, Path, Start};
use fieldproof_sim::Report;
use fieldproof_synthetic as synthetic;

/// A small farm with all that the large one has.
pub static FARM: LazyLock<Map> =
    LazyLock::new(|| Map::build(synthetic::farm_of(1, 8), Turning::default()).unwrap());

pub fn rectangle(low: [f64; 2], high: [f64; 2]) -> geo::Polygon {
    geo::Rect::new(low, high).to_polygon()
}

/// A level grass lane of 400 m by 400 m round the origin, with some buildings.
pub fn meadow(buildings: &[geo::Polygon]) -> Land {
    let building =
        |shape: &geo::Polygon| Obstacle::new(shape.clone(), ObstacleKind::Structure, 3.0);
    let obstacles = Obstacles::new(buildings.iter().map(building).collect());
    let mut land = Land { obstacles, ..Land::default() };
    paint(&mut land, &rectangle([-200.0; 2], [200.0; 2]), Class::Lane, Surface::Grass);
    for wall in land.obstacles.walls() {
        land.ground.paint_near([wall.from, wall.to], 5.0, |cell, distance_m| {
            cell.note_obstacle(distance_m)
        });
    }
    land
}

pub fn paint(land: &mut Land, shape: &geo::Polygon, class: Class, surface: Surface) {
    land.ground.paint(shape, |cell| (cell.class, cell.surface) = (class, surface));
}

/// A course from the origin, heading east, along arcs of a curvature and a signed length.
pub fn course(land: &Land, arcs: &[(f64, f64)]) -> Arc<Course> {
    let (mut line, mut pose) = (Vec::new(), Pose::default());
    for &(curvature, length_m) in arcs {
        join(&mut line, stations(&Curve::new(pose, &[Segment { curvature, length_m }])));
        pose = pose.advance(curvature, length_m);
    }
    let leg = Leg { goal: Goal::Return, line, edges: Vec::new() };
    Arc::new(Course::along(
        Path::new(land, &[leg], &Params::default().limits(Grip::Unknown)).unwrap(),
    ))
}

/// The best mission to some fields.
pub fn mission(map: &Map, edge_costs: &EdgeCosts, fields: &[usize], grip: Grip) -> Arc<Course> {
    let mission = Mission::new(map, edge_costs, fields, &Start::Home).unwrap();
    let legs = mission.legs(&mission.plan(Planner::Best, &Search::default()).unwrap()).unwrap();
    Arc::new(Course::new(
        map,
        Path::new(&map.land, &legs, &Params::default().limits(grip)).unwrap(),
    ))
}

/// The mission to some fields of the small farm.
pub fn job(fields: &[usize]) -> Job {
    Job::new(mission(&FARM, &EdgeCosts::lengths(&FARM), fields, Grip::Unknown))
}

pub struct Row {
    pub decision: Decision,
    pub report: Report,
    pub progress: Progress,
    pub reward: Option<StepReward>,
}

#[derive(Default)]
pub struct Rows(pub Vec<Row>);

impl DriveObserver for Rows {
    fn step(&mut self, step: &Step) {
        self.0.push(Row {
            decision: *step.decision,
            report: *step.report,
            progress: *step.progress,
            reward: step.reward.ok(),
        });
    }
}

/// Drives a job with no correction, and keeps each step.
pub fn drive(land: &Land, params: &Params, job: Job) -> (Score, Vec<Row>) {
    let mut rows = Rows::default();
    let mut drive = Slot::new(land, params).unwrap().start(job, &mut rows).unwrap();
    loop {
        if let Some(ending) = drive.step(Normalised::default(), &mut rows).ending {
            return (drive.finish(ending).0, rows.0);
        }
    }
}

/// The real farms of `FIELDPROOF_TEST_DATA`, with their public roads open.
pub fn real_farms() -> [fieldproof_map::Survey; 3] {
    let data = std::env::var("FIELDPROOF_TEST_DATA").expect("FIELDPROOF_TEST_DATA is set");
    ["bayreuth", "cook", "denmark"].map(|name| {
        let mut survey = fieldproof_import::read(format!("{data}/farms/{name}.geojson")).unwrap();
        survey.roads = fieldproof_map::survey::Roads::Use;
        survey
    })
}
