//! The tuned Held-Karp solver against its model, on missions too large for the goldens.

use serde_json::json;

use crate::common::{Folder, Ran};

/// A case with so many options in each field, dealt round the fields, and costs from `cost`.
fn case(counts: &[usize], cost: fn(u64) -> f64) -> String {
    let round = |choice| (0..counts.len()).rev().filter(move |&field| choice < counts[field]);
    let owners: Vec<usize> = (0..counts.iter().sum()).flat_map(round).collect();
    let mut noise = blake3::Hasher::new().update(format!("{counts:?}").as_bytes()).finalize_xof();
    let mut next = || {
        let mut bytes = [0; 8];
        noise.fill(&mut bytes);
        format!("{:#018x}", cost(u64::from_le_bytes(bytes)).to_bits())
    };
    let mut row = || owners.iter().map(|_| next()).collect::<Vec<_>>();
    let between: Vec<_> = owners.iter().map(|_| row()).collect();
    let costs = json!({
        "fields": counts.len(), "option_fields": owners, "between": between,
        "from_home": row(), "visit": row(), "to_home": row(),
    });
    format!("{}\n", json!({ "fn": "plan", "in": costs }))
}

#[test]
fn any_count_of_threads_gives_the_plan_and_the_bits_of_the_model() {
    // Both have layers that are shared out among threads, and a last batch that is not full.
    let missions: [&[usize]; 2] =
        [&[12, 1, 5, 13, 4, 9, 2, 8, 3, 17, 6], &[1, 2, 1, 1, 3, 1, 1, 1, 2, 1, 1, 1, 1]];
    let costs: [fn(u64) -> f64; 4] = [
        |noise| (noise % 100_000) as f64 / 7.0,
        |noise| [0.1, 0.2, 0.3][noise as usize % 3],
        |noise| [-0.0, 0.0, 5e-324, 1e300][noise as usize % 4],
        |noise| if noise % 8 == 0 { f64::INFINITY } else { (noise % 11) as f64 },
    ];
    let cases: String =
        missions.iter().flat_map(|counts| costs.map(|cost| case(counts, cost))).collect();
    let folder = Folder::empty();
    let lean = folder.pipe(&cases, "eval --lean --bits").exits(0).out;
    assert!(
        lean.lines().filter(|line| line.contains("\"tour\":[") && !line.contains("[]")).count()
            >= 6
    );
    for threads in ["1", "3"] {
        let rust = Ran::of(folder.command("eval --bits").env("RAYON_NUM_THREADS", threads), &cases);
        assert_eq!(rust.exits(0).out, lean);
    }
}
