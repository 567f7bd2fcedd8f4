"""pygame-ce, which shares its import name with the older pygame."""

import os

from pyramid_env.support.errors import InputError

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # stdout is for results


def require_pygame() -> None:
    """Call before importing anything that draws."""
    cure = "run: pip uninstall -y pygame pygame-ce, then: pip install pygame-ce"
    try:
        import pygame
    except ImportError as error:
        raise InputError(f"pygame-ce is missing or damaged ({error}): {cure}") from None
    if not getattr(pygame, "IS_CE", False):
        raise InputError(f"plain pygame has been installed over pygame-ce, which drawing needs: {cure}")
