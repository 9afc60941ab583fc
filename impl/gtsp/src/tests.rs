use std::path::Path;

use fieldproof_route::tour::Search;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::{Instance, Solution, read};

const SQUARE: &str = "NAME : square
TYPE : GTSP
DIMENSION : 4
GTSP_SETS : 3
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 0 0
2 3 0
3 3 4
4 0 40
GTSP_SET_SECTION
1 1 -1
2 2 -1
3 4 3 -1
EOF
";

fn instance(text: impl AsRef<[u8]>) -> Instance {
    read(text.as_ref()).unwrap()
}

/// The tour passes each set once, and has the cost that it claims.
fn check(instance: &Instance, found: &Solution) {
    let nodes: Vec<usize> = found.tour.iter().map(|number| number - 1).collect();
    let visits = |set: &Vec<usize>| nodes.iter().filter(|node| set.contains(node)).count();
    assert!(instance.sets.iter().all(|set| visits(set) == 1));
    let edges = nodes.iter().zip(nodes.iter().cycle().skip(1));
    assert_eq!(edges.map(|(&a, &b)| instance.weights[a][b]).sum::<f64>(), found.cost);
    assert!(found.lower_bound <= found.cost);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let found = instance(SQUARE).solve(&Search::default()).unwrap();
    assert_eq!((found.cost, found.gap(), found.exact), (12.0, 0.0, true));
    let utf16 = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [b"COMMENT: Gr\xf6tschel\nCOMMENT: again\n", SQUARE.as_bytes()].concat();
    let texts = [
        format!("\u{feff}{SQUARE}"),
        SQUARE.replace('\n', "\r\n"),
        SQUARE.replace('\n', "\r"),
        SQUARE.replace('\n', " \n\n\t"),
        SQUARE.replace(" : ", ":"),
        SQUARE.replace(" : ", "\t"),
        SQUARE.replace("SECTION", "SECTION :").replace("\nEOF\n", ""),
        SQUARE.replace("3 3 4", "003 3.0e0 +4.").replace("4 3 -1", "4\n3\n-1"),
        SQUARE.to_lowercase(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        assert_eq!(instance(bytes), instance(SQUARE));
    }
}

#[test]
fn each_error_in_an_instance_is_named_with_its_line() {
    let faults = [
        (": 4", ": 10001", "line 3: expected DIMENSION from 1 to 10000, but found \"10001\""),
        (": 4", ": 5", "line 11: node 5 is in no set"),
        (": 3", ": 2", "line 14: expected the end of GTSP_SET_SECTION after 2 sets"),
        (": 3", ": 4", "line 14: GTSP_SET_SECTION ends before the -1 of set 4 of 4"),
        ("GTSP_SETS : 3", "", "the file has no GTSP_SETS"),
        ("TYPE : GTSP", "DIMENSION 4", "line 3: DIMENSION stands a second time"),
        ("EUC_2D", "XRAY1", "line 5: expected EUC_2D, "),
        ("EOF", "FIXED_EDGES_SECTION", "line 15: expected a keyword of GTSPLIB"),
        ("2 3 0", "2 3,5 0", "line 8: expected a coordinate"),
        ("2 3 0", "2 nan 0", "line 8: expected a coordinate"),
        ("2 3 0", "2 3", "line 8: expected a node's number and 2 coordinates"),
        ("2 3 0", "1 3 0", "line 8: node 1 stands a second time"),
        ("2 3 0", "", "line 10: NODE_COORD_SECTION ends before node 2 of 4"),
        ("2 2 -1", "2 -1", "line 13: expected a node's number from 1 to 4"),
        ("2 2 -1", "2 1 -1", "line 13: node 1 is in a set already"),
        ("2 2 -1", "1 2 -1", "line 13: set 1 stands a second time"),
    ];
    for (old, new, message) in faults {
        let error = read(SQUARE.replace(old, new).as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

fn explicit(layout: &str, numbers: &str) -> String {
    let weights = format!("EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{numbers}");
    SQUARE.replace("EUC_2D", &weights).replace("NODE_COORD", "DISPLAY_DATA")
}

#[test]
fn each_layout_of_a_weight_matrix_gives_the_same_weights() {
    let full = "9999 12 13 14 12 -1 23 24 13 23 0 34 14 24 34 0";
    let matrix = instance(explicit("FULL_MATRIX", full)).weights;
    assert_eq!(matrix[1], [12.0, 0.0, 23.0, 24.0]);
    for (layouts, numbers) in [
        (["UPPER_ROW", "LOWER_COL"], "12 13 14 23 24 34"),
        (["LOWER_ROW", "UPPER_COL"], "12 13 23 14 24 34"),
        (["UPPER_DIAG_ROW", "LOWER_DIAG_COL"], "0 12 13 14 0 23 24 0 34 0"),
        (["LOWER_DIAG_ROW", "UPPER_DIAG_COL"], "0 12 0 13 23 0 14 24 34 0"),
    ] {
        for layout in layouts {
            assert_eq!(instance(explicit(layout, numbers)).weights, matrix);
        }
    }
    for numbers in ["1 2 3 4 5", "1 2 3 4 5 6 7", "1 2 3 4 5 -6"] {
        let error = read(explicit("UPPER_ROW", numbers).as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("line 8: "), "{error}");
    }
}

#[test]
fn each_weight_type_rounds_as_tsplib_defines_it() {
    // GEO: 30 minutes of latitude are 55.66 km on TSPLIB's sphere.
    for (kind, place, weight) in [
        ("EUC_2D", "10 2", 10.0),
        ("EUC_2D", "1.5 2", 3.0),
        ("CEIL_2D", "10 2", 11.0),
        ("MAN_2D", "10 -2.4", 12.0),
        ("MAX_2D", "2 -10.6", 11.0),
        ("ATT", "10 2", 4.0),
        ("ATT", "30 10", 10.0),
        ("GEO", "-0.30 0", 56.0),
    ] {
        let text = SQUARE.replace("EUC_2D", kind).replace("2 3 0", &format!("2 {place}"));
        assert_eq!(instance(text).weights[0][1], weight, "{kind}");
    }
}

/// Sets of one size, with weights that `weight` draws for each pair of nodes.
fn generated(count: usize, size: usize, mut weight: impl FnMut(usize, usize) -> f64) -> Instance {
    let nodes = count * size;
    let row = |from| (0..nodes).map(|to| if to == from { 0.0 } else { weight(from, to) }).collect();
    let sets = (0..count).map(|set| (set..nodes).step_by(count).collect()).collect();
    Instance { name: String::new(), sets, weights: (0..nodes).map(row).collect() }
}

fn asymmetric(seed: u64, count: usize, size: usize) -> Instance {
    let mut random = Generator::seed_from_u64(seed);
    generated(count, size, |_, _| f64::from(random.random_range(0..1000)))
}

/// Held-Karp's tour, however long it takes.
fn optimum(instance: &Instance) -> Solution {
    let sets: Vec<&[usize]> = instance.sets.iter().map(Vec::as_slice).collect();
    instance.held_karp(&sets, &Search::default()).unwrap()
}

#[test]
fn the_search_finds_held_karps_optimum_and_a_narrow_beam_gives_a_valid_bound() {
    for seed in 0..39 {
        let instance = asymmetric(seed, 1 + seed as usize % 13, 1 + seed as usize % 5);
        let exact = instance.solve(&Search::default()).unwrap();
        check(&instance, &exact);
        assert!(exact.exact && exact.cost == optimum(&instance).cost);
        if instance.sets.len() > 1 {
            let [narrow, wide] = [0.0005, 0.05]
                .map(|effort| instance.searched(&Search { effort, ..Search::default() }).unwrap());
            check(&instance, &wide);
            assert_eq!(wide.cost, exact.cost, "{seed}");
            assert!(narrow.lower_bound <= exact.cost, "{seed}");
        }
    }
}

#[test]
fn twenty_sets_of_random_weights_get_a_proved_optimum() {
    for (seed, size) in (0..).zip([3, 5, 5, 8, 8, 10, 10, 12, 16, 25]) {
        let instance = asymmetric(seed, 20, size);
        let found = instance.solve(&Search::default()).unwrap();
        check(&instance, &found);
        assert!(found.exact, "{seed}: {found:?}");
        assert!(seed > 0 || found.cost == optimum(&instance).cost);
    }
}

#[test]
fn twenty_small_sets_in_the_plane_get_a_proved_optimum() {
    let mut random = Generator::seed_from_u64(0);
    let points = [(); 60].map(|()| [(); 2].map(|()| random.random_range(0.0..1e4)));
    let apart = |a: usize, b: usize, axis: usize| points[a][axis] - points[b][axis];
    let instance = generated(20, 3, |a, b| libm::hypot(apart(a, b, 0), apart(a, b, 1)).round());
    let found = instance.solve(&Search::default()).unwrap();
    check(&instance, &found);
    assert!(found.exact);
}

#[test]
fn thirty_two_random_sets_come_within_one_percent_of_the_best_known_cost() {
    // The best known costs, from six times the effort and another seed.
    for (seed, best) in [(0, 230.0), (1, 204.0)] {
        let instance = asymmetric(seed, 32, 5);
        let found = instance.solve(&Search::default()).unwrap();
        check(&instance, &found);
        assert!(found.cost <= 1.01 * best, "{seed}: {found:?}");
    }
}

mod slow_with_test_data {
    use super::*;

    #[test]
    #[ignore = "needs FIELDPROOF_TEST_DATA"]
    fn published_instances_get_the_optimum_or_come_within_one_percent() {
        let data = std::env::var_os("FIELDPROOF_TEST_DATA").expect("FIELDPROOF_TEST_DATA is set");
        let file = |name: &str| std::fs::read_to_string(Path::new(&data).join("gtsp").join(name));
        let table = file("best-known.tsv").unwrap();
        assert!(table.lines().count() > 1);
        for (name, best) in table.lines().skip(1).map(|row| row.split_once('\t').unwrap()) {
            let instance = instance(file(&format!("{name}.gtsp")).unwrap());
            let (found, best) =
                (instance.solve(&Search::default()).unwrap(), best.parse().unwrap());
            check(&instance, &found);
            assert!(found.lower_bound <= best && found.cost <= 1.01 * best, "{name}: {found:?}");
            assert!(instance.sets.len() > 20 || (found.exact && found.cost == best), "{name}");
        }
    }
}
