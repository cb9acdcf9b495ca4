"""Resuming, interrupting and ending the process, and saying why it stopped."""

from __future__ import annotations

import threading
import time
from collections.abc import Sequence

from ..cpu import Stop
from ..machine import Machine, Thread
from .fields import as_json
from .packets import Connection
from .thread_packets import ThreadPackets

SIGINT, SIGTRAP, SIGABRT, SIGSTOP = 2, 5, 6, 17
SIGNAL_BAD_ACCESS, SIGNAL_BAD_INSTRUCTION = 0x91, 0x92  # gdb's numbers for Mach exceptions
EXC_BAD_ACCESS, EXC_BAD_INSTRUCTION, EXC_BREAKPOINT = 1, 2, 6
POLL_SECONDS = 0.1


class RunPackets:
    def __init__(
        self, machine: Machine, threads: ThreadPackets, connection: Connection, os_name: str
    ) -> None:
        self.machine, self.cpu = machine, machine.cpu
        self.threads, self.connection = threads, connection
        # For a simulator target LLDB takes the host's signal numbers, and on Linux ignores 17.
        self.interrupt_signal = SIGSTOP if os_name == "macosx" else SIGINT
        self.stop, self.stopped_thread = Stop("interrupt"), machine.thread
        self.outcome: Stop | None = None
        self.abort_pc = 0
        self.running, self.running_lock = False, threading.Lock()

    def watch_for_interrupt(self) -> None:
        """Has its own thread, so that requests need not pass through one."""
        while not self.outcome:
            time.sleep(POLL_SECONDS)
            with self.running_lock:
                if self.running and self.connection.wants_attention():
                    if self.machine.interrupted:  # no trap came, where the pc would be exact
                        self.machine.emulator.emu_stop()
                    self.machine.interrupted = True

    # Stops

    def on_qC(self, _: str) -> str:
        return f"QC{self.stopped_thread.tid:x}"

    def exception(self, thread: Thread) -> tuple[int, int, list[int]]:
        """Return (signal, Mach exception type, exception data) for one thread."""
        reason, value = self.stop
        if thread is not self.stopped_thread:
            return 0, 0, []
        if reason in ("breakpoint", "step"):
            return SIGTRAP, EXC_BREAKPOINT, self.cpu.breakpoint_codes(self.stop)
        if reason == "bad-access":
            return SIGNAL_BAD_ACCESS, EXC_BAD_ACCESS, [1, value]
        if reason == "bad-instruction":
            return SIGNAL_BAD_INSTRUCTION, EXC_BAD_INSTRUCTION, [1, value]
        return SIGABRT if reason == "abort" else self.interrupt_signal, 0, []

    def stop_reply(self, thread: Thread) -> str:
        if self.stop.reason == "exit":
            self.outcome = self.stop
            return f"W{self.stop.value:02x}"
        pcs = []
        for other in self.threads.in_order():
            self.machine.switch_to(other)
            pcs.append(f"{self.cpu.get(self.cpu.pc):x}")
        self.machine.switch_to(thread)
        signal, kind, data = self.exception(thread)
        reply = f"T{signal:02x}thread:{thread.tid:x};threads:{self.threads.ids()};"
        reply += f"thread-pcs:{','.join(pcs)};"
        reply += "".join(f"{n:02x}:{value};" for n, value in self.threads.general_values().items())
        if kind:
            reply += f"metype:{kind:x};mecount:2;" + "".join(f"medata:{d:x};" for d in data)
        frames = self.cpu.frame_records(2)  # debugserver sends these unasked
        return reply + "".join(f"memory:{addr:#x}={record.hex()};" for addr, record in frames)

    def report_stop(self, _: str) -> str:
        return self.stop_reply(self.stopped_thread)

    def on_qThreadStopInfo(self, arguments: str) -> str:
        return self.stop_reply(self.threads.with_id(arguments))

    def on_jThreadsInfo(self, _: str) -> str:
        infos = []
        for thread in self.threads.in_order():
            self.machine.switch_to(thread)
            signal, kind, data = self.exception(thread)
            infos.append(
                {
                    "tid": thread.tid,
                    **(
                        {"reason": "exception", "metype": kind, "medata": data}
                        if kind
                        else {"signal": signal}
                    ),
                    "registers": self.threads.general_values(),
                    "memory": [
                        {"address": a, "bytes": b.hex()} for a, b in self.cpu.frame_records(256)
                    ],
                }
            )
        return as_json(infos)

    # Execution

    def resume(self, step: bool, runnable: Sequence[Thread] = ()) -> str:
        if self.stop.reason == "abort" and not step and self.cpu.get(self.cpu.pc) == self.abort_pc:
            self.outcome = self.stop  # abort() does not return
            return f"X{SIGABRT:02x}"
        thread = self.stopped_thread
        self.machine.switch_to(thread if not runnable or thread in runnable else runnable[0])
        self.running = True
        self.stop = self.machine.step() if step else self.machine.run(runnable)
        with self.running_lock:
            self.running = self.machine.interrupted = False
        self.stopped_thread, self.abort_pc = self.machine.thread, self.cpu.get(self.cpu.pc)
        return self.stop_reply(self.stopped_thread)

    def on_c(self, _: str) -> str:
        return self.resume(step=False)

    def on_s(self, _: str) -> str:
        return self.resume(step=True, runnable=[self.machine.thread])

    on_C, on_S = on_c, on_s

    def on_vCont(self, arguments: str) -> str:
        if arguments == "?":
            return "vCont;c;C;s;S"
        actions = [action.partition(":") for action in arguments.split(";")[1:]]
        for action, _, tid in actions:
            if action[0] in "sS":
                return self.resume(
                    True, [self.threads.with_id(tid) if tid else self.machine.thread]
                )
        if all(tid for _, _, tid in actions):
            return self.resume(False, [self.threads.with_id(tid) for _, _, tid in actions])
        return self.resume(False)

    def on_k(self, _: str) -> str:
        self.outcome = Stop("killed")
        return "X09"

    def on_D(self, _: str) -> str:
        for addr in list(self.machine.memory.breakpoints):
            self.machine.memory.remove_breakpoint(addr)
        self.outcome = Stop("detached")
        return "OK"
