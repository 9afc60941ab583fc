//! The two greedy planners.

use std::collections::BTreeSet;

use fieldproof_checked::planner::{Costs, INFEASIBLE};

/// Steps for each option. As listed, an option is entered and given up at most once.
const STEPS_PER_OPTION: usize = 8;

/// Goes on to the nearest option each time, and takes a step back at a dead end.
pub(super) fn walk(costs: &Costs, as_listed: bool, preferred: &[bool]) -> Option<Vec<usize>> {
    let is_preferred = |option: usize| preferred.get(option).copied().unwrap_or(true);
    let mut tour: Vec<usize> = Vec::new();
    let mut visited = vec![false; costs.fields];
    let mut dead_ends = BTreeSet::new();
    for _ in 0..=STEPS_PER_OPTION * costs.option_fields.len() {
        let place = tour.len();
        if place == costs.fields {
            return Some(tour);
        }
        let transits = tour.last().map_or(&costs.from_home, |&last| &costs.between[last]);
        let is_open = |&option: &usize| {
            let field = costs.option_fields[option];
            let home = if place + 1 == costs.fields { costs.to_home[option] } else { 0.0 };
            (if as_listed { field == place } else { !visited[field] })
                && transits[option] + costs.visit[option] + home < INFEASIBLE
                && !dead_ends.contains(&(place, option))
        };
        let open: Vec<usize> = (0..transits.len()).filter(is_open).collect();
        let mut has_preferred = vec![false; costs.fields];
        for &option in &open {
            has_preferred[costs.option_fields[option]] |= is_preferred(option);
        }
        let nearest = open
            .into_iter()
            .filter(|&option| is_preferred(option) || !has_preferred[costs.option_fields[option]])
            .reduce(|best, next| if transits[next] < transits[best] { next } else { best });
        if let Some(option) = nearest {
            visited[costs.option_fields[option]] = true;
            tour.push(option);
        } else {
            let option = tour.pop()?;
            visited[costs.option_fields[option]] = false;
            dead_ends.insert((place - 1, option));
        }
    }
    None
}
