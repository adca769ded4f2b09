"""What every lesson stands on: `Lesson`, its fields and blocks, and the one view."""
