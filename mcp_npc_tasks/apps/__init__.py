"""What people play, watch and measure with. None imports another."""
