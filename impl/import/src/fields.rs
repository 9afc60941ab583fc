//! Named fields that do not overlap, and the reason for each that is left out.

use fieldproof_geometry::{Bounds, bounds, overlay, point};
use fieldproof_map::survey::{Field, Skipped};
use geo::{Area, CoordsIter, MultiPolygon, Polygon};
use rstar::primitives::GeomWithData;
use rstar::{RTree, RTreeObject};

use crate::feature::Part;
use crate::limits;
use crate::names::Names;
use crate::notes::Notes;
use crate::repair::{self, Spikes};
use crate::role::{Item, Role};

/// A piece is a sliver if twice its area over its perimeter, the width of a strip, is below this.
const SLIVER_WIDTH_M: f64 = 1.0;
/// A field that keeps less than this share of its area is a copy of others, or their outline.
const MIN_SHARE: f64 = 0.1;
/// Smaller overlaps come from rounding, and are cut without a note.
const NOTED_OVERLAP_M2: f64 = 0.5;

/// A field of a second format counts as this much larger, so that its original keeps the ground.
const COPY_HANDICAP: f64 = 1.05;

/// The fields that one feature is becoming.
#[derive(Clone, Default)]
struct Draft {
    name: String,
    pieces: Vec<Polygon>,
    /// Why the feature lost a piece.
    loss: Option<String>,
    may_be_copy: bool,
    is_repeat: bool,
}

/// One outline, not yet cut against the others.
struct Piece {
    draft: usize,
    shape: Polygon,
    is_trace: bool,
}

/// Makes fields of items in map metres, which come in the order of their features.
pub fn build(items: &[Item], notes: &mut Notes) -> Result<(Vec<Field>, Vec<Skipped>), String> {
    let by_feature = Vec::from_iter(items.chunk_by(|a, b| std::ptr::eq(a.feature, b.feature)));
    let (mut drafts, mut names) = (vec![Draft::default(); by_feature.len()], Names::default());
    // Copies must not change what the originals are called.
    for (may_be_copy, notes) in [(false, &mut *notes), (true, &mut Notes::default())] {
        let batch = by_feature.iter().map(|items| items[0].feature).zip(&mut drafts);
        let (features, batch): (Vec<_>, Vec<_>) =
            batch.filter(|(feature, _)| feature.is_of_second_format == may_be_copy).unzip();
        for (draft, name) in batch.into_iter().zip(names.of(&features, notes)) {
            (draft.name, draft.may_be_copy) = (name, may_be_copy);
        }
    }
    let mut pieces = Vec::new();
    for (draft, items) in by_feature.into_iter().enumerate() {
        for item in items.iter().filter(|item| item.role != Role::Empty) {
            let piece = |shape| Piece { draft, shape, is_trace: item.role == Role::Trace };
            match repaired(&item.part, &drafts[draft].name, notes) {
                Ok(shapes) => pieces.extend(shapes.into_iter().map(piece)),
                Err(reason) => drafts[draft].loss = Some(reason),
            }
            limits::check_count("fields", pieces.len(), limits::FIELDS)?;
        }
    }
    separate(pieces, &mut drafts, notes)?;
    Ok(finish(drafts, &mut names, notes))
}

fn repaired(part: &Part, name: &str, notes: &mut Notes) -> Result<Vec<Polygon>, String> {
    let distances_m = || part.coords().map(|at| point(*at).length());
    if !distances_m().all(|distance_m| distance_m <= limits::EXTENT_M) {
        let extent_km = limits::EXTENT_M / 1e3;
        if distances_m().all(|distance_m| distance_m > limits::EXTENT_M) {
            return Err(format!("it lies more than {extent_km} km from the middle of the farm"));
        }
        let cause = "a vertex is astray, or metres were read as degrees";
        return Err(format!("it reaches more than {extent_km} km: {cause}"));
    }
    if matches!(part, Part::Point(_)) {
        return Err("it is a point, not an outline".into());
    }
    repair::check_crossings(part)?;
    let mut ground = repair::enclosed(part);
    let tails =
        (ground.0.len() > 1).then(|| repair::tails(part)).filter(|tails| !tails.0.is_empty());
    if let Some(tails) = tails {
        notes.count("Fields that lost a small loop where the outline crosses itself", name);
        ground = overlay::without(&ground, &tails);
    }
    let mut shapes = repair::despiked(ground, Spikes::All).0;
    if shapes.is_empty() {
        return Err("its outline encloses no area".into());
    }
    let count = shapes.len();
    shapes.retain(|shape| !is_sliver(shape));
    if shapes.is_empty() {
        return Err(format!("it is a sliver, less than about {SLIVER_WIDTH_M} m wide"));
    }
    if shapes.len() < count {
        notes.count("Fields that lost slivers which lay apart from them", name);
    }
    Ok(shapes)
}

