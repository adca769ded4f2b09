"""What `workings serve` runs: one front process, and workers that it can stop.

`front` takes requests and answers those that need no calculation. `scheduling` says whose turn is
next, `pool` keeps the workers and holds them to the `limits`, and `worker` runs the site in each.
"""
