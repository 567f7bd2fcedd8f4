"""A deal inside a link."""

import re
from urllib.parse import unquote_plus

from pyramid_env.game.board import TALON_SIZE
from pyramid_env.game.parsing.labels import is_plain, names_setting, pile_of, terms_of
from pyramid_env.game.parsing.words import count_cards, normal, words_of

LINK = re.compile(r"""(?:\b[a-z]{2,9}://|\bwww\.)[^\s"'<>]+""", re.IGNORECASE)


def text_of(link: str) -> str:
    """The piles and settings that a link names, and any other run of cards in it, as typed text."""
    texts = []
    for field in re.split(r"[&#]|(?<!\?)\?(?!\?)", link):
        name, _, value = normal(unquote_plus(field)).rpartition("=")
        if names_setting(name) or (pile_of(name) and is_plain(terms_of(name))):
            texts.append(f"{' '.join(terms_of(name))}: {value}")
        else:
            pieces = [value] if name else value.split("/")
            texts += [piece for piece in pieces if count_cards(words_of(piece)) >= TALON_SIZE]
    return " / ".join(texts)
