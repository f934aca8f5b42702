"""Files to upload, and a user of the pages for shoots."""

import io
import zipfile

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict
from worker_processes import work_off

ROSTER = (
    b"Number,Name,Position,Team\n1,Nora Quill,goalkeeper,Ashby Otters\n4,Mira Holt,defender,Ashby Otters\n"
    b"9,Ola Denn,forward,Ashby Otters\n10,Ines Marlow,midfielder,Kelmouth Rovers\n"
)
CATALOGUE = (
    "Wrenmouth Museum\r\n\r\nAccession No;Date;Subjects;Place;Notes;Shelf\r\n"
    'P-101;14 June 1931;"fishermen; mending nets";Wrenmouth Harbour;'
    '"Fishermen mend nets at Wrenmouth Harbour, 14 June 1931.";  007\r\n'
    'P-103;9 May 1934;"fishermen; mending nets";Heron Quay;;"two\r\nlines"\r\n'
    ";;;;;\r\n"
    "P-105;3/4/1936;boats;Heron Quay\r\n"
    "P-106;sometime;lighthouses;;;Café\r\n"
)


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def sent(files):
    return [(io.BytesIO(content), name) for name, content in files.items()]


def text_of(page):
    return " ".join(BeautifulSoup(page.text, "html.parser").main.get_text(" ").split())


def submit(editor, page, button, chosen=None, **fields):
    """Press a button, with its form as the page has it. `chosen` is by label, and `fields` by name."""
    soup = BeautifulSoup(page.text, "html.parser")
    pressed = next(one for one in soup.select("main button") if one.get_text().strip().startswith(button))
    form = soup.find(id=pressed["form"]) if pressed.get("form") else pressed.find_parent("form")
    data, chosen = MultiDict(), dict(chosen or {})
    for one in form.select("input[name]:not([type=file], [disabled]), select:not([disabled])"):
        shown = (one.find("option", selected=True) or one.option) if one.name == "select" else one
        if one.get("type") != "checkbox" or one.has_attr("checked"):
            value = shown.get("value", "on" if one.get("type") == "checkbox" else "")
            data.add(one["name"], chosen.pop(one.get("aria-label"), value))
    assert not chosen
    for name, value in (
        fields | ({pressed["name"]: pressed.get("value", "")} if pressed.get("name") else {})
    ).items():
        data.setlist(name, value if isinstance(value, list) else [value])
    return editor.web.post(form["action"], data=data, follow_redirects=True)


class Photographer:
    def __init__(self, editor, desk):
        self.editor, self.desk = editor, desk

    def upload(self, files, to=None, **fields):
        """Returns the preview."""
        page = self.editor.get(f"{to}/add" if to else "/shoots/new")
        return submit(
            self.editor, page, "Upload", files=sent(files), **({} if to else {"vision": []}), **fields
        )

    def draft(self, preview, chosen=None, **fields):
        """Returns the shoot's page, once the job has ended."""
        page = submit(self.editor, preview, "Draft", chosen, **fields)
        assert page.status_code == 200, text_of(page)
        work_off(self.desk.library)
        return self.editor.get(page.request.path)

    def cards(self):
        return self.editor.api("GET", "captions?limit=500")["captions"]

    def captions(self):
        return {one["id"]: one["caption"] for one in self.cards()}
