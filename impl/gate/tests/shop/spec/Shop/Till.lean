/-! # The till

What a customer pays. -/
namespace Shop.Till

/-- A price, or the limit if that is lower. -/
def capped (price limit : Float) : Float :=
  if limit < price then limit else price

/-- A price with a tax of a fifth. -/
def withTax (price : Float) : Float :=
  price * 1.2

end Shop.Till
