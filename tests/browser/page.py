"""The practice table's page, worked as a person would work it.

    with practice_table(tmp_path, "--empty", width=360) as table:
        table.type("/campaign start name: Harrow Falls")
        table.become("Wren")
        table.slash("lead create", name="Wren")
        table.choose("New Gear")
        table.submit(Name="Rope")
        table.press("Decline")
        table.shows("goes without Rope")

Each verb waits for the bot's answer, and acts on the latest message that has such a control.
"""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
expect.set_options(timeout=30_000)


def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if found is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("There is no Chromium on the PATH. On Debian: apt-get install chromium")
    return found


@contextmanager
def practice_table(folder, *flags, width=1100, height=800):
    """Runs `tagscene practice` in the folder, and opens its page. It must end cleanly on Ctrl-C."""
    chromium()
    command = [sys.executable, "-m", "bot", "practice", *flags]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, text=True, preexec_fn=_heed_ctrl_c
    ) as process:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in process.stdout)
            with open_page(next(filter(None, found))[0], width, height) as table:
                yield table
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        finally:
            process.kill()


def _heed_ctrl_c():
    """A shell's background job, as CI may be, inherits an order to ignore it."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def open_page(address, width=1100, height=800):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=QUIET)
        page, errors = browser.new_page(viewport={"width": width, "height": height}), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        yield TablePage(page)
        browser.close()
    assert not errors


class TablePage:
    def __init__(self, page):
        self.page, self.channel = page, page.locator("#channel-message-list")
        self.messages = self.channel.locator("article")
        self.box, self.form = page.locator("#channel-composer-input"), page.locator(".modal-dialog")
        self._idle()

    def become(self, name):
        picker = self.page.get_by_label("Viewing as")
        if picker.locator("option:checked").inner_text() != name:
            with self._acting("viewer"):
                picker.select_option(label=name)
            self.page.wait_for_function("() => window.simcordPreview.commandPicker.catalog.state == 'ready'")

    def go_to(self, label):
        picker = self.page.get_by_label("Go to", exact=True)
        with self._acting("viewer"):
            picker.select_option(label=label)
        self.page.wait_for_function("() => window.simcordPreview.commandPicker.catalog.state == 'ready'")

    # Commands

    def type(self, text):
        """A whole command, as in `/wildpool draw points: 2`."""
        self.box.fill(text)
        self.send()

    def slash(self, command, /, **options):
        """Picks the command from the list, and types each option into its own field."""
        self.pick(command)
        for name, value in options.items():
            self.option(name).fill(str(value))
        self.send()

    def pick(self, command):
        self.box.fill(f"/{command}")
        title = self.page.get_by_text(f"/{command}", exact=True)
        self.page.locator(".command-entry").filter(has=title).click()

    def option(self, name):
        """The picked command's field of that name, added first if it is optional."""
        field = self.page.locator(f'.command-option-input[data-option="{name}"]')
        if not field.count():
            self.page.locator(".command-ghost").click()
            self.page.locator(".command-suggestion").get_by_text(name, exact=True).click()
        return field

    def take_suggestion(self, name, label):
        """Taps an option, and then the suggestion with this in its label. Nothing is typed."""
        self.option(name).click()
        self.page.locator(".command-suggestion").filter(has_text=label).first.click()

    def press_key(self, key):
        """Presses a key once the page has caught up with the last one."""
        self._idle()
        self.page.keyboard.press(key)
        self.page.evaluate(
            "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    def send(self):
        with self._acting("run_command"):
            self.require_send_on_screen()
            self.page.locator("#send-message").click()

    def require_send_on_screen(self):
        """By its position, since Playwright's click would scroll to it."""
        box, screen = self.page.locator("#send-message").bounding_box(), self.page.viewport_size
        assert 0 <= box["x"] <= screen["width"] - box["width"], box
        assert 0 <= box["y"] <= screen["height"] - box["height"], box

    # Buttons, menus, reactions and forms

    def press(self, label):
        with self._acting("click"):
            # "Roll" is also a part of "Say and roll".
            self.channel.get_by_role("button", name=label, exact=label == "Roll").last.click()

    def choose(self, *labels, menu=""):
        """Picks the options with these in their labels. `menu` is a part of one of its texts."""
        wrap = self.channel.locator(".preview-select").filter(has_text=menu or labels[0]).last
        with self._acting("select"):
            self._select(wrap, labels)

    def react(self, emoji="✅"):
        with self._acting("set_reaction"):
            self.channel.locator(".message-reactions button").filter(has_text=emoji).last.click()

    def submit(self, *texts, **by_label):
        """Fills the open form, in order or by a part of each label. A menu takes a label, or a list."""
        fields = self.form.locator(".modal-field")
        expect(fields.first).to_be_visible()
        given = [(fields.nth(at), text) for at, text in enumerate(texts)]
        given += [(fields.filter(has_text=label).first, text) for label, text in by_label.items()]
        for field, text in given:
            if field.locator(".preview-select").count():
                self._select(field.locator(".preview-select"), [text] if isinstance(text, str) else text)
            else:
                field.get_by_role("textbox").fill(text)
        with self._acting("modal_submit"):
            self.form.get_by_role("button", name="Submit").click()

    def cancel_form(self):
        self.form.get_by_role("button", name="Cancel").click()
        expect(self.form).to_be_hidden()

    def follow(self, link, *, beside):
        """Taps the link in the list item that says `beside`."""
        item = self.channel.get_by_role("listitem").filter(has_text=beside)
        with self._acting("focus"):
            item.get_by_role("link", name=link).last.click()

    # What the page shows

    def shows(self, text):
        """The latest message says this, and has been scrolled to."""
        expect(self.messages.last).to_contain_text(text)
        expect(self.messages.last).to_be_in_viewport(ratio=0.5)

    def saying(self, text):
        """The latest message that says this."""
        message = self.messages.filter(has_text=text).last
        expect(message).to_be_attached()
        return message

    def photograph(self, path):
        self._idle()
        self.page.screenshot(path=path)

    def _select(self, wrap, labels):
        takes_several = int(wrap.get_attribute("data-maximum")) > 1
        wrap.locator(".select-trigger").click()
        for label in labels:
            wrap.get_by_role("option").filter(has_text=label).first.click()
        if takes_several:
            wrap.locator(".select-trigger").click()

    @contextmanager
    def _acting(self, kind):
        """Waits for the page to send an action of this kind, and to draw the answer."""

        def is_sent(response):
            return response.url.endswith("/api/action") and f'"{kind}"' in (response.request.post_data or "")

        self._idle()
        with self.page.expect_response(is_sent):
            yield
        self._idle()

    def _idle(self):
        self.page.wait_for_function(
            "() => window.simcordPreview?.ready"
            " && simcordPreview.commandPicker.autocomplete.state != 'loading'"
        )
