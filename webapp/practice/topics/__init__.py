"""The word problems, by topic. Each is built so that no draw can make it degenerate."""

from webapp.lessons.discovery import modules
from webapp.practice.question import PracticeTopic

_DEFINED = (item for module in modules(__name__) for item in vars(module).values())
_FOUND = [item for item in _DEFINED if type(item) is PracticeTopic]
TOPICS = {topic.slug: topic for topic in sorted(_FOUND, key=lambda each: each.position)}
