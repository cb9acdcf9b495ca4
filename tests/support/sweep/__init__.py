"""Single-step a launch, and judge what `objcload list` says at every instruction."""

from support.sweep.judge import judge
from support.sweep.steps import record_steps

__all__ = ["judge", "record_steps"]
