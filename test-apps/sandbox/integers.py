"""Fixed-width arithmetic, which Python's integers lack."""

U32, U64 = (1 << 32) - 1, (1 << 64) - 1
PAGE = 0x4000  # the largest page of any architecture


def bits(value: int, low: int, width: int, signed: bool = False) -> int:
    field = (value >> low) & ((1 << width) - 1)
    return field - (1 << width) if signed and field >> (width - 1) else field


def align(value: int, boundary: int = PAGE) -> int:
    return (value + boundary - 1) & -boundary
