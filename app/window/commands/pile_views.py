"""The views of the whole pile. They are loaded only when they are asked for."""

from typing import TYPE_CHECKING

from fieldmark.app.window.daily.pile_view import PileView
from fieldmark.review.translation import _

if TYPE_CHECKING:
    from fieldmark.app.window.main import MainWindow
    from fieldmark.app.window.search_bar import SearchBar


def by_column(window: "MainWindow") -> None:
    from fieldmark.app.window.daily.by_column import ByColumn

    bench = window.bench
    if not bench.desk.project.has_fields:
        bench.desk.say(_("This project has no fields to review by column."))
    elif not bench.desk.project.schema.fields:
        bench.desk.say(_("This project has only line items, which are reviewed on their document."))
    elif not isinstance(bench.views.currentWidget(), ByColumn):
        (bench.findChild(ByColumn) or ByColumn(bench)).start(bench.desk.spot_name)


def overview(window: "MainWindow") -> None:
    from fieldmark.app.window.daily.overview import Overview

    (window.bench.findChild(Overview) or Overview(window.bench)).start()


def search_bar(window: "MainWindow") -> "SearchBar":
    """The list is hidden behind a view of the whole pile, so a key that needs it leaves that view."""
    if isinstance(view := window.bench.views.currentWidget(), PileView):
        view.leave()
    return window.bench.queue.search_bar
