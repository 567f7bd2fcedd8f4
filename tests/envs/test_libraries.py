"""The envs under Gymnasium's and Stable-Baselines3's own checkers and wrappers."""

import pickle
import subprocess
import sys
from itertools import islice

import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.utils.env_checker import check_env

from envs.helpers import IDS, make, random_steps
from pyramid_env.envs import PyramidEnv
from pyramid_env.game import DRAW


@pytest.fixture(autouse=True)
def invisible_window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setitem(PyramidEnv.metadata, "render_fps", 1000)


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize("illegal", ["ignore", "terminate"])
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker_has_no_remark(env_id, illegal):
    check_env(make(env_id, illegal=illegal).unwrapped)


@pytest.mark.parametrize("env_id", IDS)
@pytest.mark.parametrize("observe", ["table", "memory", "all"])
@pytest.mark.parametrize("illegal", ["ignore", "terminate"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_sb3s_checker_has_no_remark(env_id, observe, illegal):
    from stable_baselines3.common.env_checker import check_env

    check_env(make(env_id, observe=observe, illegal=illegal, render_mode="rgb_array"), skip_render_check=False)


def test_the_info_mask_suits_sampling():
    env = make(illegal="raise")
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    while "is_success" not in info:
        info = env.step(env.action_space.sample(info["action_mask"]))[4]
    assert env.unwrapped.game.over


@pytest.mark.filterwarnings("ignore:.*Overwriting existing videos")
def test_record_video_films_each_step(tmp_path):
    from moviepy import VideoFileClip

    env = gymnasium.wrappers.RecordVideo(make(render_mode="rgb_array"), str(tmp_path), fps=2)
    env.reset(seed=0)
    list(islice(random_steps(env), 3))
    env.close()
    with VideoFileClip(next(tmp_path.glob("*.mp4"))) as clip:
        assert (clip.n_frames, clip.size) == (4, [800, 600])


def test_pictures_show_the_envs_own_clock():
    frames = []
    for seconds in (2, 2, 60):
        env = make(render_mode="rgb_array", seconds_per_move=seconds)
        env.reset(seed=0)
        env.step(DRAW)
        frames.append(env.render())
    assert np.array_equal(frames[0], frames[1]) and not np.array_equal(frames[0], frames[2])


def test_closing_the_window_truncates_the_episode():
    env = make(render_mode="human")
    env.reset(seed=0)
    assert env.step(DRAW)[3] is False
    assert pickle.loads(pickle.dumps(env)).unwrapped.game.moves == ["draw"]
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    assert env.step(DRAW)[3] is True
    env.reset()
    assert env.step(DRAW)[3] is False
    env.close()
    env.close()


def test_using_an_env_imports_neither_pygame_nor_torch():
    program = f"""
import sys, gymnasium
env = gymnasium.make({IDS[0]!r}, render_mode="ansi")
env.reset(), env.step(45), env.render(), env.close()
gymnasium.make_vec({IDS[1]!r}, 2).reset()
print(sorted({{"pygame", "torch", "pyramid_agents", "pyramid_env"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("['pyramid_env']\n", "")
