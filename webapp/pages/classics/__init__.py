"""Short algorithms, traced."""
