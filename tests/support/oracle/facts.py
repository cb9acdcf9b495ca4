"""What the sources and the linker say about a program."""

import re
from dataclasses import dataclass
from pathlib import Path

import programs

LOAD_SYMBOL = re.compile(r"\+\[(\w+)(?:\((\w+)\))? load\]")
CLASS_SYMBOL = re.compile(r"_OBJC_CLASS_\$_(\w+)")
INTERFACE = re.compile(r"(objc_nonlazy_class\)\)\s*)?@interface (\w+) : (\w+)")


@dataclass(frozen=True)
class CompiledLoad:
    name: str
    class_name: str
    category: str  # None for a class's own
    image: str
    offset: int


@dataclass(frozen=True)
class CompiledClass:
    name: str
    superclass: str
    lazy: bool
    image: str
    offset: int
    ro_offset: int


class BuiltProgram:
    """Builds the program. Its classes and +loads must have unique names, as the log has no more."""

    def __init__(self, program, out_dir, options=None):
        self.program = program
        self.app = programs.build(program, out_dir, options)
        self.environment = program.environment(out_dir)
        self.loads, self.classes = {}, {}
        interfaces = {
            name: (superclass, bool(attribute))
            for text in _source_texts(program)
            for attribute, name, superclass in INTERFACE.findall(text)
        }
        for image in program.images:
            symbols = programs.symbol_offsets(image, out_dir)
            for symbol, offset in symbols.items():
                if match := LOAD_SYMBOL.fullmatch(symbol):
                    self.loads[symbol] = CompiledLoad(symbol, *match.groups(), image.name, offset)
                elif (match := CLASS_SYMBOL.fullmatch(symbol)) and (
                    ro_offset := symbols.get(f"__OBJC_CLASS_RO_$_{match[1]}")
                ):
                    name = match[1]
                    superclass, has_attribute = interfaces[name]
                    lazy = not has_attribute and f"+[{name} load]" not in symbols
                    self.classes[name] = CompiledClass(
                        name, superclass, lazy, image.name, offset, ro_offset
                    )

    def launch_images(self):
        roots = [image for image in self.program.images if image.kind == "exe" or image.inserted]
        return self.with_dependencies(image.name for image in roots)

    def with_dependencies(self, names):
        found, pending = set(), list(names)
        while pending:
            image = self.program.image(pending.pop())
            if image.name not in found and not image.absent_at_run:
                found.add(image.name)
                pending += [link.image for link in image.dependencies]
        return found

    def depends_on_missing_class(self, class_name):
        while cls := self.classes.get(class_name):
            if self.program.image(cls.image).absent_at_run:
                return True
            class_name = cls.superclass
        return False


def _source_texts(program):
    yield from program.headers.values()
    for image in program.images:
        for source in image.sources:
            if isinstance(source, Path):
                yield from (path.read_text() for path in [source, *source.parent.glob("*.h")])
            else:
                yield getattr(source, "text", source)
