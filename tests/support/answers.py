"""Reading the answer off a page."""

import html
import re


def sentence(client, path, **query):
    """The words under a page's headline result."""
    page = client.get(path, query_string=query).text
    meaning = re.search(r'class="answer.*?<p[^>]*>(.*?)</p>', page, re.S)[1]
    return html.unescape(re.sub(r"<[^>]+>", "", meaning))
