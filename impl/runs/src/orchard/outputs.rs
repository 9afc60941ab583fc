//! The kinds of file of an orchard's masks for Nav2.

use std::collections::BTreeSet;

use fieldproof_files::{Kind, Placement, read_bytes};

/// The YAML that places the image of a mask for Nav2.
pub const MASK_YAML: Kind = Kind::sealed("mask description", Placement::COMMENT, is_released_yaml);

/// The image of a mask. Not each reader of a PGM takes a comment, so its checksum is in the YAML.
pub const MASK_IMAGE: Kind = Kind::by_content("mask image", |path, image| {
    let yaml = read_bytes(&path.with_extension("yaml"), 1 << 16).unwrap_or_default();
    let yaml = String::from_utf8_lossy(&yaml);
    yaml.contains(&MASK_IMAGE.checksum(image))
        || is_released_yaml(&yaml) && is_released_image(image)
});

/// Version 0.1.0 wrote no checksum, so its files are known by their exact form.
fn is_released_yaml(text: &str) -> bool {
    let heads = ["keepout_mask.pgm\nmode: trinary", "speed_mask.pgm\nmode: scale"];
    let origin = heads.iter().find_map(|head| {
        text.strip_prefix(&format!("image: {head}\nresolution: 0.25\norigin: ["))?
            .strip_suffix(", 0.0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n")
    });
    origin.is_some_and(|origin| !origin.contains('\n'))
}

/// A PGM without a comment, in white and at most one other shade.
fn is_released_image(bytes: &[u8]) -> bool {
    let parts: Vec<&[u8]> = bytes.splitn(4, |&byte| byte == b'\n').collect();
    let [b"P5", _, b"255", pixels] = parts[..] else { return false };
    let mut shades = BTreeSet::from([u8::MAX]);
    shades.extend(pixels);
    shades.len() <= 2
}
