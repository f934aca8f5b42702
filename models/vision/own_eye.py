"""The vision model that the settings choose in place of the built-in one."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from PIL import Image

from cutline.core.errors import Problem
from cutline.core.settings import Settings
from cutline.core.spelling import digest
from cutline.models.vision.chat_server import ChatServer, NoAnswer

if TYPE_CHECKING:
    from cutline.models.vision.hub_model import HubModel

_QUESTION = "Describe what is happening in this photo in one short sentence. Use no names and no numbers."
_TRIES = 3  # Failures in a row, after which a server is left alone.


@cache
def _hub_model(name: str, device: str) -> "HubModel":
    from cutline.models.vision.hub_model import HubModel

    return HubModel(name, device)


class OwnEye:
    """A server's failure costs a photo its action, and not its draft."""

    def __init__(self, settings: Settings, report: Callable[[Problem], None]) -> None:
        self._settings, self._report = settings, report
        url, model = settings.vision_url, settings.vision_model
        self._server = ChatServer(url, model, settings.vision_seconds) if url else None
        self._failures = 0
        self.name = f"scene {digest(repr((url, model)))}"

    @property
    def has_given_up(self) -> bool:
        return self._failures >= _TRIES

    def describe(self, path: str, picture: Image.Image) -> str | None:
        if self._server is None:
            return _hub_model(self._settings.vision_model or "", self._settings.device).describe(
                picture, _QUESTION
            )
        try:
            text, self._failures = self._server.describe(picture, _QUESTION), 0
        except NoAnswer as cause:
            self._failures += 1
            last = (
                "; check the setting vision_url, since no more pictures are sent in this run"
                * self.has_given_up
            )
            self._report(Problem(path, None, f"{self._server.shown} did not describe it, as {cause}{last}"))
            return None
        return text
