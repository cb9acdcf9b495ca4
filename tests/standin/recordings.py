"""The programs in cases/, and what Apple's objc4-841.13 printed when it ran each of them.

After changing a program, record it again from the root of the repository:

    PYTHONPATH=test-apps:tests python3 tests/standin/recordings.py APPLES_LIBOBJC [CASE...]
"""

import re
import sys
import tempfile
from pathlib import Path

import programs
from programs import Image, Options, Program, executable
from support.running import run_program

DIRECTORY = Path(__file__).resolve().parent / "cases"

# The images of each case besides its executable: name, source, and whether the executable links it.
CASES = {
    "blocks": [],
    "class_pairs": [("libLatecomer.dylib", "latecomer.m", False)],
    "initialize": [],
    "introspection": [("libFixture.dylib", "fixture.m", True)],
    "nested_loads": [("kept.bundle", "kept.m", False), ("closed.bundle", "closed.m", False)],
    "objects": [],
    "swift": [("libExtension.dylib", "extension.m", False)],
    "swizzling": [],
    "tables": [("rival.bundle", "rival.m", False)],
}
FLAGS = {
    "compile_flags": [f"-I{DIRECTORY}"],
    # The cases call private functions that the link stubs leave out.
    "link_flags": ["-Wl,-undefined,dynamic_lookup"],
}
ABORTED = 134
STATUS = {"swift": ABORTED}

LAUNCH_LOG = ["LOAD_METHODS", "CLASS_SETUP", "INITIALIZE_METHODS", "REPLACED_METHODS"]
FULL_LOG = [*LAUNCH_LOG, "IVAR_SETUP", "FUTURE_CLASSES"]

# Statistics on objc4's own look-ups, and the backtrace that the sandbox prints after an abort.
NOISE = re.compile(r"objc: INITIALIZE: .* metaclass lookups|sandbox: |  ADDR|$")


def build_case(name, out_dir, **options):
    images = [
        Image(image, [DIRECTORY / name / source], Path(image).suffix[1:], **FLAGS)
        for image, source, _ in CASES[name]
    ]
    links = [image for image, _, linked in CASES[name] if linked]
    app = executable([DIRECTORY / name / "main.m"], links=links, **FLAGS)
    return programs.build(Program([*images, app]), out_dir, Options(**options))


def transcript(app, libobjc, logs, status=0):
    """The program's output and the runtime's log, without addresses and directories."""
    env = {f"OBJC_PRINT_{name}": "YES" for name in logs}
    output = run_program(app, env, libobjc=libobjc, status=status)
    for pattern, mask in (r"objc\[\d+\]", "objc"), (r"0x[0-9a-f]+", "ADDR"), (r"/\S*/", ""):
        output = re.sub(pattern, mask, output)
    return [line.rstrip() for line in output.splitlines() if not NOISE.match(line)]


def case_transcript(name, app, libobjc):
    return transcript(app, libobjc, FULL_LOG, STATUS.get(name, 0))


def recording(name):
    return DIRECTORY / name / "objc4-841.13.log"


def record(libobjc, names):
    for name in names or CASES:
        with tempfile.TemporaryDirectory() as out_dir:
            lines = case_transcript(name, build_case(name, Path(out_dir), arch="arm64"), libobjc)
        recording(name).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    record(sys.argv[1], sys.argv[2:])
