"""One policy file as plain data, with the line of each key."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import yaml

from guard.core.errors import PolicyError, first_line
from guard.core.limits import MAX_POLICY_BYTES, MAX_POLICY_DEPTH, MAX_POLICY_VALUES

Location: TypeAlias = tuple[str | int, ...]


@dataclass(frozen=True)
class Document:
    name: str
    data: Mapping[str, Any]
    lines: Mapping[Location, int] = field(default_factory=dict)

    def place(self, location: Location) -> str:
        """The file, and the line of the location or of its nearest parent."""
        parents = (location[:size] for size in range(len(location), 0, -1))
        line = next((self.lines[parent] for parent in parents if parent in self.lines), None)
        return f"{self.name}, line {line}" if line else self.name


def parse(name: str, content: bytes) -> Document:
    if len(content) > MAX_POLICY_BYTES:
        raise PolicyError(f"{name} is larger than a policy may be ({MAX_POLICY_BYTES // 1024} KiB). Is it a policy?")
    try:
        loader = yaml.SafeLoader(content)
        root = loader.get_single_node()
        if not isinstance(root, yaml.MappingNode):
            raise PolicyError(f"{name} holds no keys. A policy can be as short as 'extends: balanced'.")
        lines: dict[Location, int] = {}
        _survey(name, root, (), lines)
        return Document(name, loader.construct_document(root), lines)
    except RecursionError:
        raise _too_deep(name) from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        problem = (error.problem or "").replace(
            "character '\\t' that cannot start any token", "a tab in place of spaces"
        )
        raise PolicyError(f"{name}{line}: not valid YAML: {problem}.") from None
    except yaml.YAMLError as error:
        raise PolicyError(f"{name} is not UTF-8 text ({first_line(error)}). Save it as UTF-8.") from None
    except PolicyError:
        raise
    except ValueError as error:
        raise PolicyError(f"{name}: a value cannot be read ({first_line(error)}). Put it in quotes.") from None


def _survey(name: str, node: yaml.Node, location: Location, lines: dict[Location, int]) -> None:
    """Note each line, and stop at a repeated key or a limit before aliases are expanded into data."""
    if len(location) > MAX_POLICY_DEPTH:
        raise _too_deep(name)
    if len(lines) > MAX_POLICY_VALUES:
        raise PolicyError(f"{name} expands to more than {MAX_POLICY_VALUES:,} values. Use fewer aliases.")
    if isinstance(node, yaml.ScalarNode):  # JSON writes an emoji as two escapes, which YAML leaves apart.
        node.value = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    elif isinstance(node, yaml.SequenceNode):
        for index, item in enumerate(node.value):
            lines[(*location, index)] = item.start_mark.line + 1
            _survey(name, item, (*location, index), lines)
    elif isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode) or not key.tag.endswith((":str", ":merge")):
                raise PolicyError(f"{name}, line {line}: a key must be a word, such as rules.")
            # Keys may be typed in any case, except JSON Pointers, whose case is the app's.
            key.value = key.value if key.value.startswith("/") else key.value.lower()
            if earlier := lines.get((*location, key.value)):
                raise PolicyError(f"{name}, line {line}: {key.value!r} is already set on line {earlier}. Keep one.")
            lines[(*location, key.value)] = line
            _survey(name, value, (*location, key.value), lines)


def _too_deep(name: str) -> PolicyError:
    return PolicyError(f"{name} is nested more than {MAX_POLICY_DEPTH} levels deep, which no policy needs.")
