"""Keeps the attempts of a reused Python worker apart while they are captured. attempt-scope.ts does so for JavaScript."""

import os
import re
import socket
import sys
import sysconfig
import threading
import time

LINGER_SECONDS = 1
POLL_SECONDS = 0.01
LIBRARIES = (sysconfig.get_path("stdlib"), "<frozen")


def is_at_work(thread, frame, is_new):
    """A pool's waiting thread is not, nor is one that a library keeps for itself, as exporters do."""
    if frame is None or frame.f_code.co_name == "_worker" and "concurrent" in frame.f_code.co_filename:
        return False
    if is_new or not thread.daemon:
        return True
    while frame and (frame.f_code.co_filename.startswith(LIBRARIES) or "-packages" in frame.f_code.co_filename):
        frame = frame.f_back
    return frame is not None


class AttemptScope:
    """Made before the user's file is loaded."""

    def __init__(self, address, captures_spans):
        self.address = address
        self.captures_spans = captures_spans
        self.any_of_ours = re.compile(b"([A-Z]+ /)" + address.split(".")[0].encode() + b"[^/]*")
        for method in ("send", "sendall"):
            setattr(socket.socket, method, self.readdressing(getattr(socket.socket, method)))

    def readdressing(self, send):
        """A client reads its base URL once, and sockets are all that the HTTP libraries have in common."""

        def readdressed(connection, data, *flags):
            line = self.any_of_ours.match(data)
            # Addresses are of one length, so the count of bytes sent stays true.
            return send(connection, line[1] + self.address.encode() + bytes(data)[line.end() :] if line else data, *flags)

        return readdressed

    def loaded(self):
        self.flush()
        self.standing_threads = set(threading.enumerate())
        self.standing_work = self.pending_work(None)

    def enter(self, address):
        for name, value in os.environ.items():
            if self.address in value:
                os.environ[name] = value.replace(self.address, address)
        self.address = address

    def pending_work(self, loop):
        frames = sys._current_frames()
        others = [thread for thread in threading.enumerate() if thread is not threading.current_thread()]
        count = sum(is_at_work(one, frames.get(one.ident), one not in self.standing_threads) for one in others)
        if loop:
            timers = [timer for timer in getattr(loop, "_scheduled", []) if not timer.cancelled()]
            count += len(sys.modules["asyncio"].all_tasks(loop)) + len(timers) + len(getattr(loop, "_ready", []))
        return count

    def settle(self, loop):
        """Lets the work that a call left behind finish. Says whether the worker may still do something by itself."""
        deadline = time.monotonic() + LINGER_SECONDS
        while self.pending_work(loop) > self.standing_work and time.monotonic() < deadline:
            if loop:
                loop.call_later(POLL_SECONDS, loop.stop)
                loop.run_forever()
            else:
                time.sleep(POLL_SECONDS)
        busy = self.pending_work(loop) > 0
        self.flush()
        return busy

    def flush(self):
        trace = sys.modules.get("opentelemetry.trace")
        if self.captures_spans and trace and hasattr(trace.get_tracer_provider(), "force_flush"):
            trace.get_tracer_provider().force_flush()
