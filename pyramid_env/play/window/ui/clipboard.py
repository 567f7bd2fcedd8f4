"""The system's clipboard, which may be out of reach or hold anything."""

import pygame

from pyramid_env.support.errors import InputError


def copy(text: str) -> None:
    try:
        pygame.scrap.put_text(text)
    except (pygame.error, ValueError) as error:
        raise InputError(f"The clipboard cannot be written: {error}") from None


def paste() -> str:
    try:
        return pygame.scrap.get_text()
    except (pygame.error, UnicodeError):
        raise InputError("The clipboard holds nothing that can be read as text.") from None
