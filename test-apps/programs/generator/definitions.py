"""Choose each image's classes, categories and constructors."""

from __future__ import annotations

from random import Random

from programs.generator.features import Features
from programs.generator.plan import Body, Plan, PlannedCategory, PlannedClass, PlannedImage


def add_definitions(plan: Plan, random: Random, features: Features) -> None:
    homes = [
        image
        for image in plan.images
        if image.contents == "anything"
        for _ in range(random.randint(1, 4))
    ]
    # Shuffled, so that a superclass can be in an image that is initialized after its subclass's.
    random.shuffle(homes)
    homes.sort(key=lambda image: image.role != "missing")
    for image in homes:
        _add_class(plan, image, random, features)

    for image in plan.with_role("app", "library", "inserted", "plugin"):
        if features.categories and image.contents != "constructors":
            for _ in range(random.randint(image.contents == "categories", 2)):
                _add_category(plan, image, random)
        if features.constructors:
            fewest = image.contents == "constructors"
            count = max(fewest, random.choice([0, 0, 1, 1, 2]))
            image.functions += [
                Body(f"constructor {n} of {image.name}", "constructor") for n in range(count)
            ]
        if image.role == "app":
            image.functions.append(Body("main", "main"))


def _pick_class(plan: Plan, image: PlannedImage, random: Random) -> str:
    candidates = plan.linkable_classes(image)
    return random.choice(candidates) if candidates and random.random() < 0.75 else "NSObject"


def _add_class(plan: Plan, image: PlannedImage, random: Random, features: Features) -> None:
    cls = PlannedClass(f"Class{len(plan.classes)}", _pick_class(plan, image, random))
    if random.random() < 0.55:
        cls.load = Body(f"+[{cls.name} load]", "load")
    else:
        cls.non_lazy_attribute = features.non_lazy_attribute and random.random() < 0.2
    if features.initialize and random.random() < 0.35:
        cls.initialize = Body(f"+[{cls.name} initialize]", "initialize")
    image.classes.append(cls)
    plan.classes.append(cls)


def _add_category(plan: Plan, image: PlannedImage, random: Random) -> None:
    number = sum(len(other.categories) for other in plan.images)
    category = PlannedCategory(f"Extra{number}", _pick_class(plan, image, random))
    if random.random() < 0.75:
        category.load = Body(f"+[{category.class_name}({category.name}) load]", "load")
    image.categories.append(category)
