"""Tables written as JSON."""
