"""The interactive window and the player's record. Agents are passed in; docs/window.md is the manual."""

from pyramid_env.play.agents import Opponent, Player
from pyramid_env.play.launch import play, replay, versus, watch
from pyramid_env.play.record.store import export_record, import_record

__all__ = ["Opponent", "Player", "export_record", "import_record", "play", "replay", "versus", "watch"]
