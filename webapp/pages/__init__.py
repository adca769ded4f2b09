"""The lessons, in a package for each topic. The catalogue finds every `Lesson` class here."""
