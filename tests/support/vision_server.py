"""A local server that answers as OpenAI's chat completions are documented to, or as badly as it is told."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text):
    return 200, json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]})


@contextmanager
def serving(*replies):
    """Yield its address, and the requests that it gets. The last reply is repeated.

    A reply is `(status, body)`, "silent", or "dripping" for one that never ends.
    """
    scripted, asked, closing = list(replies), [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(
                (self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            reply = scripted.pop(0) if scripted[1:] else scripted[0]
            if reply == "silent":
                closing.wait()
                return
            status, body = (200, "") if reply == "dripping" else reply
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(body.encode())
                while reply == "dripping" and not closing.wait(0.05):
                    self.wfile.write(b" ")

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", asked
        finally:
            closing.set()
            server.shutdown()
            thread.join()
