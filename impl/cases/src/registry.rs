//! The list of a project's checked functions.

use crate::function::Function;
use crate::json::object::excerpt;

/// The checked functions of a project.
pub struct Registry<'r> {
    /// The functions. A new one goes last, since a fuzzer's saved input names its function by index.
    pub functions: Vec<Function<'r>>,
}

impl<'r> Registry<'r> {
    /// All functions, in order.
    pub fn all(&self) -> Vec<&Function<'r>> {
        self.functions.iter().collect()
    }

    /// The function of a name, in any letter case.
    pub fn find(&self, name: &str) -> Result<&Function<'r>, String> {
        let found = self.functions.iter().find(|function| function.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names: Vec<_> = self.functions.iter().map(|function| function.name).collect();
            format!("unknown function `{}`; there are {}", excerpt(name), names.join(", "))
        })
    }

    /// The functions of some names, each once, or all if there are no names.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Function<'r>>, String> {
        let named = names.iter().map(|name| self.find(name)).collect::<Result<Vec<_>, _>>()?;
        Ok(self.functions.iter().filter(|it| named.is_empty() || named.contains(it)).collect())
    }
}
