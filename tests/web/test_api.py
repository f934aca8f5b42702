"""Schemathesis sends what the OpenAPI document allows, and what it does not."""

import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance
from worker_processes import regatta

CHECKS = (not_a_server_error, status_code_conformance, response_schema_conformance)


def test_no_request_causes_a_server_error_or_an_undocumented_answer(desk, editor, admin):
    desk.load(*regatta(6, 3))
    desk.library.caption(vision=False)
    desk.library.jobs.caption(vision=False)
    admin.settle()
    headers = {"Authorization": f"Bearer {editor.token}"}
    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", admin.app, headers=headers)
    operations = [one.ok() for one in schema.get_all_operations()]
    real, answers = {"ref": editor.ref("1"), "id": "tomreed", "number": 1}, set()
    [shoot] = editor.api("GET", "shoots")["shoots"]

    @settings(max_examples=15, phases=[Phase.generate])
    @given(st.data(), st.sampled_from([True, True, False]))
    def send(cases, data, existing):
        """Made-up ids would get no further than a 404."""
        case = data.draw(cases)
        if existing and case.path_parameters:
            case.path_parameters = {name: real[name] for name in case.path_parameters}
            case.path_parameters |= {"id": shoot["id"]} if "/shoots" in case.path else {}
        if existing and isinstance(case.body, dict) and "version" in case.body:
            case.body["version"] = editor.photo("1")["version"]
        answers.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

    for operation in sorted(operations, key=lambda one: (one.method == "delete", "forget" in one.path)):
        send(operation.as_strategy())
        if operation.body or operation.query:
            send(operation.as_strategy(generation_mode=GenerationMode.NEGATIVE))
    assert len(operations) == sum("/v1/" in one.rule for one in admin.app.url_map.iter_rules())
    assert answers >= {200, 202, 400, 404, 422}
