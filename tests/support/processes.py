"""What every subprocess of a test has in common."""

# In seconds. It is there to end a hang, so it is far more than a busy machine needs.
TIMEOUT = 300
