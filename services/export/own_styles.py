"""Save a desk's own style."""

from cutline.captions.styles.example import style_like
from cutline.captions.styles.style import save_style, style_titles
from cutline.graph.review.stale_drafts import mark_all_stale
from cutline.services.library.graph_store import GraphStore


def save_from_example(store: GraphStore, name: str, example: str) -> str:
    """Save or replace a style made from an example. Returns its pattern for a photo with every field."""
    store.folder.identity()
    is_new = name.lower() not in style_titles(store.folder.path)
    save_style(store.folder.path, name, style := style_like(name, example))
    if not is_new and store.has_graph:
        mark_all_stale(store.database)
    return "".join(part if isinstance(part, str) else part[0] for part in style.caption)
