"""The pages that apply one caption to other photos: the scenes, one scene's frames, and corrections."""

from collections import defaultdict

from flask import Blueprint, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.graph.posts.post_store import ref_of
from cutline.graph.review.contact_sheet import locate
from cutline.graph.review.post_cards import cards_by_key
from cutline.services.review import propagate_edit
from cutline.services.review.optimistic_locking import stored_post
from cutline.services.review.scene_captions import accept_proposals, proposals
from cutline.services.review.scenes import sheet_scenes
from cutline.web.admin_state import admin
from cutline.web.pages.notices import offer_undo
from cutline.web.pages.query_arguments import Paging, catching_form_errors, text
from cutline.web.pages.sheet_views import (
    after_deciding,
    asked_view,
    sheet_address,
    view_arguments,
    view_around,
)
from cutline.web.pages.template_filters import count, listed, page

_SHOWN = 8  # Of a scene's other frames, in the list of scenes.

pages = Blueprint("scenes", __name__)


@pages.get("/scenes")
def listing() -> ResponseReturnValue:
    view, paging = asked_view(text("event")), Paging(24)
    skip, limit = paging.window
    found = paging.of(sheet_scenes(admin.workspace, view)[skip : skip + limit])
    keys = [key for one in found.items for key in (*one.open[: _SHOWN + 1], *one.captioned[:1])]
    return page(
        "review/scenes.html",
        found=found,
        cards=cards_by_key(admin.database, keys),
        shown=_SHOWN,
        sheet=sheet_address(view),
        within=view_arguments() | {"scenes": "1"} | ({} if view.event or view.shoot else {"scope": "all"}),
    )


@pages.get("/photos/<ref>/scene")
def scene(ref: str) -> ResponseReturnValue:
    """Propose captions for the other frames of a photo's scene. With none, go on to the next scene."""
    view, source = view_around(locate(admin.database, ref)), stored_post(admin.database, ref)
    scenes = sheet_scenes(admin.workspace, view, beside=[source.post.key])
    frames = next((one.open for one in scenes if source.post.key in one.captioned), ())
    following = next((ref_of(one.open[0]) for one in scenes if source.post.key not in one.captioned), None)
    onward = url_for("review.photo", ref=following, **view_arguments()) if following else sheet_address(view)
    if not frames:
        return redirect(onward, 303)
    return page(
        "review/scene.html",
        source=cards_by_key(admin.database, [source.post.key])[source.post.key],
        proposals=list(proposals(admin.database, admin.typing, source, frames).values()),
        total=len(frames),
        onward=onward,
        within=view_arguments(),
    )


@pages.post("/photos/<ref>/scene")
def accept(ref: str) -> ResponseReturnValue:
    versions = dict(one.partition(" ")[::2] for one in request.form.getlist("frame"))
    with catching_form_errors():
        group = accept_proposals(
            admin.workspace, admin.typing, stored_post(admin.database, ref), versions, g.user
        )
        event = view_around(locate(admin.database, ref)).event
        offer_undo(
            f"Accepted: {count(len(versions), 'frame')}.",
            url_for("decisions.undo_all", event=event, **view_arguments()),
            group,
        )
        return redirect(url_for(".scene", ref=ref, **view_arguments()), 303)
    return scene(ref)


@pages.get("/photos/<ref>/corrections")
def corrections(ref: str) -> ResponseReturnValue:
    source = stored_post(admin.database, ref)
    return page(
        "review/corrections.html",
        source=cards_by_key(admin.database, [source.post.key])[source.post.key],
        corrections=propagate_edit.corrections_from(admin.workspace, ref),
        followers=len(source.review.followers),
        onward=_next_address(ref),
        within=view_arguments(),
    )


@pages.post("/photos/<ref>/corrections")
def correct(ref: str) -> ResponseReturnValue:
    chosen: dict[str, set[str]] = defaultdict(set)
    for correction, _, draft in (one.partition(" ") for one in request.form.getlist("draft")):
        chosen[correction].add(draft)
    with catching_form_errors():
        corrected = propagate_edit.correct_others(admin.workspace, ref, chosen)
        offer_undo(
            f"Corrected: {count(len(corrected), 'draft')}.", url_for(".undo", ref=ref, **view_arguments()), ""
        )
        return redirect(_next_address(ref), 303)
    return corrections(ref)


@pages.post("/photos/<ref>/corrections/undo")
def undo(ref: str) -> ResponseReturnValue:
    with catching_form_errors():
        undone = propagate_edit.undo_corrections(admin.workspace, ref)
        flash(
            f"The correction is undone for {listed(undone)}."
            if undone
            else "Those captions are decided, and stay."
        )
        return redirect(url_for(".corrections", ref=ref, **view_arguments()), 303)
    return corrections(ref)


def _next_address(ref: str) -> str:
    view = view_around(locate(admin.database, ref))
    return after_deciding(ref, view) or sheet_address(view)
