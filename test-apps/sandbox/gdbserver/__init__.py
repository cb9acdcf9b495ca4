"""Serve the machine over gdb-remote in the dialect of Apple's debugserver.

Each subject has a class whose method on_NAME answers the packet NAME. `server.py` is the way in.
"""
