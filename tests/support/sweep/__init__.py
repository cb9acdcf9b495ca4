"""Single-step a launch, and judge what `objcload list` says at every instruction."""

from support.sweep.judge import Verdict, judge
from support.sweep.steps import record_steps

__all__ = ["Verdict", "judge", "record_steps"]
