"""The pages for entities: search, one entity with its corrections, and the graph."""

from dataclasses import asdict

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from cutline.core.errors import CutlineError
from cutline.core.records import KINDS
from cutline.graph.names.entity_lookup import entity_types, find_entity, search_entities
from cutline.services import arguments
from cutline.services.analytics.name_network import network, shared_photos
from cutline.services.entities import merge_and_split
from cutline.services.entities.entity_profiles import entity_named, load_entity, profile_of
from cutline.services.entities.namesakes import separate_namesake
from cutline.services.forget.forget_person import ForgetChoices
from cutline.services.jobs.tasks import CorrectTask, ForgetTask
from cutline.web.admin_state import admin
from cutline.web.pages.job_pages import submit_and_redirect
from cutline.web.pages.query_arguments import Paging, catching_form_errors, choice, text
from cutline.web.pages.template_filters import page
from cutline.web.roles import needs

_SIZES = ("30", "15", "60")
_SUGGESTIONS = 8
_JOB_TITLES = {
    "merge": "Merging {}",
    "split": "Splitting {}",
    "part": "Parting {} from a namesake",
    "retype": "Changing the type of {}",
    "reset": "Taking back the corrections of {}",
}

pages = Blueprint("entities", __name__)


@pages.get("/entities")
def search() -> ResponseReturnValue:
    paging = Paging(50)
    found = search_entities(admin.database, text("q"), choice("kind", KINDS), *paging.window)
    return page("entities/entities.html", found=paging.of(found), kinds=KINDS)


@pages.get("/names")
def names() -> ResponseReturnValue:
    """Matching entity names as JSON, for a field's autocomplete."""
    return [one.name for one in search_entities(admin.database, text("q"), None, 0, _SUGGESTIONS)]


@pages.get("/entities/<id>")
def entity(id: str) -> ResponseReturnValue:
    paging = Paging(12)
    found = profile_of(admin.database, id, *paging.window)
    ruled = merge_and_split.is_ruled(admin.database, [one.key for one in found.aliases])
    return page(
        "entities/entity.html", entity=found, photos=paging.of(found.photos), kinds=KINDS, ruled=ruled
    )


@pages.post("/entities/<id>/<any(merge, split, part, retype, reset):change>")
def change(id: str, change: str) -> ResponseReturnValue:
    with catching_form_errors():
        about = _JOB_TITLES[change].format(load_entity(admin.database, id).name)
        match change:
            case "merge":
                correction = merge_and_split.merge(
                    admin.workspace, id, entity_named(admin.database, text("into"))
                )
            case "split":
                correction = merge_and_split.split(admin.workspace, id, request.form.getlist("alias"))
            case "part":
                correction = separate_namesake(
                    admin.workspace, id, request.form.getlist("photo"), text("into") or None
                )
            case "retype":
                if not (kind := choice("kind", KINDS)):
                    raise CutlineError(f"The kinds are {', '.join(KINDS)}.")
                correction = merge_and_split.retype(admin.workspace, id, kind, text("fine"))
            case _:
                correction = merge_and_split.clear_rulings(admin.workspace, id)
        return submit_and_redirect(CorrectTask(correction=correction), about)
    return entity(id)


@pages.post("/entities/<id>/forget")
@needs("administrator")
def forget_preview(id: str) -> ResponseReturnValue:
    return submit_and_redirect(ForgetTask(kind="preview", name=id), load_entity(admin.database, id).name)


@pages.post("/forget")
@needs("administrator")
def forget_person() -> ResponseReturnValue:
    """Submit a job to forget a person: by id, or by name if an earlier run has removed the entity."""
    form, id = request.form, text("id")
    name = id if find_entity(admin.database, id) else text("name")
    choices = ForgetChoices("doubtful" in form, form.getlist("mention"), form.getlist("also"))
    return submit_and_redirect(ForgetTask(kind="forget", name=name, choices=choices), "One person")


@pages.get("/graph")
def graph() -> ResponseReturnValue:
    found = None
    with catching_form_errors():
        span = arguments.span(text("since"), text("until"))
        entity, type, tag = map(text, ("entity", "type", "tag"))
        size = int(choice("size", _SIZES) or _SIZES[0])
        found = asdict(network(admin.database, entity, type, tag, span, size))
    finer = sorted(entity_types(admin.database).keys() - set(KINDS))
    return page(
        "entities/graph.html", network=found, kinds=KINDS, finer=finer, sizes=sorted(_SIZES), usual=_SIZES[0]
    )


@pages.get("/graph/photos")
def shared() -> ResponseReturnValue:
    paging = Paging(48)
    one, other, entity, tag, since, until = map(text, ("one", "other", "entity", "tag", "since", "until"))
    names = [load_entity(admin.database, id).name for id in (one, other)]
    total, found = shared_photos(
        admin.database, (one, other), entity, tag, arguments.span(since, until), paging.window
    )
    filtered = tag or since or until or entity not in ("", one, other)
    return page("entities/shared.html", names=names, total=total, photos=paging.of(found), filtered=filtered)
