"""Choose what each +load, +initialize, constructor and main does."""

from __future__ import annotations

from random import Random

from programs.generator.features import Features
from programs.generator.plan import Body, Plan, PlannedImage


def fill_bodies(plan: Plan, random: Random, features: Features) -> None:
    present = plan.with_role("app", "library", "inserted", "plugin")
    names = ["NSObject", *(cls.name for cls in plan.classes)]
    bodies = [(image, body) for image in present for body in image.bodies()]
    if features.run_time_classes:
        for number in range(random.choice([0, 0, 1, 2])):
            made, superclass = f"Made{number}", random.choice(names)
            _, body = random.choice(bodies)
            body.actions.append(f'make_class("{made}", "{superclass}");')
            body.actions += [f'message_class("{made}");'] * random.randint(0, 1)
            names.append(made)
    for image, body in bodies:
        if features.messages and random.random() < (0.8 if body.kind == "main" else 0.3):
            body.actions.append(_message(plan, image, names, random))
        if features.threads and random.random() < 0.04:
            body.actions.append(f'checkpoint_on_thread("{body.label}, on a thread");')
        body.ends_in_tail_call = features.tail_calls and random.random() < 0.5
    if features.dlopen:
        _add_dlopens(plan, random, features)


def _message(plan: Plan, image: PlannedImage, names: list[str], random: Random) -> str:
    linkable = plan.linkable_classes(image) if image.contents != "constructors" else []
    if linkable and random.random() < 0.6:
        return f"[{random.choice(linkable)} {random.choice(['class', 'self', 'new'])}];"
    function = random.choice(["message_class", "look_up_class"])
    return f'{function}("{random.choice(names)}");'


def _add_dlopens(plan: Plan, random: Random, features: Features) -> None:
    openers = [
        body for image in plan.with_role("app", "library", "inserted") for body in image.bodies()
    ]
    plugins = plan.with_role("plugin")
    random.shuffle(plugins)
    for plugin in plugins:
        _add_dlopen(plugin, openers, random)
        openers += list(plugin.bodies()) * 2  # favour nesting
    if plugins and random.random() < 0.2:
        _add_dlopen(random.choice(plugins), openers, random)
    # Opening a library that is mapped already leaves no trace but its classes' RW_LOADED.
    traceable = [
        image
        for image in plan.with_role("library")
        if any(cls.load for cls in image.classes) and not image.links
    ]
    if features.dlopen_linked and traceable and random.random() < 0.2:
        _add_dlopen(random.choice(traceable), openers, random)


def _add_dlopen(image: PlannedImage, openers: list[Body], random: Random) -> None:
    # A +initialize may never run, and there is only one main.
    weights = {"load": 3, "constructor": 4, "initialize": 1, "main": 6}
    (body,) = random.choices(openers, [weights[body.kind] for body in openers])
    # Not @rpath, which depends on the caller, and a tail call has none.
    path = f'"@executable_path/{image.name}"'
    action = f"if (may_open({path})) dlopen({path}, RTLD_NOW);"
    body.actions.insert(random.randint(0, len(body.actions)), action)
