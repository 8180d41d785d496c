"""Ways to look at a player in a page."""

from axe_playwright_python.sync_playwright import Axe


def pixels(player):
    return player.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def serious_faults(page, selector):
    violations = Axe().run(page, context=selector).response["violations"]
    return [
        (fault["id"], [node["html"] for node in fault["nodes"]])
        for fault in violations
        if fault["impact"] in ("serious", "critical")
    ]
