"""Makes docs/images/workstation.png from synthetic prints, with build/whorl and Chromium.

The page's typeface is Inter where that is installed (Debian's fonts-inter).
"""

import io
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
WHORL = ROOT / "build/whorl"
PICTURE = ROOT / "docs/images/workstation.png"
FINGERS = 8
MARK = "finger-0001-mark.png"
COLOURS = 160  # keeps the file small
PATIENCE_MS = 120_000


def whorl(*arguments: object) -> str:
    return subprocess.check_output([WHORL, *map(str, arguments)], text=True).strip()


def click(page: Page, *labels: str) -> None:
    for label in labels:
        page.locator(f":is(a, button, label):text-is('{label}')").filter(visible=True).last.click()


def compare(page: Page, mark: Path) -> None:
    with page.expect_file_chooser() as picking:
        click(page, "Add images…")
    picking.value.set_files(mark)
    page.fill("[name=case]", "2031-114")
    page.fill("[name=exhibit]", "Lift 1")
    click(page, "Add", "Accept", "Analyse", "Identification", "Whorl’s minutiae", "Accept all")
    click(page, "Freeze…", "Freeze", "Search")
    expect(page.locator("#scope")).to_be_visible()
    click(page, "Whorl’s pairs")
    page.click(".offer button")
    expect(page.locator("#saved")).to_have_text("Saved")
    expect(page.locator(".task")).to_have_count(0)
    page.mouse.move(0, 0)


def photograph(url: str, mark: Path) -> bytes:
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(PATIENCE_MS)
        page.goto(url)
        expect(page.locator("#app")).to_be_visible()
        compare(page, mark)
        return page.screenshot()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gallery, tokens = folder / "synthetic.whorl", folder / "tokens"
        whorl("synth", "images", folder, "--fingers", FINGERS)
        for position, card in enumerate(sorted((folder / "gallery").iterdir()), 1):
            whorl("enroll", gallery, card, "--id", f"S-{1040 + position}", "--position", position)
        token = whorl("token", "A. Jones", "--role", "examiner", "--tokens", tokens)
        command = [str(WHORL), "serve", str(gallery), "--port", "0", "--tokens", str(tokens)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = server.stdout.readline().removeprefix("Listening on ").strip()
                shot = photograph(f"{url}#token={token}", folder / "marks" / MARK)
            finally:
                server.terminate()
    PICTURE.parent.mkdir(exist_ok=True)
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    picture.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
