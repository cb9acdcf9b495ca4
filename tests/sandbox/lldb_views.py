"""What LLDB's own commands show of a process."""

import re


def headers(lldb):
    """The address of each image, by file name."""
    rows = re.findall(r"\] +(0x\w+) +([^\s(]+)", lldb.output("image list --header --basename"))
    return {name: int(header, 16) for header, name in rows}


def frames(lldb):
    """The pc and the image`function of each frame, innermost first."""
    rows = re.findall(r"frame #\d+: (0x\w+) (\S+`[^\s(]+)", lldb.output("bt"))
    return [(int(pc, 16), function) for pc, function in rows]


def functions(lldb):
    return [function for _, function in frames(lldb)]
