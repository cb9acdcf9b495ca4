"""The notations inside a packet."""

from __future__ import annotations

import json


def hex_fields(text: str) -> list[int]:
    return [int(field, 16) for field in text.split(",")]


def pairs(**fields: object) -> str:
    return "".join(f"{key}:{value};" for key, value in fields.items() if value not in (None, ""))


def as_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))
