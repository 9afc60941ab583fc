//! The class of each half-metre cell, held in tiles so that memory follows what is mapped.

mod paint;

use fieldproof_geometry::Point;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::survey::Surface;

/// The side of a cell.
pub const CELL_M: f64 = 0.5;
const TILE_BITS: u32 = 6;
const TILE_SIDE: i32 = 1 << TILE_BITS;

/// What the ground is to the vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// A track, a road or a yard.
    Lane,
    /// Grass outside the fields.
    Verge,
    /// The crop that a loop has to run over.
    EdgeBand,
    /// Crop that no loop runs over.
    Crop,
    /// The footprint of an obstacle or a keep-out.
    Obstacle,
    /// Ground that carries no wheel.
    Other,
    /// Ground that the map says nothing of.
    Unmapped,
}

impl Class {
    /// Whether loops and transit may use ground of this class.
    pub fn is_permitted(self) -> bool {
        matches!(self, Self::Lane | Self::Verge | Self::EdgeBand)
    }
}

/// What is known of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// What the ground is to the vehicle.
    pub class: Class,
    /// What the wheels run on.
    pub surface: Surface,
    /// From its centre to the nearest obstacle, in steps of [`Cell::CLEARANCE_STEP_M`].
    clearance: u8,
    /// A bit for each [`Mark`].
    marks: u8,
}

/// A flag that a cell may have beside its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// The cell was unmapped before it was taken as verge.
    Assumed = 1,
    /// The cell is near a lane, a gate or a bridge that is too narrow for the usual clearance.
    Narrows = 2,
    /// The cell is near a public road that may only be crossed.
    ByRoad = 4,
}

impl Cell {
    const CLEARANCE_STEP_M: f64 = 0.025;
    /// Obstacles further off than this do not show in a cell.
    pub const CLEARANCE_REACH_M: f64 = 5.0;
    const UNMAPPED: Self =
        Self { class: Class::Unmapped, surface: Surface::Grass, clearance: u8::MAX, marks: 0 };

    /// The distance from the cell's centre to the nearest obstacle, rounded down, and 0 inside one.
    pub fn clearance_m(self) -> f64 {
        f64::from(self.clearance) * Self::CLEARANCE_STEP_M
    }

    /// Whether the cell has a mark.
    #[inline]
    pub fn is(self, mark: Mark) -> bool {
        self.marks & mark as u8 != 0
    }

    pub(crate) fn mark(&mut self, mark: Mark) {
        self.marks |= mark as u8;
    }

    /// Whether the survey leaves open what ground the cell is.
    pub fn is_assumed(self) -> bool {
        self.class == Class::Unmapped || self.class == Class::Verge && self.is(Mark::Assumed)
    }

    /// Lowers the cell's clearance for an obstacle at a distance from its centre.
    pub fn note_obstacle(&mut self, distance_m: f64) {
        self.clearance = self.clearance.min((distance_m / Self::CLEARANCE_STEP_M) as u8);
    }
}

/// The column and the row of a cell.
pub type CellIndex = [i32; 2];

/// The cell that holds a point.
#[inline]
pub fn cell_index(at: Point) -> CellIndex {
    // The offset makes the cast round down without a call of `floor`.
    const OFFSET: i64 = 1 << 30;
    at.to_array()
        .map(|metres| ((metres / CELL_M + OFFSET as f64) as i64).wrapping_sub(OFFSET) as i32)
}

/// The centre of a cell.
pub fn cell_centre([column, row]: CellIndex) -> Point {
    (Point::new(column.into(), row.into()) + 0.5) * CELL_M
}

type Tile = [[Cell; TILE_SIDE as usize]; TILE_SIDE as usize];

static UNMAPPED_TILE: Tile = [[Cell::UNMAPPED; TILE_SIDE as usize]; TILE_SIDE as usize];

/// The ground of a farm.
#[derive(Clone, Debug, Default)]
pub struct Ground {
    tiles: FxHashMap<[i32; 2], Box<Tile>>,
}

impl Ground {
    /// The cell at a point.
    #[inline]
    pub fn at(&self, at: Point) -> Cell {
        self.cell(cell_index(at))
    }

