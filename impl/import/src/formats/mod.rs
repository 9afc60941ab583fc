//! A reader for each format.

mod agopengps;
mod code_page;
mod flatgeobuf;
mod geojson;
mod geopackage;
mod geoparquet;
mod isoxml;
mod kml;
mod shapefile;
mod table;

use crate::Error;
use crate::feature::Feature;
use crate::files::format::Format;
use crate::files::{Input, unsupported};

/// The features of one file, each with the names of all that holds it.
pub fn read(Input { file, files, budget, notes }: Input) -> Result<Vec<Feature>, Error> {
    let fault = |cause: String| Error::new(&file.name, cause);
    let format = file.format.ok_or_else(|| fault(unsupported::refusal(&file.name, &file.bytes)))?;
    let input = Input { file, files, budget, notes };
    let mut features = match format {
        Format::Shapefile => shapefile::read(input)?,
        Format::Kml => kml::read(input).map_err(fault)?,
        Format::GeoJson => geojson::read(input).map_err(fault)?,
        Format::GeoPackage => geopackage::read(input).map_err(fault)?,
        Format::FlatGeobuf => flatgeobuf::read(input).map_err(fault)?,
        Format::GeoParquet => geoparquet::read(input).map_err(fault)?,
        Format::IsoXml | Format::IsoXmlPart => isoxml::read(input)?,
        Format::Table => table::read(input)?,
    };
    for feature in &mut features {
        budget.take_properties(1 + file.place.holders.len()).map_err(fault)?;
        feature.parents.push(file.stem());
        feature.parents.extend_from_slice(&file.place.holders);
    }
    Ok(features)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Files;
    use crate::limits::Budget;
    use crate::notes::Notes;

    #[test]
    fn a_feature_lists_its_parent_folders_up_to_the_given_path() {
        let kml = "<Document><name>All</name><Folder><name>Outer</name><Folder><name>Inner</name><Placemark/></Folder></Folder></Document>";
        let geojson = r#"{"name": "Set", "features": [{"type": "Point"}]}"#;
        for (name, text, group, parents) in [
            ("a.kml", kml, "Inner", &["Outer", "All", "a"][..]),
            ("a.geojson", geojson, "", &["Set", "a"]),
            ("a.csv", "wkt\nPOINT (1 2)", "a", &["a"]),
        ] {
            let above = tempfile::tempdir().unwrap();
            let (farm, file) =
                (above.path().join("farm"), above.path().join("farm/ponds").join(name));
            std::fs::create_dir_all(farm.join("ponds")).unwrap();
            std::fs::write(&file, text).unwrap();
            for (path, holders) in [(file, &[][..]), (farm, &["ponds", "farm"])] {
                let (files, notes) = (Files::open(&path).unwrap(), &mut Notes::default());
                let file = files.maps(name, notes).unwrap()[0].0;
                let budget = &mut Budget::default();
                let features = read(Input { file, files: &files, budget, notes }).unwrap();
                assert_eq!(features[0].group, group);
                assert_eq!(features[0].parents, [parents, holders].concat());
            }
        }
    }
}
