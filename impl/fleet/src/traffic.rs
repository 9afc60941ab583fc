//! The objects round one vehicle.

use fieldproof_sim::{Object, OutOfRange};

/// The objects round one vehicle.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    objects: Vec<Object>,
}

impl Traffic {
    /// Each object that is there now.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Replaces the rows, which stay as they are until the next call.
    pub fn set_rows(&mut self, rows: &[Object]) -> Result<(), OutOfRange> {
        rows.iter().try_for_each(Object::check)?;
        rows.clone_into(&mut self.objects);
        Ok(())
    }
}
