"""Patches to simcord's page, applied as its files are served. Each quotes the pinned version's own text."""

from importlib.resources import files

_PAGE = files("bot.practice") / "page"
_ON_FOCUS = 'const current = String(field.value || "");'
_ON_INPUT = 'input.addEventListener("input", () => { if (!draft) updateBrowse(); });'
_NEW_TAB = 'link.rel = "noopener noreferrer";'

_ON_ENTER = "if (active instanceof HTMLElement) { active.click(); return true; }"
_ON_VIEWER = 'ui.viewer.addEventListener("change", () => dispatch("viewer", { viewer_id: ui.viewer.value }));'
_ON_SNAPSHOT = "  state.viewerId = nextViewer;"
_ON_REVISION = "    state.publishedRevision = snapshot.publishedRevision;"
_AFTER_CHANNEL_NAME = '<p id="channel-topic" class="channel-topic"></p>\n                </div>'
_REPLACED: dict[str, dict[str, str]] = {
    "/": {
        "<title>SimCord Preview</title>": "<title>Tagscene practice table</title>",
        _AFTER_CHANNEL_NAME: f'{_AFTER_CHANNEL_NAME}<select id="channel-picker" aria-label="Go to"></select>',
    },
    "/app.js": {
        _ON_VIEWER: (_PAGE / "channels.js").read_text(encoding="utf-8"),
        _ON_SNAPSHOT: f"{_ON_SNAPSHOT} listChannels(snapshot);",
        'dispatch("run_command", body, {': "runAfterSuggestions(body, {",
    },
    "/commands.js": {
        # Suggestions show on a tap, and follow the options that are filled in already.
        _ON_FOCUS: f"{_ON_FOCUS} suggestOnTap(option, current);",
        "optionName, String(value)]": "optionName, String(value), otherOptions(commandDraft, optionName)]",
        ': "No options match"': ': autocomplete.state === "loading" ? "Loading…" : "No options match"',
        # There are more than 50 commands.
        "matches.slice(0, 50).forEach": "matches.forEach",
        _ON_ENTER: "if (active instanceof HTMLElement && takesSuggestion(event.target, active)) return true;",
        _ON_INPUT: f"{_ON_INPUT}\n{(_PAGE / 'typing.js').read_text(encoding='utf-8')}",
    },
    # With the list of options open, Enter would add the first of them and not send.
    "/command-drafts.js": {"entry.options.length > 0 && required.length === 0": "false"},
    "/select-drafts.js": {
        # The same choice can be made again, as after its form was cancelled.
        "has(key) && changed)": "has(key) && (changed || !dropdown.multi))",
        # A redraw can push a menu off the screen for a moment, which would close it as it opens.
        "rect.bottom <= 0 || rect.top >= viewportHeight": "false",
        # A menu starts from what the bot sent, and not from the choice made in the one before it.
        _ON_REVISION: "if (state.publishedRevision !== snapshot.publishedRevision) for (const key of "
        "state.drafts.keys()) if (key !== state.dropdown?.key) state.drafts.delete(key);\n" + _ON_REVISION,
    },
    "/text.js": {_NEW_TAB: f"{_NEW_TAB}\n{(_PAGE / 'links.js').read_text(encoding='utf-8')}"},
}
_APPENDED = {
    "/app.js": (_PAGE / "sending.js").read_text(encoding="utf-8"),
    "/preview.css": (_PAGE / "narrow.css").read_text(encoding="utf-8"),
}
PATHS = {*_REPLACED, *_APPENDED}


def patch_page(path: str, text: str) -> str:
    for old, new in _REPLACED.get(path, {}).items():
        if text.count(old) != 1:
            raise RuntimeError(f"simcord's {path} has changed, and no longer has exactly one {old}")
        text = text.replace(old, new)
    return text + _APPENDED.get(path, "")
