from cutline.cli import main
from cutline.core.caption_request import Request
from cutline.core.folders import LibraryFolder
from cutline.core.progress import silent
from cutline.services.jobs.submit import JobSpec
from cutline.services.library.workspace import Workspace
from cutline.services.run_options import WordingOptions, caption_run, request_of

RELEASED_ORDER = """{"paths": [], "output": null,
  "options": {"include": ["Ada Vane"], "exclude": [], "style": null, "method": "auto", "model": null,
    "vision": false},
  "settings": {"boldness": 0.9, "roster_only": true, "style": "ap"}}"""


def test_the_keywords_and_the_flags_are_the_fields_of_a_request():
    assert WordingOptions.__annotations__.keys() == Request.model_fields.keys()
    flags = {option.name.removeprefix("no_") for option in main.commands["explain"].params}
    assert flags >= Request.model_fields.keys()


def test_keywords_are_tidied_and_the_rest_have_their_defaults(tmp_path):
    assert request_of(tmp_path) == Request()
    assert request_of(tmp_path, include=" Ada Vane ", model="") == Request(include=("Ada Vane",))


def test_a_stored_jobs_options_and_settings_apply_to_that_job_alone(tmp_path):
    order, workspace = JobSpec.model_validate_json(RELEASED_ORDER), Workspace(LibraryFolder(tmp_path), silent)
    request = caption_run(tmp_path, order.paths, print, **order.options).request
    assert request == Request(include=("Ada Vane",), vision=False)
    own = workspace.with_settings(order.settings)
    assert (own.settings.style, workspace.settings.style) == ("ap", "plain")
    assert own.taggers is workspace.taggers
