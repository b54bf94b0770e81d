"""Draw each live figure as it starts, for readers with no scripts: python -m scripts.stills"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page, sync_playwright

from gnntext_course.plots import live
from scripts.notebooks import ROOT

STILLS = sorted(ROOT.glob("gnntext_course/plots/interactive/stills/*.svg"))


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium or Chrome, or else the one from `playwright install chromium`."""
    options = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    path = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=options)


def still(page: Page, name: str) -> str:
    page.set_content(live(name))
    panels = page.locator(".panels svg").all()
    height = max(int(str(panel.get_attribute("viewBox")).split()[3]) for panel in panels)
    inner = [
        f'<g transform="translate({360 * k})">{p.inner_html()}</g>' for k, p in enumerate(panels)
    ]
    look = 'style="background:white;font:12px sans-serif"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 {height}" {look}>'
    return "\n".join([opening, *inner, "</svg>\n"])


if __name__ == "__main__":
    with chromium() as browser:
        for path in STILLS:
            path.write_bytes(still(browser.new_page(), path.stem).encode())
