//! Why a file gives no map.

/// Why a map file or a GeoTIFF was refused.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct Error {
    /// The file, or the member of a zip.
    pub file: String,
    /// What is wrong, which starts by naming the feature if the error is in one.
    pub cause: String,
}

impl Error {
    pub(crate) fn new(file: &str, cause: impl ToString) -> Self {
        // A cause may quote the file, which must not steer a terminal.
        let printable = |text: &str| text.replace(char::is_control, " ");
        Self { file: printable(file), cause: printable(&cause.to_string()) }
    }
}
