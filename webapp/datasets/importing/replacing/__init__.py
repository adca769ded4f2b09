"""Reads a newer file as its table's last one was read, and says what differs."""
