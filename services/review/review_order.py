"""The order in which an editor goes through a sheet.

It stays as it was when they began, whatever they change.
"""

import sys
from collections import OrderedDict
from dataclasses import dataclass, replace
from threading import Lock

from cutline.graph.database import Database
from cutline.graph.posts.post_store import ref_of
from cutline.graph.review.contact_sheet import View, count_pending, first_pending, sheet_keys

_KEPT = 50


@dataclass(frozen=True)
class ReviewPosition:
    """Where a post stands in the order, and the refs of the posts beside it."""

    place: int
    total: int
    pending: int
    before: str | None
    after: str | None


class ReviewOrders:
    """The order for each editor and sheet. It is reset when they open the sheet, or a photo not in it."""

    def __init__(self) -> None:
        self._orders: OrderedDict[tuple[str, View], list[str]] = OrderedDict()
        self._changing = Lock()

    def restart(self, editor: str) -> None:
        with self._changing:
            for key in [key for key in self._orders if key[0] == editor]:
                del self._orders[key]

    def around(self, database: Database, editor: str, view: View, ref: str) -> ReviewPosition:
        at = (refs := self._order(database, editor, view, ref)).index(ref)
        before, after = refs[at - 1] if at else None, next(iter(refs[at + 1 : at + 2]), None)
        return ReviewPosition(at + 1, len(refs), count_pending(database, view), before, after)

    def next_draft(self, database: Database, editor: str, view: View, ref: str) -> str | None:
        """The ref of the next pending draft, or else the first skipped one, or else a newer one."""
        at = (refs := self._order(database, editor, view, ref)).index(ref)
        if found := first_pending(database, refs[at + 1 :]) or first_pending(database, refs[:at]):
            return found
        return next((one for one in _refs(database, replace(view, show="drafts")) if one != ref), None)

    def _order(self, database: Database, editor: str, view: View, ref: str) -> list[str]:
        if ref not in (refs := self._orders.get((editor, view), [])):
            refs = _refs(database, view if view.event or view.shoot else replace(view, show="drafts"))
            refs = refs if ref in refs else [ref, *refs]
            with self._changing:
                self._orders[editor, view] = refs
                while len(self._orders) > _KEPT:
                    self._orders.popitem(last=False)
        return refs


def _refs(database: Database, view: View) -> list[str]:
    return list(map(ref_of, sheet_keys(database, view, 0, sys.maxsize // 2)))
