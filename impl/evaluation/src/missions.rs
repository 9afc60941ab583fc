//! The seeded missions of the suite.

use fieldproof_map::splits::Split;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;

/// The counts of fields in a mission.
pub const SIZES: [usize; 5] = [1, 2, 3, 5, 8];
/// How many missions each size has, if the farm has so many different ones.
pub const EACH_SIZE: usize = 40;
/// So many draws find each of 40 sets of fields in all but one case in 10^20.
const DRAWS: usize = 50 * EACH_SIZE;

/// How a mission mixes training fields with held-out ones, which are those of the test split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mix {
    /// Only training fields.
    AllTrain,
    /// One other field among training fields.
    OneHeldOut,
    /// No training field.
    NoneFromTrain,
}

impl Mix {
    /// Each mix, in the order of a report.
    pub const ALL: [Self; 3] = [Self::AllTrain, Self::OneHeldOut, Self::NoneFromTrain];

    /// The count of the held-out fields. A single field has no others to be among.
    fn held_out(self, size: usize) -> Option<usize> {
        match self {
            Self::AllTrain => Some(0),
            Self::OneHeldOut => (size > 1).then_some(1),
            Self::NoneFromTrain => Some(size),
        }
    }
}

/// One mission of the suite. Its fields are indices into the map, or their names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Listed<Field = usize> {
    /// The fields, in the order in which the mission lists them.
    pub fields: Vec<Field>,
    /// The splits that the fields come from.
    pub split: Mix,
}

/// The suite for fields of these splits. No two missions have the same set of fields. Sizes and
/// mixes take turns, so that the first few missions are a fair sample.
pub fn draw(splits: &[Split], seed: u64) -> Vec<Listed> {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let of = |split| Vec::from_iter((0..splits.len()).filter(|&field| splits[field] == split));
    // Validation fields have chosen the model, so they stand in only where there are no others.
    let held_out = if splits.contains(&Split::Test) { Split::Test } else { Split::Validation };
    let (train, held_out) = (of(Split::Train), of(held_out));
    let of_size = |size| {
        let mixes =
            Mix::ALL.map(|split| distinct_missions(size, split, [&train, &held_out], random));
        round_robin(&mixes).take(EACH_SIZE).collect()
    };
    round_robin(&SIZES.map(of_size)).collect()
}

fn distinct_missions(
    size: usize,
    split: Mix,
    pools: [&[usize]; 2],
    random: &mut Xoshiro256PlusPlus,
) -> Vec<Listed> {
    let [train, held_out] = pools;
    let fits = |&count: &usize| count <= held_out.len() && size - count <= train.len();
    let Some(count) = split.held_out(size).filter(fits) else { return Vec::new() };
    let mut found: Vec<Listed> = Vec::new();
    for _ in 0..DRAWS {
        let mut fields: Vec<usize> = held_out.choose_multiple(random, count).copied().collect();
        fields.extend(train.choose_multiple(random, size - count));
        fields.shuffle(random);
        if !found.iter().any(|other| fields.iter().all(|field| other.fields.contains(field))) {
            found.push(Listed { fields, split });
        }
        if found.len() == EACH_SIZE {
            break;
        }
    }
    found
}

/// The first of each list, then the second of each, and so on.
fn round_robin(lists: &[Vec<Listed>]) -> impl Iterator<Item = Listed> {
    (0..EACH_SIZE)
        .flat_map(move |turn| lists.iter().filter_map(move |list| list.get(turn).cloned()))
}
