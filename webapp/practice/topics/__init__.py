"""The word problems, by topic. Each is built so that no draw can make it degenerate."""

from webapp.lessons.discovery import modules
from webapp.practice.question import PracticeTopic

_FOUND = (
    item
    for module in modules(__name__)
    for item in vars(module).values()
    if type(item) is PracticeTopic
)
TOPICS = {topic.slug: topic for topic in sorted(_FOUND, key=lambda each: each.position)}
