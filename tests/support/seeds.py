"""The seeds of a property test."""

import os


def seeds(first, last):
    """These, unless OBJCLOAD_SEEDS=FIRST:LAST says otherwise. Both ends are included."""
    chosen = os.environ.get("OBJCLOAD_SEEDS")
    bounds = [int(end) for end in chosen.split(":")] if chosen else [first, last]
    return range(bounds[0], bounds[-1] + 1)
