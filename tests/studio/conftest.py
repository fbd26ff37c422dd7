"""One browser for all the tests. Each has its own hand, served from a thread, so that models are loaded once."""

import os
import shutil
import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import zihand
from tests.capture.test_pages import photo
from tests.inks import example_sample
from zihand.studio.app import create_app
from zihand.studio.workspace import Workspace

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
SHOTS = os.environ.get("ZIHAND_SHOTS")
WRITTEN = zihand.characters_to_write(12)
LINE = "中国银第鱼"
expect.set_options(timeout=120_000)  # a first run compiles


class Server:
    def __init__(self, path):
        self.path, self.port = path, 0

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.url, app = f"http://127.0.0.1:{self.port}/", create_app(self.path, [f"127.0.0.1:{self.port}"])
        self.session, self._uvicorn = app.state.session, uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        self._thread = threading.Thread(target=self._uvicorn.run, args=[[listener]])
        self._thread.start()

    def stop(self):
        self._uvicorn.should_exit = True
        self._thread.join()

    def labels(self, state="in use"):
        return sorted(one.label for one in zihand.list_samples(self.path) if one.state == state)


@pytest.fixture(scope="package")
def written_hand(tmp_path_factory):
    return zihand.collect(map(example_sample, WRITTEN), tmp_path_factory.mktemp("hand") / "me.hand").hand


@pytest.fixture(scope="package")
def diary(tmp_path_factory):
    return photo(tmp_path_factory.mktemp("page") / "diary.jpg", LINE)


@pytest.fixture
def me(written_hand, monkeypatch):
    """Always at one path, so that its samples are analysed once. A few characters stand in for each set."""
    monkeypatch.setattr("zihand.api.fonts.lettered", lambda: " ，。")
    monkeypatch.setattr("zihand.api.fonts.characters", lambda _: "见字如面")
    monkeypatch.setattr("zihand.api.proofreading.characters", lambda _: "晓啼落清河树样林鹰赢藏")
    monkeypatch.setattr("zihand.api.editor.HandEditor.warm_up", lambda _: None)
    (folder := written_hand.with_name("work")).mkdir()
    yield written_hand.copy_into(folder)
    shutil.rmtree(folder)


@pytest.fixture
def server(me):
    Workspace(me).write("settings", {} if SHOTS else {"preview": "晓啼"})
    (server := Server(me)).start()
    yield server
    server.stop()


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=CHROMIUM))
        browser.close()


@pytest.fixture
def page(browser, server):
    """It must have no error, and ask nothing of any other machine."""
    with browser.new_context(viewport={"width": 1280, "height": 800}, locale="en", base_url=server.url) as context:
        page, troubles = context.new_page(), []
        context.set_default_timeout(120_000)
        context.on("weberror", lambda one: troubles.append(one.error))
        context.on("request", lambda request: "://127.0.0.1:" in request.url or troubles.append(request.url))
        yield page
    assert troubles == []
