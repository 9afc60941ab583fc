//! The code in a name such as `urn:ogc:def:crs:EPSG::25832`.

/// The code as the table spells it, if its authority is OGC, EPSG or ESRI.
pub fn in_name(name: &str) -> Option<String> {
    let name = name.trim().to_uppercase();
    if name.parse::<u32>().is_ok() {
        return in_name(&format!("EPSG:{name}"));
    }
    // In a compound system, the horizontal one comes first.
    let horizontal = name.split(['+', ',', '&']).find(|part| part.contains(char::is_numeric))?;
    let words: Vec<_> =
        horizontal.split([':', '/', '#', ' ', '=']).filter(|word| !word.is_empty()).collect();
    let number = match words[..] {
        [.., "CRS84" | "CRS84H" | "WGS84"] | [.., "CRS" | "WGS", "84"] => "4326",
        [.., "CRS83"] | [.., "CRS", "83"] => "4269",
        [.., "CRS27"] | [.., "CRS", "27"] => "4267",
        _ => return with_authority(&words),
    };
    Some(format!("EPSG:{number}"))
}

fn with_authority(words: &[&str]) -> Option<String> {
    let is_authority = |word: &&str| matches!(word.split('.').next(), Some("EPSG" | "ESRI"));
    let start = words.iter().rposition(is_authority)?;
    // A version of the register may stand before the number.
    let numbers = words[start + 1..].iter().take_while(|word| word.starts_with(char::is_numeric));
    let number: u32 = numbers.last()?.parse().ok()?;
    // Web servers label ESRI's numbers as EPSG, which has none in this range.
    let is_esri = words[start].starts_with("ESRI") || (100_000..200_000).contains(&number);
    Some(format!("{}:{number}", if is_esri { "ESRI" } else { "EPSG" }))
}
