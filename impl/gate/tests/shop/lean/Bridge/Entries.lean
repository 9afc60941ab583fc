import Bridge.Entry
import Shop.Till

namespace Bridge
open Shop.Till

def entries : Array Entry := #[
  ⟨"capped", plain capped, plain capped⟩,
  ⟨"with_tax", plain withTax, plain withTax⟩]

end Bridge
