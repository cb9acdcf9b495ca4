"""Choose a program's images and the links between them."""

from __future__ import annotations

from random import Random

from programs.generator.features import Features
from programs.generator.plan import Plan, PlannedImage, Role
from programs.model import Link, LinkKind, upward, weak


def plan_images(random: Random, features: Features) -> Plan:
    def new_images(stem: str, role: Role, count: int) -> list[PlannedImage]:
        return [_new_image(f"lib{stem}{n}.dylib", role, random, features) for n in range(count)]

    def link_some(image: PlannedImage, candidates: list[PlannedImage]) -> None:
        chosen = [other for other in candidates if random.random() < 0.5]
        image.links += [Link(other.name, _link_kind(image, random, features)) for other in chosen]

    libraries = new_images("Linked", "library", random.randint(1, 4))
    plugins = new_images("Opened", "plugin", random.randint(0, 3) if features.dlopen else 0)
    inserted = new_images("Inserted", "inserted", features.inserted_library and _one_in(5, random))
    app = PlannedImage("app", "app", "exe")
    if plugins and features.bundles and _one_in(3, random):
        plugins[-1].name, plugins[-1].kind = "Opened.bundle", "bundle"

    for group in (libraries, plugins):
        for index, image in enumerate(group):
            link_some(image, group[:index])
    for image in [*inserted, *(plugins if features.dlopen_shared_dependencies else []), app]:
        link_some(image, libraries)
    if features.upward_links:
        for group in (libraries, [plugin for plugin in plugins if plugin.kind == "dylib"]):
            if len(group) > 1 and _one_in(3, random):
                lower, upper = sorted(random.sample(range(len(group)), 2))
                group[lower].links.append(upward(group[upper].name))
    # Last first, so that every library is reachable from the app, if only by an upward link.
    for library in reversed(libraries):
        if library.name not in _reachable(app, libraries):
            app.links.append(Link(library.name))

    images = [*libraries, *plugins, *inserted, app]
    if features.missing_library and _one_in(4, random):
        missing = PlannedImage("libMissing.dylib", "missing")
        for image in random.sample(images, 2):
            image.links.append(weak(missing.name))
        images.insert(0, missing)
    for image in images:
        random.shuffle(image.links)
    return Plan(images)


def _one_in(odds: int, random: Random) -> bool:
    return random.randrange(odds) == 0


def _new_image(name: str, role: Role, random: Random, features: Features) -> PlannedImage:
    if features.category_only_images and features.categories and _one_in(4, random):
        return PlannedImage(name, role, contents="categories")
    if features.constructor_only_images and features.constructors and _one_in(6, random):
        return PlannedImage(name, role, contents="constructors")
    return PlannedImage(name, role)


def _link_kind(image: PlannedImage, random: Random, features: Features) -> LinkKind:
    if features.weak_links and _one_in(6, random):
        return "weak"
    if features.reexports and image.kind == "dylib" and _one_in(4, random):
        return "reexported"
    return "normal"


def _reachable(start: PlannedImage, libraries: list[PlannedImage]) -> set[str]:
    by_name = {library.name: library for library in libraries}
    found: set[str] = set()
    pending = [start]
    while pending:
        new = {link.image for link in pending.pop().links} - found
        found |= new
        pending += [by_name[name] for name in new]
    return found
