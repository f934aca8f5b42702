"""On a worker's PYTHONPATH, makes it crash as a faulty decoder or tagger would: on anything named `fatal`.

It hangs on the post `endless`, once: it first makes the file that the post's title names.
"""

import ctypes
import sys
import threading
from pathlib import Path

if "cutline.workers.celery_task" in sys.orig_argv:
    from cutline.ingest.annotate import Annotator

    def on_event(event, arguments):
        if event == "open" and str(arguments[0]).endswith("fatal.jpg"):
            ctypes.string_at(0)

    def annotate(self, posts, sound=Annotator.annotate):
        if any(post.id == "fatal-text" for post in posts):
            ctypes.string_at(0)
        for mark in (Path(post.title) for post in posts if post.id == "endless"):
            if not mark.exists():
                mark.touch()
                threading.Event().wait()
        return sound(self, posts)

    sys.addaudithook(on_event)
    Annotator.annotate = annotate
