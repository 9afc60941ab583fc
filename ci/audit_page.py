"""Uses the page of `fieldproof audit --html` in a real browser: `audit_page.py FILE`."""

import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
OFFLINE = ["--disable-background-networking", "--disable-component-update"]


def check_filters(page: Page) -> None:
    shown = page.locator(".theorem:visible")
    total = shown.count()
    assert total > 100, total
    page.fill("#search", "shield_ACTUATOR")
    expect(shown).to_have_count(1)
    expect(page.locator("#shown")).to_have_text(f"1 of {total} theorems shown")
    page.fill("#search", "")
    page.select_option("#model", "Reward")
    page.select_option("#domain", "binary64")
    page.select_option("#kind", "counterexample")
    expect(page.locator("#theorem-bounded_not_monotone")).to_be_visible()
    for hidden in ["stopCap_rounding", "failure_pays_on_a_good_step"]:
        expect(page.locator(f"#theorem-{hidden}")).to_be_hidden()
    expect(page.locator("#theorem-intervention_cost_small")).to_be_hidden()
    page.locator("#rules a[href='#theorem-shield_corner']").first.click()
    expect(page.locator("#theorem-shield_corner pre")).to_be_in_viewport()
    expect(shown).to_have_count(total)


def check_layout(page: Page) -> None:
    broken_links = """[...document.querySelectorAll('a')].map(a => a.hash.slice(1))
        .filter(id => !document.getElementById(decodeURIComponent(id)))"""
    assert page.evaluate(broken_links) == []
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("#filters")).to_be_hidden()
    expect(page.locator(".theorem pre:visible")).to_have_count(
        page.locator(".theorem").count()
    )


def main() -> None:
    found = (shutil.which(name) for name in BROWSERS)
    program = os.environ.get("CHROMIUM") or next(filter(None, found), None)
    if program is None:
        sys.exit("error: install Chromium, or name it in CHROMIUM")
    address = Path(sys.argv[1]).resolve().as_uri()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        page = browser.new_context(offline=True).new_page()
        requests: list[str] = []
        errors: list[str] = []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error.message))
        page.goto(address)
        expect(page.locator("#verdict")).to_contain_text("The gate is green")
        check_filters(page)
        check_layout(page)
        assert (requests, errors) == ([address], []), (requests, errors)
    print("The page works offline, filters, links and prints.")


if __name__ == "__main__":
    main()
