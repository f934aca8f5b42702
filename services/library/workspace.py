"""An open library: its graph, its settings and its taggers."""

from collections import defaultdict
from collections.abc import Mapping
from copy import copy

from cutline.core.folders import LibraryFolder
from cutline.core.progress import Progress
from cutline.core.settings import load_settings
from cutline.models.chat.server import ServerHealth
from cutline.models.text.taggers import Taggers
from cutline.services.library.graph_store import GraphStore


class Workspace(GraphStore):
    """A `GraphStore` with settings and models. A function that needs neither takes a `GraphStore`."""

    def __init__(self, folder: LibraryFolder, progress: Progress) -> None:
        self.settings = load_settings(folder.path)
        self.taggers = Taggers(self.settings, progress)
        self.server_health: defaultdict[object, ServerHealth] = defaultdict(ServerHealth)
        super().__init__(folder, self.settings, self.taggers, progress)

    def reload_settings(self) -> None:
        """Read the settings again. The taggers and the connections keep the old ones."""
        self.settings = load_settings(self.folder.path)

    def with_settings(self, changes: Mapping[str, object]) -> "Workspace":
        """The same library under other settings of wording. The two share their connections and taggers."""
        other = copy(self)
        other.settings = self.settings.model_copy(update=changes)
        return other
