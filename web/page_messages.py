"""Reword messages for the pages: remove the server's paths, and replace advice on command-line options."""

import re

# What takes the place of a clause that names this option. A clause with any other is left out.
_ADVICE = {
    "--map": "say what each column holds, in the form or under Correct on the shoot's page",
    "--date-order": "say whether the day or the month comes first",
    "--century": "say which century is meant",
    "--encoding": "if its letters look wrong, save it as CSV UTF-8",
    "--taken": "give the shoot a date",
    "--tag": "add keywords, or give the shoot an event, a venue or a town",
    "--event": "give the shoot an event",
    "--venue": "give the shoot a venue",
    "--city": "give the shoot a town",
    "--team": "give both teams",
    "--template": "leave the sentence pattern empty",
    "--no-vision": "do not skip the pictures",
    "--method": "draft it with the usual method",
    "--output": "export a spreadsheet",
    "--copies": "export captioned JPEGs",
}
_OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*|`cutline (?:jobs|users|profile|export|worker)\b")
_CLAUSE_BREAK = re.compile(r"(; |: |, or |, so |\. | \(|\)|\.$)")
_START = r"""(?<![^\s('"])(?:[A-Za-z]:)?"""
_UPLOAD = re.compile(rf"{_START}[/\\](?:[^/\\:;\n]+[/\\])*?unpacked[/\\]uploads[/\\][^/\\\s]+[/\\]")
_FOLDERS = re.compile(rf"{_START}[/\\](?:[^/\\:;,\s][^/\\:;,\n]*[/\\])+")
_WORDS = {
    "the setting upload_mb raises": "the settings can raise",
    "ingest ": "load ",
    "Ingest ": "Load ",
    "an ingest": "a load",
    "An ingest": "A load",
}


def without_folders(message: str) -> str:
    """Remove the server's folders from a message's paths. An upload keeps the name that it came with."""
    return _FOLDERS.sub("", _UPLOAD.sub("", message))


def plain(message: object) -> str:
    first, *rest = _CLAUSE_BREAK.split(without_folders(str(message)))
    text = first
    for joint, clause in zip(rest[::2], rest[1::2], strict=True):
        if not (option := _OPTION.search(clause)):
            text += joint + clause
        elif advice := _ADVICE.get(option[0]):
            text += joint + advice
    for word, plainer in _WORDS.items():
        text = re.sub(rf"\b{word}", plainer, text)
    return text
