"""Runs inside LLDB: steps from map_images to main, and writes a line for each instruction."""

import json
import struct

import lldb

QUEUES = [
    ("_ZL16loadable_classes", "_ZL21loadable_classes_used"),
    ("_ZL19loadable_categories", "_ZL24loadable_categories_used"),
]


class Stepper:
    def __init__(self, debugger):
        self.interpreter = debugger.GetCommandInterpreter()
        self.target = debugger.GetSelectedTarget()
        self.process = self.target.GetProcess()
        self.thread = self.process.GetThreadAtIndex(0)
        self.is_x86 = self.target.GetTriple().startswith("x86")
        libobjc = self.target.FindModule(lldb.SBFileSpec("libobjc.A.dylib"))
        self.queues = [
            [
                libobjc.FindSymbol(name).GetStartAddress().GetLoadAddress(self.target)
                for name in pair
            ]
            for pair in QUEUES
        ]

    def read(self, address, layout):
        data = self.process.ReadMemory(address, struct.calcsize(layout), lldb.SBError())
        return struct.unpack(layout, data) if data else ()

    def queued_imps(self):
        imps = []
        for array, used in self.queues:
            (address,), (count,) = self.read(array, "<Q"), self.read(used, "<I")
            imps += self.read(address, f"<{2 * count}Q")[1::2] if address and count else ()
        return imps

    def listing(self):
        result = lldb.SBCommandReturnObject()
        self.interpreter.HandleCommand("objcload list --all --json", result)
        return result.GetOutput() if result.Succeeded() else json.dumps(result.GetError())

    def describe(self):
        frame = self.thread.GetFrameAtIndex(0)
        symbol, pc, sp = frame.GetSymbol(), frame.GetPC(), frame.GetSP()
        step = {"pc": pc, "sp": sp, "function": symbol.GetName(), "queued": self.queued_imps()}
        step["offset"] = pc - symbol.GetStartAddress().GetLoadAddress(self.target)
        if step["offset"] == 0:
            step["argument"] = frame.FindRegister("arg1").GetValueAsUnsigned()
            step["returns_to"] = (
                [self.read(sp, "<Q")[0], sp + 8]
                if self.is_x86
                else [frame.FindRegister("lr").GetValueAsUnsigned(), sp]
            )
        return step


def sweep(debugger, path, stride):
    stepper = Stepper(debugger)
    previous, number = None, 0
    with open(path, "w") as out:
        while (step := stepper.describe())["function"] != "main":
            if number % stride == 0:
                listing = stepper.listing()
                step["listing"] = None if listing == previous else json.loads(listing)
                previous = listing
            print(json.dumps(step), file=out)
            stepper.thread.StepInstruction(False)
            number += 1
