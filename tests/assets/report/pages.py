"""Reading a report back: its text and tables, and what its figures draw."""

import html
import re

from matplotlib.figure import Figure as Canvas

from polar_assets.report.blocks import Figure
from polar_assets.report.outline import chapters
from polar_assets.report.results import Results


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Page:
    def __init__(self, path):
        self.path = path
        self.source = path.read_text(encoding="utf-8")
        self.text = plain(self.source[self.source.index("<main>") :])

    def table(self, name):
        """The cells of the first table of this name, by row, without its headings."""
        body = re.search(rf'-{name}-table">.*?<tbody>(.*?)</tbody>', self.source, re.DOTALL)[1]
        rows = re.findall(r"<tr>(.*?)</tr>", body)
        return [[plain(cell) for cell in re.findall(r"<td.*?</td>", row)] for row in rows]


def drawn(db, name, month=None):
    """The first figure of this name, and the axes that it draws."""
    exhibits = [each for chapter in chapters(Results(db), month) for each in chapter.exhibits]
    figure = next(each for each in exhibits if each.name == name and isinstance(each, Figure))
    figure.draw(canvas := Canvas())
    return figure, canvas.axes
