"""What `objcload list` must say at every stop of a program that has checkpoints.

Expected values come from the sources, the linker's maps and the runtime's own log of separate
runs. Nothing here works out an order or reads a runtime structure.
"""

from support.oracle.compare import differences
from support.oracle.expected import expected_stops
from support.oracle.facts import BuiltProgram
from support.oracle.observed import observe

__all__ = ["BuiltProgram", "differences", "expected_stops", "observe"]
