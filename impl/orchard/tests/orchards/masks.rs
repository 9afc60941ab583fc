//! Reads the masks by the rules of Nav2: `map_io.cpp` of its map server, and `worldToMask` of its
//! costmap filters.

use std::collections::BTreeMap;

use fieldproof_map::Point;
use fieldproof_orchard::{Block, masks};

struct Mask {
    origin: Point,
    resolution_m: f64,
    width: usize,
    /// From 0 to 100, or -1 for unknown. The first row is the southernmost.
    cells: Vec<i8>,
}

fn occupancy(pixel: u8, mode: &str, free: f64, occupied: f64) -> i8 {
    match 1.0 - f64::from(pixel) / 255.0 {
        dark if occupied < dark => 100,
        dark if dark < free => 0,
        dark if mode == "scale" => {
            ((dark - free) / (occupied - free) * 100.0).round_ties_even() as i8
        }
        _ => -1,
    }
}

impl Mask {
    fn read(block: &Block, name: &str) -> Self {
        let files: BTreeMap<_, _> = masks::files(block).unwrap().into_iter().collect();
        let yaml = str::from_utf8(&files[name]).unwrap();
        let keys: BTreeMap<_, _> =
            yaml.lines().map(|line| line.split_once(": ").unwrap()).collect();
        let number = |text: &str| text.parse::<f64>().unwrap();
        let origin: Vec<f64> =
            keys["origin"].trim_matches(['[', ']']).split(", ").map(number).collect();
        assert_eq!((&origin[2..], keys["negate"]), (&[0.0][..], "0"));
        let parts: Vec<&[u8]> = files[keys["image"]].splitn(5, u8::is_ascii_whitespace).collect();
        let [width, height, white] =
            [1, 2, 3].map(|at| number(str::from_utf8(parts[at]).unwrap()) as usize);
        assert_eq!((parts[0], white, parts[4].len()), (&b"P5"[..], 255, width * height));
        let [free, occupied] = ["free_thresh", "occupied_thresh"].map(|key| number(keys[key]));
        let mode = keys["mode"];
        let cells = parts[4]
            .chunks(width)
            .rev()
            .flatten()
            .map(|&pixel| occupancy(pixel, mode, free, occupied));
        let (origin, resolution_m) = (Point::from_slice(&origin), number(keys["resolution"]));
        Self { origin, resolution_m, width, cells: cells.collect() }
    }

    fn at(&self, at: Point) -> i8 {
        let cell = (at - self.origin) / self.resolution_m;
        assert!(cell.min_element() >= 0.0 && cell.x < self.width as f64);
        self.cells[cell.y as usize * self.width + cell.x as usize]
    }
}

#[test]
fn the_decoder_gives_the_readings_of_a_live_map_server() {
    assert_eq!([153, 158, 159].map(|pixel| occupancy(pixel, "scale", 0.196, 0.65)), [45, 41, 40]);
}

#[test]
fn the_surveyed_block_has_its_aisles_free_and_its_tree_lines_closed() {
    let mask = Mask::read(&Block::default(), "keepout_mask.yaml");
    let at = |x: f64, y: f64| mask.at(Point::new(x, y));
    assert_eq!((mask.resolution_m, mask.width), (0.25, 452));
    for x in (0..18).map(|aisle| -63.25 + 3.5 * f64::from(aisle)) {
        assert_eq!([at(x, 5.0), at(x, 41.0), at(x - 1.49, 20.0), at(x + 1.49, 20.0)], [0; 4]);
        assert_eq!(
            [at(x + 1.51, 20.0).max(at(x + 1.76, 20.0)), at(x, 52.1), at(x, -11.1)],
            [100; 3]
        );
        assert_eq!([-10.9, -1.1, 42.1, 51.9].map(|y| at(x + 1.7, y)), [0; 4]);
    }
}

#[test]
fn at_any_heading_the_masks_hold_all_that_the_block_closes_or_slows() {
    for heading_deg in [0.0, 17.0, 135.0, -100.0] {
        let block = Block {
            aisles: 4,
            pitch_m: 2.9,
            origin: [431.1, -77.7],
            heading_deg,
            ..Block::default()
        };
        let [keep_out, speed] =
            ["keepout_mask.yaml", "speed_mask.yaml"].map(|name| Mask::read(&block, name));
        for (along, across) in
            (-120..550).flat_map(|along| (-30..120).map(move |across| (along, across)))
        {
            let at = 0.1 * Point::new(along.into(), across.into()) + 0.013;
            let on_map = block.to_map(at);
            let inside_m = (at.x + 10.0).min(53.0 - at.x).min(at.y + 1.45).min(10.15 - at.y);
            let line_m =
                [1.45, 4.35, 7.25].map(|y| (at.y - y).abs() - 0.25).into_iter().fold(9.0, f64::min);
            let free_m = inside_m.min(line_m.max(-at.x).max(at.x - 43.0));
            assert!(
                (0.0..0.36).contains(&free_m)
                    || keep_out.at(on_map) == if free_m < 0.0 { 100 } else { 0 }
            );
            let fast_m = (at.x - 3.0).abs().min((at.x - 40.0).abs()) - 5.0;
            let percent = if fast_m < 0.0 { 40 } else { 0 };
            assert!(inside_m < 0.0 || (0.0..0.36).contains(&fast_m) || speed.at(on_map) == percent);
        }
    }
}

#[test]
fn each_percentage_reads_back_from_the_speed_mask() {
    for slow_percent in 10..=100 {
        let block = Block { aisles: 1, row_length_m: 5.0, slow_percent, ..Block::default() };
        assert_eq!(
            Mask::read(&block, "speed_mask.yaml").at(block.origin.into()),
            slow_percent as i8
        );
    }
}
