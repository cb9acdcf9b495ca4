"""A generated program before it becomes source text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from programs.model import Kind, Link

# A plugin is an image that only a dlopen brings in.
Role = Literal["app", "library", "inserted", "plugin", "missing"]
Contents = Literal["anything", "categories", "constructors"]


@dataclass
class Body:
    """The code of a +load, a +initialize, a constructor or main."""

    label: str
    kind: Literal["load", "initialize", "constructor", "main"]
    # C statements. Rendering puts checkpoints around them.
    actions: list[str] = field(default_factory=list)
    # The last action, or else the last checkpoint, is left for the compiler to tail-call.
    ends_in_tail_call: bool = False


@dataclass
class PlannedClass:
    name: str
    superclass: str
    load: Body | None = None
    initialize: Body | None = None
    non_lazy_attribute: bool = False


@dataclass
class PlannedCategory:
    name: str
    class_name: str
    load: Body | None = None


@dataclass
class PlannedImage:
    name: str
    role: Role
    kind: Kind = "dylib"
    contents: Contents = "anything"
    links: list[Link] = field(default_factory=list)
    classes: list[PlannedClass] = field(default_factory=list)
    categories: list[PlannedCategory] = field(default_factory=list)
    functions: list[Body] = field(default_factory=list)  # constructors and main

    def bodies(self) -> Iterator[Body]:
        for cls in self.classes:
            yield from filter(None, (cls.load, cls.initialize))
        yield from (category.load for category in self.categories if category.load)
        yield from self.functions


@dataclass
class Plan:
    images: list[PlannedImage]  # each after those that it links, upward links aside
    classes: list[PlannedClass] = field(default_factory=list)  # each after its superclass

    def with_role(self, *roles: Role) -> list[PlannedImage]:
        return [image for image in self.images if image.role in roles]

    def linkable_classes(self, image: PlannedImage) -> list[str]:
        """The classes that the image's code can refer to by symbol."""
        by_name = {other.name: other for other in self.images}
        visible = [image, *(by_name[link.image] for link in image.links if link.kind == "upward")]
        pending = [link.image for link in image.links if link.kind != "upward"]
        while pending:
            visible.append(by_name[pending.pop()])
            pending += [link.image for link in visible[-1].links if link.kind == "reexported"]
        return sorted({cls.name for other in visible for cls in other.classes})
