"""Finding things in a player on a page."""

import json


def spot_of(player, start):
    """Return the area of the spot whose line starts with these words."""
    spots = json.loads(player.get_attribute("data-scene"))["spots"]
    return next(areas[0] for areas, text, *_ in reversed(spots) if text.startswith(start))


def centre(player, area):
    """Return where the middle of an area is in the window."""
    player.locator(".av-stage").scroll_into_view_if_needed()
    return player.evaluate(
        """(player, [panel, x, y, width, height]) => {
            const matrix = player.querySelector(`[data-panel="${panel}"]`).getScreenCTM();
            const point = new DOMPoint(x + width / 2, y + height / 2).matrixTransform(matrix);
            return [point.x, point.y];
        }""",
        area,
    )


def smallest_text(page):
    """Return the size in pixels of the smallest text that the page's pictures show."""
    return page.evaluate(
        """() => Math.min(...[...document.querySelectorAll(".av-marks text:not([display]):not(:empty)")]
            .filter((text) => text.closest(".av-player").checkVisibility())
            .map((text) => Math.round(10 * text.getAttribute("font-size") * text.getScreenCTM().a) / 10))"""
    )
