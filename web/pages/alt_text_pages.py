"""The page on which alt texts and transcriptions are drafted and reviewed."""

from collections.abc import Iterator
from typing import Any

from flask import Blueprint, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from cutline.graph.posts.post_store import stored_posts
from cutline.graph.review.contact_sheet import alt_text_keys, locate
from cutline.graph.review.post_cards import cards_by_key
from cutline.services.jobs import job_status, tasks
from cutline.services.review.field_decisions import LONGEST, FieldChange, decide_fields
from cutline.services.review.optimistic_locking import current_version
from cutline.services.review.provenance import alt_text_entry, field_provenance
from cutline.web.admin_state import admin
from cutline.web.pages.job_pages import job_update
from cutline.web.pages.query_arguments import Paging, catching_form_errors, text
from cutline.web.pages.sheet_views import asked_view, sheet_address
from cutline.web.pages.template_filters import count, page

pages = Blueprint("alt_texts", __name__)


@pages.get("/alt-texts")
def listing() -> ResponseReturnValue:
    view, paging = asked_view(text("event")), Paging(12)
    job = request.args.get("job", type=int)
    if ref := text("photo"):
        keys = [locate(admin.database, ref).key]
    else:
        keys = alt_text_keys(
            admin.database, view, ("accepted", "edited") if text("done") else ("draft",), *paging.window
        )
    found, cards = paging.of(keys), cards_by_key(admin.database, keys)
    rows = [
        {
            "card": cards[key],
            "version": current_version(stored),
            "alt_text": alt_text_entry(stored, drafts=True),
            "provenance": field_provenance(stored, "alt_text", drafts=True),
            "transcription": stored.review.latest("transcription"),
            "history": [one for one in reversed(stored.review.fields) if one.text],
        }
        for key, stored in stored_posts(admin.database, found.items).items()
    ]
    news = job_update(job_status.one_job(admin.workspace, job)) if job else {"job": None}
    return page(
        "review/alt_texts.html",
        rows=rows,
        found=found,
        sheet=sheet_address(view),
        longest=LONGEST,
        within=_filters(),
        **news,
    )


@pages.post("/alt-texts/draft")
def draft() -> ResponseReturnValue:
    number = tasks.submit_task(
        admin.database, tasks.DescribeTask(view=asked_view(text("event"))), "alt texts"
    )
    admin.dispatch_jobs()
    return redirect(url_for(".listing", job=number, **_filters() | {"done": None, "photo": None}), 303)


@pages.post("/alt-texts")
def decide() -> ResponseReturnValue:
    with catching_form_errors():
        saved = decide_fields(admin.workspace, g.user, list(_changes()))
        flash(f"Saved: {count(saved, 'photo')}.")
        return redirect(url_for(".listing", **_filters()), 303)
    return listing()


def _changes() -> Iterator[FieldChange]:
    """Yield the fields that were edited or accepted. Edits count whichever button was pressed."""
    form, pressed = request.form, request.form.get("accept")
    for ref, _, version in (one.partition(" ") for one in form.getlist("row")):
        for field in LONGEST:
            words, shown = (
                " ".join(form.get(f"{name} {ref}", "").split()) for name in (field, f"shown {field}")
            )
            is_accepted = f"confirm {ref}" in form if field == "transcription" else pressed in (ref, "all")
            if words != shown or (is_accepted and words):
                yield FieldChange(
                    ref, field, words, version, field == "alt_text" and pressed == "all", words == shown
                )


def _filters() -> dict[str, Any]:
    return {name: text(name) or None for name in ("event", "shoot", "done", "photo")}
