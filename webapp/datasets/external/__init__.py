"""Tables that stay in other people's databases, and are asked there."""
