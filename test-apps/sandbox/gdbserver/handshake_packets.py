"""What a debugger asks first: the features, the host and the process."""

from __future__ import annotations

from .. import macho
from ..cpu import Cpu
from ..machine import PID
from .fields import pairs


class HandshakePackets:
    def __init__(self, cpu: Cpu, os_name: str) -> None:
        self.cpu, self.os_name = cpu, os_name

    def accept(self, _: str) -> str:
        return "OK"

    on_QStartNoAckMode = on_QThreadSuffixSupported = accept
    on_QListThreadsInStopReply = on_qSymbol = accept

    def on_qSupported(self, _: str) -> str:
        return "PacketSize=20000;qEcho+"

    def on_qEcho(self, arguments: str) -> str:
        return "qEcho" + arguments

    def on_qHostInfo(self, _: str) -> str:
        return f"vm-page-size:{self.cpu.page_size};" + pairs(
            cputype=macho.CPU_TYPES[self.cpu.name],
            cpusubtype=self.cpu.subtype,
            ostype="macosx",
            vendor="apple",
            os_version="13.0.0",
            endian="little",
            ptrsize=8,
            addressing_bits=47 if self.cpu.name == "arm64" else None,
        )

    def on_qProcessInfo(self, _: str) -> str:
        return pairs(
            pid=f"{PID:x}",
            cputype=f"{macho.CPU_TYPES[self.cpu.name]:x}",
            cpusubtype=f"{self.cpu.subtype:x}",
            ptrsize=8,
            ostype=self.os_name,
            vendor="apple",
            endian="little",
        )

    def on_qGDBServerVersion(self, _: str) -> str:
        return pairs(name="debugserver", version=1500)