fn is_sliver(shape: &Polygon) -> bool {
    2.0 * shape.unsigned_area() < SLIVER_WIDTH_M * repair::perimeter_m(shape)
}

/// Gives shared ground to the smaller field, so that one drawn inside another stays.
fn separate(mut pieces: Vec<Piece>, drafts: &mut [Draft], notes: &mut Notes) -> Result<(), String> {
    pieces.sort_by_cached_key(|piece| {
        let handicap = if drafts[piece.draft].may_be_copy { COPY_HANDICAP } else { 1.0 };
        (piece.is_trace, (handicap * piece.shape.unsigned_area()).round() as u64)
    });
    let mut placed: RTree<GeomWithData<Bounds, (usize, Polygon)>> = RTree::new();
    let mut work = 0;
    for Piece { draft, shape, is_trace } in pieces {
        let around = bounds(&shape).envelope();
        let mut near: Vec<_> = placed.locate_in_envelope_intersecting(&around).collect();
        near.sort_by_key(|other| other.data.0);
        let others: MultiPolygon = near.iter().map(|other| other.data.1.clone()).collect();
        work += others.coords_count();
        if work > limits::OVERLAP_VERTICES {
            return Err("too many fields lie on top of each other".into());
        }
        let rest = overlay::without(&shape, &others);
        let (whole_m2, rest_m2) = (shape.unsigned_area(), rest.unsigned_area());
        let mut rest = repair::despiked(rest, Spikes::Outward).0;
        rest.retain(|shape| !is_sliver(shape));
        // A closed line round other fields is more likely a road than a field.
        let least_share = if is_trace { 1.0 - MIN_SHARE } else { MIN_SHARE };
        if rest.is_empty() || rest_m2 < least_share * whole_m2 {
            let shared_m2 = |other: &Polygon| {
                overlay::within(&shape, &other.clone().into()).unsigned_area() as u64
            };
            let most = near.iter().max_by_key(|other| shared_m2(&other.data.1));
            let other = most.map_or("another", |other| &drafts[other.data.0].name);
            let reason = format!("it repeats ground that other fields cover, such as {other}");
            (drafts[draft].loss, drafts[draft].is_repeat) = (Some(reason), true);
            continue;
        }
        if whole_m2 - rest_m2 > NOTED_OVERLAP_M2 {
            notes.count("Fields that gave up an overlap to a smaller field", &drafts[draft].name);
        }
        for shape in rest {
            placed.insert(GeomWithData::new(bounds(&shape), (draft, shape.clone())));
            drafts[draft].pieces.push(shape);
        }
    }
    Ok(())
}

fn finish(drafts: Vec<Draft>, names: &mut Names, notes: &mut Notes) -> (Vec<Field>, Vec<Skipped>) {
    let (mut fields, mut skipped) = (Vec::new(), Vec::new());
    for Draft { name, mut pieces, loss, may_be_copy, is_repeat } in drafts {
        if pieces.is_empty() && may_be_copy && is_repeat {
            notes.count("Ignored copies of fields in files of a second format", "");
            continue;
        }
        if pieces.is_empty() {
            let reason = loss.unwrap_or_else(|| "it has no geometry".into());
            skipped.push(Skipped { field: name, reason });
            continue;
        }
        let is_split = pieces.len() > 1;
        if is_split {
            let what = "Fields in several parts, each now a field with `.1`, `.2`... added";
            notes.count(what, &name);
        }
        pieces.sort_by_cached_key(|piece| std::cmp::Reverse(piece.unsigned_area().round() as u64));
        let count = pieces.len();
        let mut part_name = |number: usize| names.distinct(format!("{name}.{number}"));
        for (index, boundary) in pieces.into_iter().enumerate() {
            let name = if is_split { part_name(index + 1) } else { name.clone() };
            fields.push(Field { name, boundary });
        }
        skipped.extend(loss.map(|reason| Skipped { field: part_name(count + 1), reason }));
    }
    (fields, skipped)
}
