"""Data to JSON, TOML and YAML frontmatter, through serializers."""

import json
from functools import lru_cache

from rolecast.base.model import Data


def json_bytes(value: object) -> bytes:
    return (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode()


def toml_text(fields: Data) -> str:
    import rtoml

    return rtoml.dumps(fields, pretty=True, none_value=None)


def yaml_text(fields: Data) -> str:
    return _yaml_of(json.dumps(fields)) if fields else ""


@lru_cache(maxsize=16)  # hosts mostly get the same frontmatter for one item
def _yaml_of(as_json: str) -> str:
    import yaml

    fields = json.loads(as_json)
    return yaml.dump(fields, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=2**30)
