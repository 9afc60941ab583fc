//! CSV with a column of WKT, as a GIS, a database or a spreadsheet saves it.

use std::collections::BTreeMap;

use csv::StringRecord;

use crate::Error;
use crate::crs::Crs;
use crate::feature::{Feature, excerpt};
use crate::files::Input;
use crate::limits::{self, Budget};
use crate::well_known::{from_wkt, holds_wkt};

const DELIMITERS: [u8; 4] = *b"|\t;,";
/// Usual headers of the column of geometry.
const GEOMETRY_KEYS: [&str; 7] =
    ["wkt", "geometry", "geom", "the_geom", "wkt_geom", "shape", "boundary"];
/// What databases and statistics programs write in an empty cell.
const NULLS: [&str; 6] = ["null", "none", "na", "n/a", "nan", "\\n"];
/// How many rows may stand above the first geometry.
const LEADING_ROWS: usize = 1000;

pub fn read(Input { file, files, budget, notes }: Input) -> Result<Vec<Feature>, Error> {
    let (name, mut all) = (file.stem(), Vec::new());
    for (srid, mut features) in file.blame(features(&file.text(), &name, budget))? {
        let crs = match (srid, files.beside(file, "prj")) {
            (0, Some(prj)) => prj.blame(Crs::from_wkt(&prj.text()))?,
            (0, None) if features.iter().all(|it| it.parts.is_empty()) => Crs::assumed("CSV"),
            (0, None) => {
                notes.count("Layers without a coordinate system, taken as WGS84", &name);
                Crs::assumed("CSV without `SRID=` or a .prj")
            }
            _ => file.blame(Crs::named(&format!("EPSG:{srid}")))?,
        };
        file.blame(crs.to_wgs84(&mut features, notes))?;
        all.extend(features);
    }
    all.sort_by_key(|feature| feature.number);
    Ok(all)
}

/// The rows that are not blank.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Text in memory, in rows of any length, leaves the reader nothing to refuse.
    let rows = builder.from_reader(text.as_bytes()).into_records().flatten();
    rows.filter(|row| !row.as_slice().is_empty())
}

/// How a table is laid out.
struct Layout {
    delimiter: u8,
    header: StringRecord,
    /// The header and the titles above it.
    leading_rows: usize,
    geometry: usize,
}

impl Layout {
    /// The layout in which a cell is one whole geometry, with a header above it.
    fn with(text: &str, delimiter: u8) -> Option<Self> {
        let is_geometry = |cell: &str| {
            cell.ends_with(')')
                && cell.matches('(').count() == cell.matches(')').count()
                && holds_wkt(cell)
        };
        let is_key = |cell: &str| GEOMETRY_KEYS.iter().any(|key| key.eq_ignore_ascii_case(cell));
        let mut above = Vec::new();
        let first = rows(text, delimiter).take(LEADING_ROWS).find(|row| {
            let is_found = row.iter().any(is_geometry);
            above.extend((!is_found).then(|| row.clone()));
            is_found
        })?;
        let found = || (0..first.len()).filter(|column| is_geometry(&first[*column]));
        let longest = found().max_by_key(|column| first[*column].len())?;
        let titled = |row: &StringRecord| row.get(longest).is_some_and(|cell| !is_empty(cell));
        let keyed = above.iter().rposition(|row| row.iter().any(is_key) && titled(row));
        let header = keyed.or_else(|| above.iter().rposition(titled));
        let leading_rows = header.map_or(0, |index| index + 1);
        let header = header.map(|index| above.swap_remove(index)).unwrap_or_default();
        let geometry =
            found().find(|column| header.get(*column).is_some_and(is_key)).unwrap_or(longest);
        // A bare list of geometries needs no header.
        let is_usable = !header.is_empty() || first.len() == 1;
        is_usable.then_some(Self { delimiter, header, leading_rows, geometry })
    }
}

fn is_empty(cell: &str) -> bool {
    cell.is_empty()
        || NULLS.iter().any(|null| null.eq_ignore_ascii_case(cell))
        || cell.rsplit_once(' ').is_some_and(|(_, last)| last.eq_ignore_ascii_case("empty"))
}

/// Features by their SRID, which is 0 where there is none.
type BySrid = BTreeMap<u32, Vec<Feature>>;

fn features(text: &str, layer: &str, budget: &mut Budget) -> Result<BySrid, String> {
    let cells = text.bytes().filter(|byte| DELIMITERS.contains(byte)).count();
    limits::check_count("cells", cells.saturating_sub(limits::VERTICES), limits::PROPERTIES)?;
    let layouts = DELIMITERS.into_iter().filter_map(|delimiter| Layout::with(text, delimiter));
    let layout = layouts.max_by_key(|layout| layout.header.len());
    let layout = layout.ok_or("no row under a header has a whole geometry in one cell; name the columns in the first row, and put the WKT in double quotes")?;
    limits::check_properties(layout.header.len())?;
    let mut by_srid = BySrid::new();
    let rows = rows(text, layout.delimiter).skip(layout.leading_rows);
    for (index, row) in rows.filter(|row| *row != layout.header).enumerate() {
        let mut feature = Feature::new(index + 1, layer);
        let srid = fill(&mut feature, &row, &layout, budget)
            .map_err(|cause| format!("line {}: {}", line(text, &row), feature.fault(cause)))?;
        budget.take(&feature)?;
        by_srid.entry(srid).or_default().push(feature);
    }
    Ok(by_srid)
}

/// The line on which a row starts. The reader places a row before the line ends that lead to it.
fn line(text: &str, row: &StringRecord) -> usize {
    let rest = text.get(row.position().map_or(0, |at| at.byte() as usize)..).unwrap_or_default();
    1 + text[..text.len() - rest.trim_start_matches(['\r', '\n']).len()].matches('\n').count()
}

/// Gives a feature the cells and the geometry of a row, and returns the SRID of that.
fn fill(
    feature: &mut Feature,
    row: &StringRecord,
    layout: &Layout,
    budget: &mut Budget,
) -> Result<u32, String> {
    for (column, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        match layout.header.get(column) {
            _ if column == layout.geometry => {}
            None => return Err("it has more cells than the header; put a cell that holds the delimiter in double quotes".into()),
            _ if cell.contains('\n') && holds_wkt(cell) => return Err("a quote is not closed".into()),
            Some(_) if cell == "NULL" || cell == "\\N" => {}
            Some(key) => feature.set(key, cell),
        }
    }
    let cell = row.get(layout.geometry).filter(|cell| !is_empty(cell));
    let Some(cell) = cell else { return Ok(0) };
    let (srid, wkt) = cell.split_once(';').unwrap_or(("SRID=0", cell));
    let code = srid.to_uppercase().strip_prefix("SRID=").and_then(|code| code.trim().parse().ok());
    let code =
        code.ok_or_else(|| format!("\"{}\" is neither WKT nor `SRID=` and a code", excerpt(srid)))?;
    feature.parts = from_wkt(wkt, budget)?;
    Ok(code)
}
