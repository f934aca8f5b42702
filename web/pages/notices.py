"""Flash messages with a button. They are kept in the session cookie, so users' text must be cut short."""

from flask import flash, session

SHORT = 80


def offer_undo(message: str, address: str, version: str) -> None:
    flash(message, "undo")
    session["undo"] = {"address": address, "version": version}


def offer_corrections(message: str, address: str) -> None:
    flash(message, "corrections")
    session["corrections"] = address
