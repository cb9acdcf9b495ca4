"""Turn a plan into source text."""

from __future__ import annotations

from pathlib import Path
from random import Random

from programs import checkpoint
from programs.generator.plan import Body, Plan, PlannedCategory, PlannedClass, PlannedImage
from programs.model import Image, Program, Source

# An empty statement that the optimizer must keep.
PREVENT_TAIL_CALL = '__asm__ volatile("");'


def render(plan: Plan, random: Random) -> Program:
    images = [
        Image(
            image.name,
            [_source(image, random)],
            image.kind,
            [*image.links, checkpoint.LIBRARY.name],
            absent_at_run=image.role == "missing",
            inserted=image.role == "inserted",
        )
        for image in plan.images
    ]
    header = '#include "mini_objc.h"\n\n' + "\n".join(map(_interface, plan.classes))
    return Program([checkpoint.LIBRARY, *images], {"classes.h": header})


def _source(image: PlannedImage, random: Random) -> Source:
    definitions = [
        *map(_class, image.classes),
        *map(_category, image.categories),
        *(_function(number, body) for number, body in enumerate(image.functions)),
    ]
    random.shuffle(definitions)
    # Plain C gives an image with no Objective-C sections at all.
    is_c = image.contents == "constructors"
    includes = '#include "checkpoint.h"\n' + ("" if is_c else '#include "classes.h"\n')
    name = Path(image.name).with_suffix(".c" if is_c else ".m").name
    return Source(name, "\n".join([includes, *definitions]))


def _interface(cls: PlannedClass) -> str:
    attribute = "__attribute__((objc_nonlazy_class))\n" if cls.non_lazy_attribute else ""
    return f"{attribute}@interface {cls.name} : {cls.superclass}\n@end\n"


def _class(cls: PlannedClass) -> str:
    return f"@implementation {cls.name}\n{_method(cls.load)}{_method(cls.initialize)}@end\n"


def _category(category: PlannedCategory) -> str:
    heading = f"@implementation {category.class_name} ({category.name})"
    return f"{heading}\n{_method(category.load)}- (void)from{category.name} {{}}\n@end\n"


def _method(body: Body | None) -> str:
    return f"+ (void){body.kind}\n{_block(body)}" if body else ""


def _function(number: int, body: Body) -> str:
    if body.kind == "main":
        return f"int main(void)\n{_block(body)}"
    return f"__attribute__((constructor)) static void constructor{number}(void)\n{_block(body)}"


def _block(body: Body) -> str:
    statements = ["LOAD_BEGAN();"] if body.kind == "load" else []
    statements.append(f'checkpoint("{body.label}");')
    if body.kind == "initialize" and body.actions:
        # Subclasses inherit it, and a class can only be made once.
        statements += ["static int calls;", "if (calls++) return;"]
    for number, action in enumerate(body.actions, 1):
        statements += [action, f'checkpoint("{body.label}, after step {number}");']
    if body.kind == "main":
        statements.append("return 0;")
    elif not body.ends_in_tail_call:
        statements.append(PREVENT_TAIL_CALL)
    elif body.actions:
        statements.pop()
    return "{\n" + "".join(f"    {statement}\n" for statement in statements) + "}\n"
