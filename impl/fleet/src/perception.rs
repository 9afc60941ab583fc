//! A perfect bumper and object detector, which tell the controller's skills of the simulated truth.

use fieldproof_map::Pose;
use fieldproof_onboard::Ending;
use fieldproof_onboard::controller::{Controller, Report};
use serde_json::json;

use crate::traffic::Traffic;

/// What there is to report after a step, for a vehicle at a measured pose.
pub(crate) fn reports<'a>(
    controller: &Controller,
    traffic: &'a Traffic,
    pose: Pose,
    ending: Option<Ending>,
) -> impl Iterator<Item = Report> + use<'a> {
    // A coverage has its own rules for time and for straying, which the judge of a course lacks.
    let is_covering = controller.coverage().is_some_and(|it| it.ending().is_none());
    let is_told = |ending: &Ending| match ending {
        Ending::Complete => false,
        Ending::Collision | Ending::Stuck | Ending::DeepInCrop | Ending::LeftMap => true,
        _ => !is_covering,
    };
    let seen = traffic.seen().iter().filter_map(move |label| {
        let (_, object) = traffic.labels().zip(traffic.objects()).find(|it| it.0 == label)?;
        let (index, name, distance_m) = (label.index, &label.name, object.at().distance(pose.at()));
        let seen =
            json!({ "index": index, "name": name, "object": object, "distance_m": distance_m });
        seen.as_object().cloned()
    });
    let contacts = traffic.contacts().iter().filter_map(|it| json!(it).as_object().cloned());
    let touched =
        traffic.touched().map(|it| format!("contact with {} (object {})", it.name, it.index));
    (seen.map(Report::ObjectSeen).chain(contacts.map(Report::Contact)))
        .chain(touched.map(Report::Touching))
        .chain(ending.filter(is_told).map(Report::Ending))
}
