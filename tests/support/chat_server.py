"""A local server that answers as OpenAI's chat completions are documented to, or as badly as it is told."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return 200, json.dumps({"choices": [choice], "usage": {"total_tokens": 100}})


def reply(caption, alt_text="A drawing.", unsure=()):
    """A completion in the form that Cutline asks for."""
    return completion(json.dumps({"caption": caption, "alt_text": alt_text, "unsure": list(unsure)}))


def facts_in(body):
    return json.loads(body["messages"][1]["content"][1]["text"])


@contextmanager
def serving(*replies, models=("small-vision",)):
    """Yield its address, and the requests that it gets. The last reply is repeated.

    A reply is `(status, body)` with or without headers after it, a function from the request to such a
    reply, "silent", or "dripping" for one that never ends.
    """
    scripted, asked, closing = list(replies), [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers, None))
            self.answer((200, json.dumps({"data": [{"id": one} for one in models]})))

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            asked.append((self.path, self.headers, body))
            reply = scripted.pop(0) if scripted[1:] else scripted[0]
            self.answer(reply(body) if callable(reply) else reply)

        def answer(self, reply):
            if reply == "silent":
                closing.wait()
                return
            status, body, *headers = (200, "") if reply == "dripping" else reply
            with suppress(OSError):
                self.send_response(status)
                for name, value in dict(*headers, Location="/elsewhere").items():
                    self.send_header(name, value)
                self.end_headers()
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
