# TELM_WEBHOOK_SECRET=whsec_... python3 receiver.py
import hmac
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from traceback import print_exc

SECRET = os.environ.get("TELM_WEBHOOK_SECRET") or exit("Set TELM_WEBHOOK_SECRET.")
seen = set()  # In production, a unique column in your database.
worker = ThreadPoolExecutor(max_workers=1)


def is_signed(headers, body):
    signed = headers.get("X-Telm-Timestamp", "").encode() + b"." + body
    expected = "v1=" + hmac.new(SECRET.encode(), signed, "sha256").hexdigest()
    # The second header carries the new secret's signature during a rotation.
    return any(
        hmac.compare_digest(headers.get(name, "").encode(), expected.encode())
        for name in ("X-Telm-Signature", "X-Telm-Signature-Next")
    )


def handle(event):
    print("Handled", event["type"], event["id"], flush=True)


def handle_once(event):
    if event["id"] not in seen:
        seen.add(event["id"])
        try:
            handle(event)
        except Exception:
            print_exc()


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        if not 0 <= length <= 2**20:
            return self.send_error(413)
        body = self.rfile.read(length)  # The signature covers the raw bytes.
        if not is_signed(self.headers, body):
            return self.send_error(401, "Wrong signature")
        if abs(time.time() - int(self.headers["X-Telm-Timestamp"])) > 300:
            return self.send_error(401, "Stale timestamp")

        worker.submit(handle_once, json.loads(body))  # The answer doesn't wait for it.
        self.send_response(204)
        self.end_headers()


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # Up to 64 deliveries arrive at once.


Server(("127.0.0.1", int(os.environ.get("PORT", 4000))), Receiver).serve_forever()
