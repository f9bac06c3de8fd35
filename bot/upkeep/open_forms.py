"""Remembering recent forms, since Discord submits one without the title and labels needed to reopen it."""

from bot.ui.post import Form

_MOST = 1000


class OpenForms:
    def __init__(self) -> None:
        self._by_id: dict[str, Form] = {}

    def add(self, custom_id: str, form: Form) -> None:
        self._by_id.pop(custom_id, None)
        self._by_id[custom_id] = form
        if len(self._by_id) > _MOST:
            del self._by_id[next(iter(self._by_id))]

    def get(self, custom_id: str) -> Form | None:
        return self._by_id.get(custom_id)
