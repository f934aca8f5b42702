"""Read a page request's query arguments, form fields and paging."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_origin

from flask import g, request
from pydantic import BaseModel, ValidationError

from cutline.core.errors import CutlineError
from cutline.graph.database import Unreachable

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)

_LAST_PAGE = 10**6


@dataclass(frozen=True)
class Paging:
    """The paging of a list. It fetches one extra item, to tell whether another page follows."""

    size: int

    @property
    def number(self) -> int:
        return min(max(request.args.get("page", 1, type=int), 1), _LAST_PAGE)

    @property
    def window(self) -> tuple[int, int]:
        return (self.number - 1) * self.size, self.size + 1

    def of(self, items: Sequence[T]) -> "Page[T]":
        return Page(items[: self.size], self.number, len(items) > self.size)


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    more: bool


def text(name: str) -> str:
    return request.values.get(name, "").strip()


def choice(name: str, choices: Sequence[T]) -> T | None:
    return next((one for one in choices if one == text(name)), None)


def form_as(model: type[M]) -> M:
    """Parse the form as a model. Empty fields are omitted, unticked boxes are false, lists split at ";"."""
    fields: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if field.annotation is bool:
            fields[name] = name in request.form
        elif given := text(name):
            fields[name] = given.split(";") if get_origin(field.annotation) is list else given
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        label = model.model_fields[name].title or name.replace("_", " ").capitalize()
        raise CutlineError(f"{label}: {fault['msg']}.") from error


@contextmanager
def catching_form_errors() -> Iterator[None]:
    """Catch a `CutlineError` into `g.problem`, so that the page is shown again with it and the input."""
    try:
        yield
    except Unreachable:
        raise
    except CutlineError as error:
        g.problem = error
