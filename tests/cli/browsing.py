"""Driving the examiner's page in Chromium, with the mouse and the keys."""

import base64
import io
import os
import re
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from serving import API, PATIENCE

LAPTOP = {"width": 1366, "height": 768}
DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), c => c.charCodeAt(0))], name));
    for (const kind of ['dragover', 'drop'])
        document.body.dispatchEvent(
            new DragEvent(kind, {dataTransfer, bubbles: true, cancelable: true}));
}"""
# Runs in every frame. It also notes the text that each canvas was last drawn with.
WATCH = """
    addEventListener('securitypolicyviolation', event => console.error(event.violatedDirective));
    const context = CanvasRenderingContext2D.prototype, {scale, fillText} = context;
    context.scale = function (...by) { this.canvas.texts = []; scale.apply(this, by); };
    context.fillText = function (...what) {
        this.canvas.texts.push(what[0]);
        fillText.apply(this, what);
    };
"""


@contextmanager
def chromium():
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not path or path.startswith("/snap/"):
        pytest.skip("no Chromium outside a snap; install Debian's, or set CHROMIUM")
    expect.set_options(timeout=PATIENCE * 1000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]) as browser,
    ):
        # One window serves every test, since opening one is slow.
        window = browser.new_context(viewport=LAPTOP, reduced_motion="reduce")
        window.set_default_timeout(PATIENCE * 1000)
        window.add_init_script(f"{{{WATCH}}}")
        window.new_page()
        yield window


class Viewer:
    """A picture on the page. Where its pixels lie is learnt from the status bar's coordinates."""

    def __init__(self, page, selector):
        self.page, self.element = page, page.locator(selector)
        box = self.element.bounding_box()
        self.middle = np.array([box["x"] + box["width"] // 2, box["y"] + box["height"] // 2])
        self.survey()

    def survey(self):
        """Call it again once the view has moved. `steps` is a pixel right and down, on screen."""
        reach = 150
        seen = []
        for offset in (reach, 0), (0, reach), (0, 0):
            self.page.mouse.move(*(self.middle + offset))
            seen.append([float(n) for n in self.page.text_content("#pointer").split()[1::2]])
        self.centre = np.array(seen[-1])
        self.steps = np.linalg.inv((seen[:2] - self.centre) / reach)
        return self.steps

    def offset(self, point):
        """From the viewer's middle, on screen."""
        return (point - self.centre) @ self.steps

    def hover(self, point):
        self.page.mouse.move(*(self.middle + self.offset(point)))

    def click(self, point):
        self.page.mouse.click(*(self.middle + self.offset(point)))

    def drag(self, start, end):
        self.hover(start)
        self.page.mouse.down()
        self.hover(end)
        self.page.mouse.up()

    def greys(self):
        """What is seen in its middle."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        x, y = self.middle - 60
        shot = self.page.screenshot(clip={"x": x, "y": y, "width": 120, "height": 120})
        return np.asarray(Image.open(io.BytesIO(shot)).convert("L"), dtype=float)

    def numbers(self):
        texts = self.element.locator("canvas").last.evaluate("canvas => canvas.texts ?? []")
        return {int(text) for text in texts}


class Desk:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.complaints = []

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def drop(self, name, content):
        self.page.evaluate(DROP, [name, base64.b64encode(content).decode()])

    def shows(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def answer_to(self, route, action):
        """The server's answer to the request that the action brings about."""
        url = self.server.url.rstrip("/") + API + route
        with self.page.expect_request(url) as waiting:
            action()
        answer = waiting.value.response()
        assert answer.ok, answer.text()
        return answer.json()

    def download(self, action, path):
        with self.page.expect_download() as waiting:
            action()
        waiting.value.save_as(path)
        return path

    def save_efs(self, path):
        return self.download(lambda: self.page.click("#save"), path)

    def was_refused(self, status):
        """Chromium logs every refusal as an error, so one that is meant must be owned up to."""
        self.page.evaluate("0")  # lets earlier messages arrive
        meant = [each for each in self.complaints if re.search(rf"status of {status}\b", each)]
        assert len(meant) == 1, self.complaints
        self.complaints.remove(*meant)


@contextmanager
def desk_at(browser, server, token=None):
    """The page, which must log no error, break no policy and ask nothing of any other host."""
    desk = Desk(browser.new_page(), server)
    complain, own = desk.complaints.append, (server.url, "blob:", "data:")
    desk.page.on("console", lambda said: said.type == "error" and complain(said.text))
    desk.page.on("pageerror", lambda error: complain(error.stack))
    desk.page.on("request", lambda asked: asked.url.startswith(own) or complain(asked.url))
    try:
        desk.page.goto(server.url + (f"#token={token}" if token else ""))
        yield desk
    finally:
        desk.page.close()
        assert not desk.complaints, desk.complaints
