"""Create a folder of state that git ignores."""

import os

from rolecast.base.project import STATE, create_state_root


def create_state_folder(state: str, folder: str) -> None:
    """`folder` lies in `state`. If the user named a folder with files in it, git must still see them."""
    for top in (state, folder):
        if top.endswith(os.path.normpath(STATE)) or not os.path.isdir(top) or not os.listdir(top):
            create_state_root(top)
            break
    os.makedirs(folder, exist_ok=True)
