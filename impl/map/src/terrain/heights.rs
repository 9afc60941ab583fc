//! The table that holds measured heights.

use fieldproof_geometry::Point;

/// A table of heights in metres, in which NaN stands for an unknown one.
#[derive(Clone, PartialEq)]
pub struct Heights {
    /// The length of a row.
    pub columns: usize,
    /// The heights, row after row.
    pub values: Vec<f32>,
}

impl Heights {
    /// The count of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// The height in a column and a row. Past an edge, the nearest height repeats.
    #[inline]
    pub fn at(&self, column: isize, row: isize) -> f64 {
        let within = |index: isize, count: usize| index.clamp(0, count as isize - 1) as usize;
        self.values[within(row, self.rows()) * self.columns + within(column, self.columns)].into()
    }

    /// The three rows of three heights round one.
    #[inline]
    pub fn around(&self, column: isize, row: isize) -> [[f64; 3]; 3] {
        [-1, 0, 1].map(|up| [-1, 0, 1].map(|across| self.at(column + across, row + up)))
    }

    /// The column and the row of each height.
    pub fn places(&self) -> impl Iterator<Item = (isize, isize)> + use<> {
        let columns = self.columns as isize;
        (0..self.rows() as isize).flat_map(move |row| (0..columns).map(move |column| (column, row)))
    }

    /// The bilinear interpolation at a column and a row, which goes on straight past an edge.
    #[inline]
    pub fn bilinear(&self, at: Point) -> f64 {
        let last = Point::new(self.columns as f64, self.rows() as f64) - 2.0;
        let corner = at.floor().min(last).max(Point::ZERO);
        let (share, column, row) = (at - corner, corner.x as isize, corner.y as isize);
        let along =
            |row| self.at(column, row) * (1.0 - share.x) + self.at(column + 1, row) * share.x;
        along(row) * (1.0 - share.y) + along(row + 1) * share.y
    }

    /// Edits each row, and then each column.
    pub fn edit_lines(&mut self, mut edit: impl FnMut(&mut [f32])) {
        self.values.chunks_mut(self.columns).for_each(&mut edit);
        let mut line = Vec::new();
        for column in 0..self.columns {
            line.clear();
            line.extend(self.values[column..].iter().step_by(self.columns));
            edit(&mut line);
            let values = self.values[column..].iter_mut().step_by(self.columns);
            values.zip(&line).for_each(|(value, edited)| *value = *edited);
        }
    }
}
