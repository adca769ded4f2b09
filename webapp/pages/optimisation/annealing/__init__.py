"""The lesson on simulated annealing."""
