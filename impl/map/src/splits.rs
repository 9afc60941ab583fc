//! Which fields are for training, for choosing a model, and for testing it.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;
use serde::{Deserialize, Serialize};

/// What a field is kept for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    /// The field serves for training missions.
    Train,
    /// The field serves to choose between models.
    Validation,
    /// The field is never seen in training.
    Test,
}

/// The split of each field, from its area in m² and the share of its loop on lane or verge.
///
/// The proportions are 43, 6 and 10 in 59, and each split is spread over both numbers. Two test
/// fields have a share under a half, if the farm has two such fields and two test fields.
pub fn splits(fields: &[(f64, f64)], seed: u64) -> Vec<Split> {
    let rng = &mut Generator::seed_from_u64(seed);
    let band = |i: usize| [0.5, 0.75].iter().filter(|&&least| fields[i].1 >= least).count();
    let mut order: Vec<_> = (0..fields.len()).collect();
    order.sort_by(|&a, &b| band(a).cmp(&band(b)).then(fields[a].0.total_cmp(&fields[b].0)));
    let (hard, easy) = order.split_at(order.partition_point(|&i| band(i) == 0));
    let tests = in_proportion(10, fields.len());
    let hard_tests = in_proportion(10, hard.len()).max(2).min(hard.len()).min(tests);

    let mut splits = vec![Split::Train; fields.len()];
    for (among, count) in [(hard, hard_tests), (easy, tests - hard_tests)] {
        spread(among, count, rng).for_each(|i| splits[i] = Split::Test);
    }
    order.retain(|&i| splits[i] == Split::Train);
    spread(&order, in_proportion(6, fields.len()), rng).for_each(|i| splits[i] = Split::Validation);
    splits
}

/// The count that is to `fields` as `share` is to 59.
fn in_proportion(share: usize, fields: usize) -> usize {
    (share * fields + 59 / 2) / 59
}

/// So many of a list, at even steps from a random start.
fn spread(among: &[usize], count: usize, rng: &mut Generator) -> impl Iterator<Item = usize> {
    let start = rng.random_range(0..among.len().max(1));
    (0..count).map(move |i| among[(i * among.len() + start) / count])
}
