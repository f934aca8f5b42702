"""Takes the words out of drafts that must not even be shown as out of date."""

from collections.abc import Iterable

from cutline.captions.rows import Caption
from cutline.graph.posts.post_store import StoredPost
from cutline.graph.review.stored_draft import StoredDraft


def emptied(posts: Iterable[StoredPost], reason: str) -> dict[str, StoredDraft]:
    """Blank copies of these posts' drafts, by key, which keep only their options."""
    return {
        post.key: StoredDraft(
            **Caption(post.id, post.image, None, None, draft.method, True, reason, key=post.key).to_dict(),
            reasons=(reason,),
            request=draft.request,
        )
        for post, draft in ((one.post, one.draft) for one in posts if one.draft)
    }
