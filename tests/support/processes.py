"""Running other programs."""

import subprocess

# In seconds. It is there to end a hang, so it is far more than a busy machine needs.
TIMEOUT = 300


def checked_output(*command, **options):
    """The standard output of a command that must succeed. A failure shows all that it printed."""
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}{done.stderr}"
    return done.stdout
