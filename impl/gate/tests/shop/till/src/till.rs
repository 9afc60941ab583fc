//! The mirror of `Till.lean`.

pub fn capped(price: f64, limit: f64) -> f64 {
    if limit < price { limit } else { price }
}

pub fn with_tax(price: f64) -> f64 {
    price * 1.2
}
