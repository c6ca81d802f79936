"""Pages as Beautiful Soup trees. Their HTML is the sanitiser's or our own, so it is well formed."""

from bs4 import BeautifulSoup
from bs4.element import PreformattedString


class Finished(PreformattedString):
    """HTML that no later step looks into, and that is spared the parsing: highlighted code, an explorer."""


def parsed(html: str) -> BeautifulSoup:
    # The parser warns of text without tags that looks like a file name; a closing tag is ignored.
    return BeautifulSoup(html + "</body>", "html.parser", multi_valued_attributes=None)
