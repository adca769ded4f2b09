import random
from collections import Counter

import pytest

from mathcore.columns import Categories


@pytest.mark.parametrize("seed", range(20))
def test_categories_agree_with_the_plain_list(seed):
    chance = random.Random(seed)
    texts = chance.choices(["b", "a", "é", "10", "", None], k=chance.randrange(12))
    cells, filled = Categories.of(texts), [text for text in texts if text]
    assert dict(zip(cells.labels, cells.counts, strict=True)) == Counter(filled)
    assert cells.by_row(cells.labels, "").tolist() == [text or "" for text in texts]
    merged = cells.respelt({"a": "b", "10": None})
    wanted = [{"a": "b", "10": ""}.get(text, text or "") for text in texts]
    assert merged.by_row(merged.labels, "").tolist() == wanted
