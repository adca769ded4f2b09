"""The table explorer: pages that work on any `Dataset`."""
