"""Working the page as a reviewer does: by keyboard, and with time to read each screen."""

from playwright.sync_api import expect


def shown(page):
    return page.locator("#question").get_attribute("data-item")


def press(page, key, notice):
    page.locator("body:not(.settling)").wait_for()
    page.keyboard.press(key)
    expect(page.locator("#notice")).to_contain_text(notice)


def look_up(page, text):
    before = page.url
    page.keyboard.press("/")
    page.keyboard.type(text)
    page.keyboard.press("Enter")
    expect(page).not_to_have_url(before)
    expect(page.locator("#hits a").first).to_be_focused()
