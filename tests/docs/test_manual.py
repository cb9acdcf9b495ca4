"""The manual says what the product does. OBJCLOAD_REWRITE_DOCS=1 puts today's output into it."""

import os
import re

import pytest

from docs import examples, picture
from support import debug, run_lldb
from support.answers import subcommands
from support.product import REPOSITORY

REWRITE = bool(os.environ.get("OBJCLOAD_REWRITE_DOCS"))
DOCS = REPOSITORY / "docs"
PAGES = [REPOSITORY / "README.md", *sorted(DOCS.glob("*.md"))]
WITH_EXAMPLES = [page for page in PAGES if examples.BLOCK.search(page.read_text())]


def name_of(page):
    return page.name


@pytest.mark.sandbox
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=name_of)
def test_the_examples_print_what_the_page_shows(page, tmp_path):
    present = examples.with_present_output(page.read_text(), tmp_path)
    if REWRITE:
        page.write_text(present)
    shown = examples.BLOCK.finditer(page.read_text())
    for block, rerun in zip(shown, examples.BLOCK.finditer(present)):
        assert examples.normalized(block[3]) == examples.normalized(rerun[3])


@pytest.mark.sandbox
def test_the_picture_is_of_real_output(scenario):
    with debug(scenario("dlopen_in_class_load")) as lldb:
        lldb.run_to("plugin_constructor")
        lldb.output("settings set use-color true")
        lldb.output("settings set term-width 100")
        present = picture.draw("(lldb) objcload list\n" + lldb.output("objcload list"))
    if REWRITE:
        (DOCS / "list.svg").write_text(present)
    shown = (DOCS / "list.svg").read_text()
    assert examples.normalized(picture.text_of(shown)) == examples.normalized(
        picture.text_of(present)
    )


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    with run_lldb() as lldb:
        commands = subcommands(lldb.output("help objcload"))
        helps = "".join(lldb.output(f"objcload {command} --help") for command in commands)
    words = [f"objcload {command}" for command in commands]
    words += re.findall(r"^  (--[a-z-]+)", helps, re.MULTILINE)
    assert len(commands) > 10
    assert {word for word in words if word not in manual} == set()


def test_the_errors_in_troubleshooting_are_the_products():
    sources = [*REPOSITORY.glob("plugin/**/*.[cp]*"), *REPOSITORY.glob("runtime-model/**/*.c")]
    # A long message is several adjacent literals.
    code = re.sub(
        r'"\s+"', "", "".join(path.read_text() for path in sources if path.suffix != ".pyc")
    )
    quoted = re.findall(r"^\| `(.+?)` \|", (DOCS / "troubleshooting.md").read_text(), re.MULTILINE)
    assert len(quoted) > 10
    parts = [part.strip() for message in quoted for part in message.split("…")]
    assert [part for part in parts if part not in code] == []
