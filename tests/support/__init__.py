"""What end-to-end tests share: the built product, real LLDB, and runs of test programs."""

from support.lldb import debug, run_lldb
from support.product import run_objcload
from support.running import run_program

__all__ = ["debug", "run_lldb", "run_objcload", "run_program"]
