"""The real review server, and its page in Chromium."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect, sync_playwright

from rootknot.results.corrections import Edits
from rootknot.review.backend import Review, Save

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
expect.set_options(timeout=20_000)


class Server:
    def __init__(self, *options):
        command = [sys.executable, "-m", "rootknot", "review", "out", "--no-browser", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().split()[-1]

    def status(self, path, body=None, **headers):
        data, method = (json.dumps(body).encode(), "PUT") if body else (None, "GET")
        request = Request(
            self.address + path,
            data,
            {"Content-Type": "application/json", **headers},
            method=method,
        )
        try:
            return build_opener(ProxyHandler({})).open(request).status
        except HTTPError as error:
            return error.code

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


@pytest.fixture
def serve():
    servers = []
    yield lambda *options: servers.append(Server(*options)) or servers[-1]
    for server in servers:
        server.kill()


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()


def row_of(name):
    return next(row for row in Review(Path("out")).listing()["photos"] if row["name"] == name)


def saved(name):
    return Review(Path("out")).photo(row_of(name)["id"])["edits"]


def edit(name, **changes):
    """Saves a photo's edits with these changes, as the page does."""
    review, photo_id = Review(Path("out")), row_of(name)["id"]
    photo = review.photo(photo_id)
    edits = Edits(**photo["edits"] | changes)
    review.save(photo_id, Save(key=photo["key"], revision=photo["revision"], edits=edits))


class Tab:
    """A browser tab on one photo."""

    def __init__(self, browser, server, name, photo_id=None, **device):
        self.page, self.errors = (
            browser.new_page(viewport={"width": 1366, "height": 768}, **device),
            [],
        )
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.id, self.press = photo_id or row_of(name)["id"], self.page.keyboard.press
        self.data = Review(Path("out")).photo(self.id)
        self.boxes = [box["xyxy"] for box in self.data["edits"]["boxes"]]
        self.page.goto(f"{server.address}#{self.id}")
        self.shows(0)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def at(self, x, y):
        """Where a pixel of the photo is on the screen, while the photo is fitted."""
        canvas, width, height = (
            self.page.locator("#view").bounding_box(),
            self.data["width"],
            self.data["height"],
        )
        zoom = min(canvas["width"] / width, canvas["height"] / height)
        return (
            canvas["x"] + canvas["width"] / 2 + (x - width / 2) * zoom,
            canvas["y"] + canvas["height"] / 2 + (y - height / 2) * zoom,
        )

    def middle(self, box):
        return self.at((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)

    def click(self, box, **how):
        self.page.mouse.click(*self.middle(box), **how)

    def drag(self, x0, y0, x1, y1):
        self.page.mouse.move(*self.at(x0, y0))
        self.page.mouse.down()
        self.page.mouse.move(*self.at(x1, y1), steps=3)
        self.page.mouse.up()

    def shows(self, change):
        expect(self.page.locator("#count")).to_contain_text(f"Count: {len(self.boxes) + change} ")
        expect(self.page.locator("#saved")).to_have_text("Saved")
        assert not self.errors

    def opens(self, name):
        expect(self["#name"]).to_have_text(name)
        expect(self["#count"]).to_contain_text("model")

    def saved(self):
        expect(self["#saved"]).to_have_text("Saved")
        assert not self.errors
        return Review(Path("out")).photo(self.id)["edits"]
