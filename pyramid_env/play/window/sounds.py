"""Sounds, synthesised. With no audio device the game is silent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pygame

from pyramid_env.game import DRAW, Game

RATE = 44_100


def action_sound(game: Game, action: int) -> str:
    return "remove" if action != DRAW else "draw" if game.stock else "shuffle"


def _chime(*hertz: float, interval: float = 0.06, ring: float = 0.09) -> np.ndarray:
    """Bell-like notes, one after another."""
    time = np.arange(int(RATE * (interval * len(hertz) + 6 * ring))) / RATE
    wave = np.zeros_like(time)
    for index, pitch in enumerate(hertz):
        age = np.maximum(time - index * interval, 0)
        phase = 2 * np.pi * pitch * age
        wave += (np.sin(phase) + 0.25 * np.sin(2 * phase)) * np.exp(-age / ring) * np.minimum(age / 0.004, 1)
    return 0.16 * wave


def _swish(seconds: float, flicks: int = 1) -> np.ndarray:
    """Card on card: bursts of softened noise."""
    samples = int(RATE * seconds)
    noise = np.convolve(np.random.default_rng(0).standard_normal(samples), np.hanning(12) / 6, "same")
    part = np.linspace(0, flicks, samples, endpoint=False) % 1
    return 0.3 * noise * np.minimum(part * 12, 1) * (1 - part) ** 3


def waves() -> dict[str, np.ndarray]:
    """int16 samples, one channel, for each sound."""
    sounds = {
        "lift": _swish(0.04),
        "draw": _swish(0.11),
        "shuffle": _swish(0.5, 12),
        "remove": _chime(659, 988),
        "refuse": _chime(165, 147, ring=0.04),
        "win": _chime(523, 659, 784, 1047, 1319, interval=0.11, ring=0.2),
        "lose": _chime(392, 330, 262, interval=0.16, ring=0.15),
    }
    return {name: (wave.clip(-1, 1) * 32767).astype(np.int16) for name, wave in sounds.items()}


@contextmanager
def _without_stderr() -> Iterator[None]:
    """ALSA prints a page of errors on a machine that has no sound card."""
    kept = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class Speaker:
    """Opens the audio device at the first sound."""

    def __init__(self) -> None:
        self._sounds: dict[str, pygame.mixer.Sound] | None = None

    def play(self, name: str) -> None:
        if self._sounds is None:
            self._sounds = {}
            try:
                with _without_stderr():
                    pygame.mixer.init(RATE, -16, 1, 1024, allowedchanges=0)
            except (pygame.error, NotImplementedError, OSError):
                return
            self._sounds = {name: pygame.mixer.Sound(buffer=wave.tobytes()) for name, wave in waves().items()}
        if name in self._sounds:
            self._sounds[name].play()

    def close(self) -> None:
        if self._sounds:
            pygame.mixer.quit()
