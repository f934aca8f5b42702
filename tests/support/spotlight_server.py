"""A local server that answers as DBpedia Spotlight's /rest/annotate is documented to."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote


def _annotations(text, known):
    resources = [
        {
            "@URI": f"http://dbpedia.org/resource/{quote(resource, safe='(),')}",
            "@support": "120",
            "@types": ",".join(["Wikidata:Q1", "Schema:Thing", *(f"DBpedia:{name}" for name in classes)])
            if classes
            else "",
            "@surfaceForm": surface,
            "@offset": str(len(text[: found.start()].encode("utf-16-le")) // 2),
            "@similarityScore": "0.99",
            "@percentageOfSecondRank": "0.0",
        }
        for surface, (resource, classes) in known.items()
        for found in re.finditer(rf"(?<!\w){re.escape(surface)}(?!\w)", text)
    ]
    reply = {"@text": text, "@confidence": "0.5", "@support": "0", "@types": "", "@policy": "whitelist"}
    return json.dumps(reply | ({"Resources": resources} if resources else {}))


@contextmanager
def serving(known, first=()):
    """Yield the address of a server that knows `{surface form: (resource, classes)}`.

    `first` holds replies to give before the proper ones: `(status, body)`, or None for silence.
    """
    scripted, closing = list(first), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            if scripted:
                reply = scripted.pop(0)
            elif self.path != "/rest/annotate":
                reply = 404, "Not found"
            elif "text" not in form:
                reply = 400, "No text was specified"
            elif self.headers["Accept"] != "application/json":
                reply = 200, "<html></html>"
            else:
                reply = 200, _annotations(form["text"][0], known)
            if reply is None:
                closing.wait()
                return
            body = reply[1].encode()
            self.send_response(reply[0])
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/rest"
        finally:
            closing.set()
            server.shutdown()
            thread.join()
