"""The gdb-remote wire format, and the count of what crosses it."""

from __future__ import annotations

import re
import select
import socket
from collections import Counter

PACKET = re.compile(rb"\$([^#]*)#..", re.S)
ESCAPED = re.compile(rb"}(.)", re.S)


class Traffic:
    """Requests answered and bytes on the wire, by packet name."""

    def __init__(self) -> None:
        self.packets: Counter[str] = Counter()
        self.received = self.sent = 0

    def __str__(self) -> str:
        names = " ".join(f"{name}={count}" for name, count in self.packets.most_common())
        return (
            f"packets={sum(self.packets.values())} bytes_in={self.received} "
            f"bytes_out={self.sent} [{names}]"
        )


class Connection:
    def __init__(self, peer: socket.socket) -> None:
        self.peer, self.pending = peer, b""
        self.acknowledged = True  # until the debugger turns that off
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def receive(self) -> bytes | None:
        """The next request, or None once the debugger has gone."""
        try:
            while not (match := PACKET.search(self.pending)):
                if not (data := self.peer.recv(1 << 18)):
                    return None
                self.pending += data
            if self.acknowledged:
                self.peer.sendall(b"+")
        except OSError:
            return None
        self.pending = self.pending[match.end() :]
        return ESCAPED.sub(lambda escape: bytes([escape[1][0] ^ 0x20]), match[1])

    def wants_attention(self) -> bool:
        """Whether, while the guest runs, the debugger has sent Ctrl-C or gone."""
        try:
            if b"\x03" not in self.pending and select.select([self.peer], [], [], 0)[0]:
                data = self.peer.recv(1 << 10)
                self.pending += data or b"\x03"
        except OSError:
            return True
        return b"\x03" in self.pending

    def send(self, payload: bytes) -> int:
        """Return the size on the wire."""
        for plain, escaped in (b"}", b"}]"), (b"#", b"}\x03"), (b"$", b"}\x04"), (b"*", b"}\n"):
            if plain in payload:
                payload = payload.replace(plain, escaped)
        # Like debugserver, skip the sum that nobody checks: it would dominate a large read.
        checksum = sum(payload) & 0xFF if self.acknowledged else 0
        frame = b"".join((b"$", payload, b"#%02x" % checksum))
        try:
            self.peer.sendall(frame)
        except OSError:
            return 0  # the next receive reports it
        return len(frame)
