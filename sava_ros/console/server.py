"""The console's web server."""

import errno
import logging
import socket
from pathlib import Path
from threading import Lock, Thread
from typing import Any

from flask import Flask, Response, request
from pydantic import ValidationError
from waitress.server import create_server
from werkzeug.exceptions import HTTPException

from sava_ros.console.access import HEADERS, check_access
from sava_ros.console.orders import Order, carry_out
from sava_ros.console.pictures import live_picture, trial_video
from sava_ros.console.state import HISTORY, describe_history, describe_state
from sava_ros.console.station import Station
from sava_ros.errors import ConfigError, RefusedError, SavaError, first_problem
from sava_ros.station.settings import CONSOLE_PORT

MOST_REQUEST_BYTES = 32_000
THREADS = 16  # far more than can be waiting on the station, so that Stop always finds one
SPARE_PORTS = 20


def make_app(station: Station, secret: str) -> Flask:
    app, filming = Flask(__name__), Lock()
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    app.before_request(lambda: check_access(request, secret))
    app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
    app.add_url_rule("/api/state", "state", lambda: describe_state(station))
    app.add_url_rule("/api/history", "history", lambda: describe_history(station))
    app.add_url_rule("/api/views", "views", lambda: Response(live_picture(station.images()), mimetype="image/jpeg"))

    @app.post("/api/order")
    def order() -> dict[str, Any]:
        return carry_out(station, Order.model_validate(request.json))

    @app.get("/api/video/<int:trial_id>")
    def video(trial_id: int) -> Response:
        bags = {trial.trial_id: trial.bag for trial in station.call("describe_context", history=HISTORY).trials}
        if not bags.get(trial_id):
            raise RefusedError(f"the bag of trial {trial_id} is gone")
        if not filming.acquire(blocking=False):
            raise RefusedError("another video is being made; try again in a moment")
        try:
            return Response(trial_video(Path(bags[trial_id]), station.robot), mimetype="video/mp4")
        finally:
            filming.release()

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    for kind in (SavaError, OSError):
        app.register_error_handler(kind, lambda error: ({"message": str(error)}, 409))
    app.register_error_handler(ValidationError, lambda error: ({"message": first_problem(error)}, 400))
    app.register_error_handler(HTTPException, lambda error: ({"message": error.description}, error.code))
    return app


def _listen(host: str, port: int) -> socket.socket:
    """The usual port gives way to the next, so that a second station starts as the first did."""
    for candidate in range(port, port + 1 + SPARE_PORTS * (port == CONSOLE_PORT)):
        try:
            return socket.create_server((host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise ConfigError(f"the console cannot listen on {host}, port {port}: {error.strerror}") from error
    raise ConfigError(f"port {port} is taken; choose another console_port:=, or console:=false")


class Server:
    """Serves on threads of its own."""

    def __init__(self, station: Station, host: str, port: int, secret: str) -> None:
        listener = _listen(host, port)
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        self.address = f"http://{name}:{listener.getsockname()[1]}"
        logging.getLogger("waitress").setLevel(logging.ERROR)
        options: dict[str, Any] = {"threads": THREADS, "max_request_body_size": MOST_REQUEST_BYTES}
        self._waitress = create_server(make_app(station, secret), sockets=[listener], **options)
        Thread(target=self._waitress.run, daemon=True).start()

    def finish(self) -> None:
        """A thread that is still inside OpenCV when Python exits would abort the process."""
        self._waitress.task_dispatcher.shutdown()
