"""Random programs that exercise the launch, the same for the same seed and features.

    program, options = generate(seed, Features(dlopen=False))
    app = programs.build(program, out_dir, options)
    run(app, env=program.environment(out_dir))

Every +load, +initialize, constructor and main calls checkpoint(): see include/checkpoint.h.
"""

from __future__ import annotations

from random import Random

from programs.generator.bodies import fill_bodies
from programs.generator.definitions import add_definitions
from programs.generator.features import Features
from programs.generator.link_graph import plan_images
from programs.generator.render import render
from programs.model import Options, Program

__all__ = ["Features", "generate"]


def generate(seed: int, features: Features | None = None) -> tuple[Program, Options]:
    features = features or Features()
    random = Random(seed)
    options = Options(
        optimization=2 if random.random() < 0.6 and features.optimized else 0,
        stripped=random.random() < 0.4 and features.stripped,
        chained_fixups=not (random.random() < 0.5 and features.opcode_fixups),
        relative_method_lists=random.random() < 0.5 and features.relative_method_lists,
    )
    plan = plan_images(random, features)
    add_definitions(plan, random, features)
    fill_bodies(plan, random, features)
    return render(plan, random), options
