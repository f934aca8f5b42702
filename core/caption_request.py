"""The options that say how photos are to be captioned."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from cutline.core.settings import Style

MethodName = Literal["auto", "paper", "masked"]


class Request(BaseModel):
    """One run's options, with their defaults. The API extends it, and each draft is stored with its own."""

    model_config = ConfigDict(frozen=True)

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    style: Style | None = None  # None means the library's setting.
    method: MethodName = "auto"
    model: str | None = None  # A training run's name, or a checkpoint's path.
    vision: bool = True
