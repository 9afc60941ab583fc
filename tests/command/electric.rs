//! An electric vehicle drives as any other, and reports kWh.

use serde_json::Value;

use crate::common::Folder;
use crate::run::small_farm;

const ELECTRIC: &str = "--map farm.geojson --params electric.toml";

fn with_vehicle() -> Folder {
    let folder = Folder::empty();
    small_farm(&folder);
    folder.write("electric.toml", "vehicle.drive.electric = true");
    folder
}

#[test]
fn an_electric_run_gains_kwh_and_changes_in_nothing_else() {
    let folder = with_vehicle();
    let mission = |options: &str| {
        folder.run(&format!("run 007 --json {options}")).exits(0).json()["missions"][0].take()
    };
    let mut electric = mission(ELECTRIC);
    let kwh = electric.as_object_mut().unwrap().remove("battery_kwh").unwrap();
    assert_eq!(kwh, electric["fuel_j"].as_f64().unwrap() / 3.6e6);
    assert_eq!(electric, mission("--map farm.geojson"));

    let figure = format!(" {:.2} ", kwh.as_f64().unwrap());
    let table = folder.run(&format!("run 007 {ELECTRIC}")).says(&["Battery, kWh", &figure]);
    assert!(!table.out.contains("Fuel"));
}

#[test]
fn an_evaluation_shows_kwh_in_place_of_litres() {
    let folder = with_vehicle();
    let evaluate = format!("evaluate {ELECTRIC} --only protocol --missions 1");
    let report = folder.run(&format!("{evaluate} --json --html page.html")).json();
    let metrics = &report["protocol"]["cells"][0]["metrics"];
    let [kwh, litres] = ["battery_kwh", "fuel_l"].map(|key| Value::as_f64(&metrics[key]["mean"]));
    assert!((kwh.unwrap() / litres.unwrap() - 8.98).abs() < 0.01, "{metrics}");
    let page = folder.read("page.html");
    assert!(page.contains("Battery, kWh") && !page.to_lowercase().contains("fuel"));
}