    /// A cell by its index.
    #[inline]
    pub fn cell(&self, [column, row]: CellIndex) -> Cell {
        self.tile([column >> TILE_BITS, row >> TILE_BITS])[within_tile(row)][within_tile(column)]
    }

    /// The cells at a point and at a short step to each side of it, which mostly share a tile.
    #[inline]
    pub(crate) fn across(&self, at: Point, step: Point) -> [Cell; 3] {
        let cells = [cell_index(at), cell_index(at + step), cell_index(at - step)];
        let key = |[column, row]: CellIndex| [column >> TILE_BITS, row >> TILE_BITS];
        let tile = self.tile(key(cells[0]));
        let cell = |index @ [column, row]: CellIndex| match key(index) == key(cells[0]) {
            true => tile[within_tile(row)][within_tile(column)],
            false => self.cell(index),
        };
        [cell(cells[0]), cell(cells[1]), cell(cells[2])]
    }

    #[inline]
    fn tile(&self, key: [i32; 2]) -> &Tile {
        self.tiles.get(&key).map_or(&UNMAPPED_TILE, |tile| tile)
    }

    /// The classes on a square grid of points up to 32 m from its centre, several times as fast as
    /// [`Self::at`] gives them. `across` and `down` lead to the next column and the next row.
    pub fn sample<const SIDE: usize>(
        &self,
        centre: Point,
        [across, down]: [Point; 2],
    ) -> [[Class; SIDE]; SIDE] {
        // Places are counted in cells from the corner of the nine tiles round the centre.
        const FRACTION_BITS: u32 = 23;
        let [left, bottom] = cell_index(centre).map(|index| (index >> TILE_BITS) - 1);
        let tiles: [&Tile; 16] = std::array::from_fn(|place| {
            self.tile([left + place as i32 % 4, bottom + place as i32 / 4])
        });
        let corner = Point::new(left.into(), bottom.into()) * f64::from(TILE_SIDE) * CELL_M;
        let fixed = |at: Point| {
            (at / CELL_M * f64::from(1 << FRACTION_BITS)).to_array().map(|it| it as i32)
        };
        let moved = |[x, y]: [i32; 2], [east, north]: [i32; 2]| {
            [x.wrapping_add(east), y.wrapping_add(north)]
        };
        let first = centre - corner - (across + down) * (0.5 * (SIDE - 1) as f64);
        let (mut start, across, down) = (fixed(first), fixed(across), fixed(down));
        let mut grid = [[Class::Unmapped; SIDE]; SIDE];
        for classes in &mut grid {
            let mut at = start;
            for class in classes {
                let [column, row] = at.map(|it| it >> FRACTION_BITS);
                let tile = tiles[((row >> TILE_BITS & 3) * 4 + (column >> TILE_BITS & 3)) as usize];
                *class = tile[within_tile(row)][within_tile(column)].class;
                at = moved(at, across);
            }
            start = moved(start, down);
        }
        grid
    }

    /// The distance to the nearest cell that is not crop, up to a reach.
    pub fn crop_depth_m(&self, at: Point, reach_m: f64) -> f64 {
        let [column, row] = cell_index(at);
        if self.cell([column, row]).class != Class::Crop {
            return 0.0;
        }
        let mut depth_m = reach_m;
        let mut ring = 1;
        while f64::from(ring - 1) * CELL_M < depth_m {
            for along in -ring..ring {
                for [x, y] in [[along, -ring], [ring, along], [-along, ring], [-ring, -along]] {
                    let cell = [column + x, row + y];
                    if self.cell(cell).class != Class::Crop {
                        let gap = ((cell_centre(cell) - at).abs() - 0.5 * CELL_M).max(Point::ZERO);
                        depth_m = depth_m.min(gap.length());
                    }
                }
            }
            ring += 1;
        }
        depth_m
    }

    /// The bytes of memory that the tiles take.
    pub fn bytes(&self) -> usize {
        self.tiles.len() * size_of::<Tile>()
    }
}

fn within_tile(index: i32) -> usize {
    (index & (TILE_SIDE - 1)) as usize
}
