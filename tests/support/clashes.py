"""Random hierarchies whose classes and categories, across images, define the same selectors.

Each implementation returns its own name. The program stops in `untouched`, sends every message
and prints "reached|MESSAGE|DEFINITION|IMAGE|IMP" for each, then stops in `sent`.
"""

from collections import namedtuple
from dataclasses import dataclass, field
from random import Random

from programs import Image, Program

SELECTORS = ["alpha", "beta", "gamma"]
METHODS = [sign + selector for sign in "-+" for selector in SELECTORS]
MAIN = """
void untouched(void) {}
void sent(void) {}
static void send(const char *name, char sign, const char *selector) {
    Class cls = objc_getClass(name), owner = sign == '+' ? object_getClass(cls) : cls;
    SEL sel = sel_registerName(selector);
    if (!class_respondsToSelector(owner, sel))
        return;
    id receiver = sign == '+' ? cls : [cls new];
    const char *reached = ((const char *(*)(id, SEL))objc_msgSend)(receiver, sel);
    printf("reached|%c[%s %s]|%s|%p\\n", sign, name, selector, reached,
           class_getMethodImplementation(owner, sel));
}
"""


Definition = namedtuple("Definition", "cls category image method")


@dataclass
class Clashes:
    program: Program = None
    superclasses: dict = field(default_factory=dict)
    definitions: list = field(default_factory=list)

    def messages(self):
        return [f"{each[0]}[{name} {each[1:]}]" for name in self.superclasses for each in METHODS]

    def candidates(self, message):
        """Every definition on the message's lookup path, as (class, category, image)."""
        name, selector = message[2:-1].split()
        path = [(name, message[0] + selector)]
        while name != "NSObject":
            name = self.superclasses[name]
            path.append((name, message[0] + selector))
        if message[0] == "+":  # the root metaclass inherits from the root class
            path.append((name, "-" + selector))
        return [
            (each.cls, each.category, each.image)
            for step in path
            for each in self.definitions
            if (each.cls, each.method) == step
        ]


def generate(seed):
    random, clashes = Random(seed), Clashes()
    names = [f"libPart{n}.dylib" for n in range(random.randint(2, 4))] + ["app"]
    images, classes_of, header = [], {}, "void objc_msgSend(void);\n"

    def implement(cls, category, image):
        chosen = random.sample(METHODS, random.randint(1, 3))
        clashes.definitions += [Definition(cls, category, image, method) for method in chosen]
        owner = f"{cls}({category})" if category else cls
        lines = [f'{m[0]} (const char *){m[1:]} {{ return "{owner}|{image}"; }}' for m in chosen]
        lines += ["+ (void)load {}"] * (random.random() < 0.2)
        return "\n".join([f"@implementation {owner}", *lines, "@end\n"])

    for index, name in enumerate(names):
        links = [other for other in names[:index] if name == "app" or random.random() < 0.6]
        random.shuffle(links)
        visible = ["NSObject", *(cls for link in links for cls in classes_of[link])]
        classes_of[name], sources = [], ["", ""]
        for _ in range(random.randint(1, 2)):
            cls = f"Kind{len(clashes.superclasses)}"
            clashes.superclasses[cls] = random.choice(visible)
            header += f"@interface {cls} : {clashes.superclasses[cls]} @end\n"
            sources[random.randrange(2)] += implement(cls, None, name)
            classes_of[name].append(cls)
            visible.append(cls)
        for number in range(random.randint(2, 5)):
            cls = random.choice(visible + visible[1:] * 2)
            sources[random.randrange(2)] += implement(cls, f"Extra{index}{number}", name)
        if name == "app":
            sources.append(_main(clashes))
        texts = [f'#include "kinds.h"\n{text}' for text in sources]
        kind = "exe" if name == "app" else "dylib"
        images.append(Image(name, texts, kind, links, compile_flags=["-w"]))
    clashes.program = Program(images, {"kinds.h": header})
    return clashes


def _main(clashes):
    sends = "".join(
        f"""send("{cls}", '{method[0]}', "{method[1:]}");\n"""
        for cls in clashes.superclasses
        for method in METHODS
    )
    return f"{MAIN}int main(void) {{ untouched();\n{sends}sent(); }}"
