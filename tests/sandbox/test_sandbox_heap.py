"""What heap blocks hold when they are fresh, freed and reused."""

import pytest

from programs import executable
from support.running import run_program

pytestmark = pytest.mark.sandbox

SOURCE = """
static void show(const uint8_t *block) { printf("%02x%02x ", block[0], block[799]); }
int main(void) {
    uint8_t *block = malloc(800);
    show(block);
    free(memset(block, 0x5a, 800));
    show(block);
    if (malloc(800) != block) abort();
    show(block);
    free(block);
    show(calloc(1, 800));
}"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], "aaaa 0000 aaaa 0000 "), (["--keep-freed"], "aaaa 5a5a 5a5a 0000 ")],
)
def test_fresh_freed_reused_and_cleared(build_program, options, expected):
    assert run_program(build_program(executable([SOURCE])), options=options) == expected
