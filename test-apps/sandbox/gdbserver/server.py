"""Hand each request to the method that answers it."""

from __future__ import annotations

import re
import threading
import time
from collections.abc import Callable, Sequence

from ..cpu import Stop
from ..image_list import ImageList
from ..machine import Machine
from ..memory import Fault
from .handshake_packets import HandshakePackets
from .image_packets import ImagePackets, os_name
from .memory_packets import MemoryPackets
from .packets import Connection, Traffic
from .run_packets import RunPackets
from .thread_packets import ThreadPackets

PACKET_NAME = re.compile(r"qRegisterInfo|qThreadStopInfo|[qQjv][A-Za-z]+|_?.|", re.S)


class Server:
    def __init__(
        self,
        machine: Machine,
        image_list: ImageList,
        connection: Connection,
        latency: float,
        disabled: Sequence[str],
    ) -> None:
        self.connection, self.latency = connection, latency
        self.traffic = Traffic()
        system, threads = os_name(image_list.images[0]), ThreadPackets(machine)
        self.run = RunPackets(machine, threads, connection, system)
        subjects = (
            self,
            self.run,
            threads,
            HandshakePackets(machine.cpu, system),
            MemoryPackets(machine.memory),
            ImagePackets(image_list),
        )
        self.handlers: dict[str, Callable[[str], str | bytes]] = {
            name.removeprefix("on_"): getattr(subject, name)
            for subject in subjects
            for name in dir(subject)
            if name.startswith("on_")
        }
        self.handlers["?"] = self.run.report_stop
        for name in disabled:
            self.handlers.pop(name, None)

    def serve(self) -> Stop:
        """Serve until the process ends, or with Stop("detached") until the debugger lets it go."""
        threading.Thread(target=self.run.watch_for_interrupt, daemon=True).start()
        while not self.run.outcome and (request := self.connection.receive()) is not None:
            self.answer(request.decode("latin-1"))
        return self.run.outcome or Stop("killed")

    def answer(self, request: str) -> None:
        name = PACKET_NAME.findall(request[:64])[0]
        reply = self.dispatch(name, request[len(name) :])
        if self.latency:
            time.sleep(self.latency)
        sent = self.connection.send(reply.encode() if isinstance(reply, str) else reply)
        if name == "QStartNoAckMode" and reply:
            self.connection.acknowledged = False
        if name != "qRcmd":
            self.traffic.packets[name] += 1
            self.traffic.received += len(request) + 4
            self.traffic.sent += sent

    def dispatch(self, name: str, arguments: str) -> str | bytes:
        if name not in self.handlers:
            return ""
        try:
            return self.handlers[name](arguments)
        except (Fault, ValueError, LookupError):
            return "E08"

    def on_qRcmd(self, _: str) -> str:
        """`process plugin packet monitor stats`: the traffic since it was last asked for."""
        report, self.traffic = self.traffic, Traffic()
        self.connection.send(b"O" + f"{report}\n".encode().hex().encode())
        return "OK"
