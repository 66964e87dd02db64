"""What a host does not remember from one hook call to the next: an empty file per note and session."""

from __future__ import annotations

import os

from rolecast.base.project import create_state_root, state_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rolecast.runtime.hooks.payload import Call


class Notes:
    def __init__(self, call: Call, topic: str) -> None:
        self.state = state_root(call.root)
        self.folder = os.path.join(
            self.state, "hooks", f"{topic}-{(call.session_id or '').encode()[-64:].hex()}"
        )

    def read(self) -> list[str]:
        return sorted(os.listdir(self.folder)) if os.path.isdir(self.folder) else []

    def add(self, note: str) -> None:
        create_state_root(self.state)
        os.makedirs(self.folder, exist_ok=True)
        with open(os.path.join(self.folder, note), "wb"):
            pass

    def remove(self, note: str) -> bool:
        """Whether this call took the note. A parallel one may have been first."""
        try:
            os.unlink(os.path.join(self.folder, note))
        except FileNotFoundError:
            return False
        return True
