"""Driving the workstation in a browser, with the mouse and the keys.

It is Chromium, or with BROWSER=firefox the Firefox of the system."""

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
from serving import API, PASSWORD, PATIENCE

LAPTOP = {"width": 1366, "height": 768}
DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(content), c => c.charCodeAt(0));
    dataTransfer.items.add(new File([bytes], name));
    for (const kind of ['dragover', 'drop'])
        document.body.dispatchEvent(
            new DragEvent(kind, {dataTransfer, bubbles: true, cancelable: true}));
}"""
WATCH = "addEventListener('securitypolicyviolation', each => console.error(each.violatedDirective))"


def launch(playwright):
    if os.environ.get("BROWSER") == "firefox":
        return playwright.firefox.launch(
            channel="moz-firefox", executable_path=shutil.which("firefox")
        )
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not path or path.startswith("/snap/"):
        pytest.skip("no Chromium outside a snap; install Debian's, or set CHROMIUM")
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@contextmanager
def browser_window():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright, launch(playwright) as browser:
        # One window serves every test, since opening one is slow. Each tab has its own sign-in.
        window = browser.new_context(viewport=LAPTOP)
        window.set_default_timeout(PATIENCE * 1000)
        window.add_init_script(WATCH)
        window.new_page()
        yield window


class Viewer:
    """A picture on the page. Where its pixels lie is learnt from the status bar's coordinates."""

    def __init__(self, page, label):
        self.page = page
        box = page.get_by_role("application", name=label).bounding_box()
        self.middle = np.round([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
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
        return self

    def on_screen(self, point):
        return np.round(self.middle + (point - self.centre) @ self.steps)

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.on_screen(point))

    def drag(self, start, end):
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(end))
        self.page.mouse.up()

    def colours(self):
        """What is seen in its middle."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        x, y = self.middle - 60
        shot = self.page.screenshot(clip={"x": x, "y": y, "width": 120, "height": 120})
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), dtype=float)


class Desk:
    """One tab. Controls are found by their words, in the uppermost dialog if one is open."""

    foremost = None

    def __init__(self, page):
        self.tab = page
        self.complaints = []

    @property
    def page(self):
        """A tab in the background draws seldom, and each click waits for two frames."""
        if Desk.foremost is not self:
            Desk.foremost = self
            self.tab.bring_to_front()
        return self.tab

    def control(self, kinds, words):
        reachable = "dialog[open]:not(:has(~ dialog[open])), body:not(:has(dialog[open]))"
        named = self.page.get_by_label(words, exact=True).or_(
            self.page.locator(kinds).filter(has_text=re.compile(f"^{re.escape(words)}$"))
        )
        within = self.page.locator(reachable)
        return within.locator(kinds).and_(named).filter(visible=True).first

    def click(self, *labels):
        for label in labels:
            self.control("button, a, label:has(input), [type=checkbox]", label).click()

    def fill(self, **fields):
        """By their names."""
        for name, value in fields.items():
            control = self.page.locator(f"[name={name}]").filter(visible=True).last
            if control.evaluate("it => it.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(value)

    def answer(self, verb, **fields):
        """Fills the dialog that has that button, and waits until it has been accepted."""
        dialog = self.page.locator("dialog[open]").filter(
            has=self.page.locator("footer").get_by_role("button", name=verb, exact=True)
        )
        dialog.wait_for()
        self.fill(**fields)
        self.click(verb)
        dialog.wait_for(state="detached")

    def sign_in(self, name, password=PASSWORD):
        self.answer("Sign in", name=name, password=password)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def go(self, address):
        self.page.evaluate("to => location.hash = to", f"/{address}")

    def drop(self, name, content):
        self.page.evaluate(DROP, [name, base64.b64encode(content).decode()])

    def shows(self, selector, text):
        pattern = re.compile(re.escape(text)) if isinstance(text, str) else text
        expect(self.page.locator(selector).filter(has_text=pattern).first).to_be_visible()

    def saved(self):
        expect(self.page.locator("#saved")).to_have_text("Saved")

    def viewer(self, label):
        """Once no call that could move the view is under way."""
        expect(self.page.locator("#screen:not([inert]) .bench").first).to_be_visible()
        expect(self.page.locator(".task")).to_have_count(0)
        return Viewer(self.page, label)

    def download(self, action):
        with self.page.expect_download() as waiting:
            action()
        return waiting.value.path()

    def report(self):
        """The text of the report that is shown."""
        body = self.page.frame_locator("dialog[open] iframe").locator("body")
        expect(body).to_contain_text("Whorl")
        return body.inner_text()


@contextmanager
def desk_at(window, url, token=None):
    """A tab, in which the page must not fail, break its policy or ask another host for anything."""
    desk = Desk(window.new_page())
    complain, own = desk.complaints.append, (url, "blob:", "data:")

    def hear(said):
        # Chromium logs each refusal of the API as an error, though the page expects many.
        if said.type == "error" and API not in said.location["url"]:
            complain(said.text)

    desk.page.on("console", hear)
    desk.page.on("pageerror", lambda error: complain(error.stack))
    desk.page.on("request", lambda asked: asked.url.startswith(own) or complain(asked.url))
    try:
        desk.page.goto(url + (f"#token={token}" if token else ""))
        yield desk
    finally:
        desk.tab.close()
        assert not desk.complaints, desk.complaints
