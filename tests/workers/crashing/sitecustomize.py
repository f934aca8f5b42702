"""On a worker's PYTHONPATH, makes it crash as a faulty decoder or tagger would: on anything named `fatal`."""

import ctypes
import sys

if "cutline.workers.celery_task" in sys.orig_argv:
    from cutline.ingest.annotate import Annotator

    def on_event(event, arguments):
        if event == "open" and str(arguments[0]).endswith("fatal.jpg"):
            ctypes.string_at(0)

    def annotate(self, posts, sound=Annotator.annotate):
        if any(post.id == "fatal-text" for post in posts):
            ctypes.string_at(0)
        return sound(self, posts)

    sys.addaudithook(on_event)
    Annotator.annotate = annotate
