"""Run Darwin programs off a Mac, for stock LLDB to debug. See README.md."""

from .session import Session, serve

__all__ = ["Session", "serve"]
