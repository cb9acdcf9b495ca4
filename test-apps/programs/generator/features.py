"""What a generated program may contain."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Features:
    # Images and links
    weak_links: bool = True
    missing_library: bool = True  # weak-linked, with subclasses of and categories on its classes
    reexports: bool = True
    upward_links: bool = True
    inserted_library: bool = True
    bundles: bool = True
    category_only_images: bool = True
    constructor_only_images: bool = True

    # Definitions
    categories: bool = True
    non_lazy_attribute: bool = True
    initialize: bool = True
    constructors: bool = True

    # What the code does
    messages: bool = True
    run_time_classes: bool = True
    threads: bool = True  # checkpoints on a thread that the running code waits for
    tail_calls: bool = True  # in optimized programs
    dlopen: bool = True
    dlopen_linked: bool = True  # of a launch image, which may not have been initialized yet
    dlopen_shared_dependencies: bool = True  # of an image that links launch images

    # How it is built
    optimized: bool = True
    stripped: bool = True
    opcode_fixups: bool = True
    relative_method_lists: bool = True
