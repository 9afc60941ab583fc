//! The code that `build.rs` generates from `proto/`, and the traits that it implements.

include!(concat!(env!("OUT_DIR"), "/packages.rs"));
include!(concat!(env!("OUT_DIR"), "/traits.rs"));

/// The schema of a channel in an MCAP file.
pub(crate) struct Schema {
    /// The message's name, with its package.
    pub name: &'static str,
    /// An encoded `FileDescriptorSet`.
    pub data: &'static [u8],
}

/// A message with a schema.
pub(crate) trait Described {
    const SCHEMA: Schema;
}

/// The path and the text of each value of a message.
type Values = Vec<(String, String)>;

/// Lists the values in a message with their paths, as in `command.speed`.
///
/// Two doubles print alike exactly when their bits are equal or both are NaN.
pub(crate) trait Flatten {
    fn flatten(&self, path: &str, values: &mut Values);
}

macro_rules! flatten_scalars {
    ($($scalar:ty => $format:literal),*) => {$(
        impl Flatten for $scalar {
            fn flatten(&self, path: &str, values: &mut Values) {
                values.push((path.trim_start_matches('.').into(), format!($format, self)));
            }
        }
    )*};
}

flatten_scalars!(f64 => "{:?}", u64 => "{}", u32 => "{}", i64 => "{}", i32 => "{}", bool => "{}");
flatten_scalars!(String => "{}");

impl<T: Flatten> Flatten for Option<T> {
    fn flatten(&self, path: &str, values: &mut Values) {
        self.iter().for_each(|value| value.flatten(path, values));
    }
}

impl<T: Flatten> Flatten for Vec<T> {
    fn flatten(&self, path: &str, values: &mut Values) {
        for (index, value) in self.iter().enumerate() {
            value.flatten(&format!("{path}[{index}]"), values);
        }
    }
}
