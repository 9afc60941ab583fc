import Shop.Proofs.Till
