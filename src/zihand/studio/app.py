"""The studio's server: its guard, its routes and its page."""

import mimetypes
import threading
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from fastapi.telemetry import TelemetryConfig
from pydantic import ValidationError

from zihand.errors import ZihandError
from zihand.studio.guard import Guard
from zihand.studio.routes import fonts, glyphs, letters, photos, recognizer, samples, state
from zihand.studio.session import Session
from zihand.studio.wording import error, invalid

# Else an OpenTelemetry setting that was meant for another program would send it the requests, with their text.
NO_TELEMETRY = TelemetryConfig(tracing=False, metrics=False, logs=False, auto_configure=False)
# Python takes these from the Windows registry, which often says text/plain. A browser then refuses the file.
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
ROUTERS = [module.router for module in (state, samples, photos, glyphs, fonts, letters, recognizer)]


def create_app(hand: Path, hosts: Collection[str], secret: str | None = None) -> FastAPI:
    session = Session(hand)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        threading.Thread(target=session.editor.warm_up, daemon=True).start()
        yield
        session.jobs.close()
        session.editor.save_cache()

    for suffix, kind in TYPES.items():
        mimetypes.add_type(kind, suffix)
    app = FastAPI(openapi_url=None, lifespan=lifespan, telemetry=NO_TELEMETRY)
    app.state.session = session
    app.middleware("http")(Guard(hosts, secret))
    for refusal in (ZihandError, RequestValidationError, ValidationError):
        app.add_exception_handler(refusal, _refused)
    for router in ROUTERS:
        app.include_router(router, prefix="/api")
    app.mount("/", StaticFiles(packages=[("zihand.studio", "static")], html=True))
    return app


def _refused(_: Request, problem: Exception) -> Response:
    if isinstance(problem, ZihandError):
        return error(400, problem.message)
    assert isinstance(problem, RequestValidationError | ValidationError)
    return error(422, invalid(problem.errors()[0]))
