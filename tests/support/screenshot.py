"""Take the README's picture of a leaderboard: `python screenshot.py BOARD/index.html OUT.png`."""

import sys
from pathlib import Path

from browsing import chromium, visiting

WIDTH, MARGIN = 1240, 12

if __name__ == "__main__":
    board, picture = sys.argv[1:]
    with chromium() as browser, visiting(browser, Path(board), WIDTH) as page:
        page.add_style_tag(content="#filters { display: none } .board thead { position: static }")
        title = page.locator("h1").bounding_box()
        # The notes that the rows' marks point to belong in the picture.
        page.evaluate(
            "document.querySelector('.scroll').after(...document.querySelectorAll('.note.warning'))"
        )
        last = page.locator(".board, .note.warning").last.bounding_box()
        top, bottom = title["y"] - MARGIN, last["y"] + last["height"] + MARGIN
        clip = {"x": 0, "y": top, "width": WIDTH, "height": bottom - top}
        page.screenshot(path=picture, clip=clip, full_page=True)
