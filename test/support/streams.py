"""A network camera on loopback."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np

HELD_BACK = (0, 0, 255)  # the colour of a frame that `stall_s` delayed


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server
        camera.logins.append(self.headers["Authorization"])
        if not camera.logins[-1]:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        if not camera.plugged_in:
            self.send_error(503)
            return
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(ConnectionError):
            while camera.plugged_in and not camera.closing.wait(1 / 25):
                camera.frames += 1
                stall_s, camera.stall_s = camera.stall_s, 0
                pixels = np.full((48, 64, 3), camera.frames * 4 % 256, np.uint8)
                if stall_s:
                    pixels[:] = HELD_BACK
                    camera.closing.wait(stall_s)
                self._send(pixels)

    def _send(self, pixels):
        picture = cv2.imencode(".jpg", pixels)[1].tobytes()
        head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(picture)}\r\n\r\n"
        self.wfile.write(head.encode() + picture + b"\r\n")

    def log_message(self, *_):
        pass


@contextmanager
def mjpeg_camera():
    """It wants a password, and serves grey frames, each unlike the last, while `plugged_in`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as camera:
        camera.plugged_in, camera.frames, camera.logins, camera.stall_s = True, 0, [], 0
        camera.closing = threading.Event()
        camera.url = f"http://driver:hunter2@127.0.0.1:{camera.server_port}/video?key=sesame"
        threading.Thread(target=camera.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield camera
        finally:
            camera.closing.set()
            camera.shutdown()
