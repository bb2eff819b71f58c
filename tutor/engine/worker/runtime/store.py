"""What the worker remembers between jobs: in memory, and for costly things on disk as well."""

from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TypeVar

import msgspec
import numpy as np

from tutor.engine.cache import Cache
from tutor.engine.used import Used
from tutor.engine.worker.runtime.usage import usage

T = TypeVar("T")

MEMORY_BYTES = 600_000_000
MEMORY_ENTRIES = 2000


@dataclass(frozen=True)
class _Record:
    plain: Any


class Store:
    def __init__(self) -> None:
        self.memory: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self.salt = ""
        """A digest of the engine's code and libraries, so that no other version's entry is read."""
        self.trust_disk = True
        self.fresh = False
        """Whether the job is to use nothing that was kept, not even a stateless step's rows."""
        self.site: Cache | None = None
        """While a site is being warmed, its cache. The rows of stateless steps go there."""

    def remember(self, key: str, make: Callable[[], T]) -> T:
        if key not in self.memory:
            self.keep(key, make())
        self.memory.move_to_end(key)
        value: T = self.memory[key][0]
        return value

    def keep(self, key: str, value: object) -> None:
        self.memory[key] = value, _size(value)

    def forget(self, prefix: str) -> None:
        for key in [key for key in self.memory if key.startswith(prefix)]:
            del self.memory[key]

    def shrink(self, most_bytes: int = MEMORY_BYTES) -> None:
        """Forgets the least recently used, down to the limits."""
        total = sum(size for _, size in self.memory.values())
        while total > most_bytes or len(self.memory) > MEMORY_ENTRIES:
            total -= self.memory.popitem(last=False)[1][1]

    def persist(self, key: str, kind: type[T], make: Callable[[], T]) -> T:
        """As `remember`, for a dataclass whose fields are arrays or JSON."""
        found = self.load(key, kind)
        return self.save(key, make()) if found is None else found

    def persist_record(self, key: str, kind: Any, make: Callable[[], T]) -> T:
        """As `persist`, for any value that msgspec can turn into JSON and back into `kind`."""
        stored = self.persist(
            key, _Record, lambda: _Record(msgspec.to_builtins(make(), str_keys=True))
        )
        value: T = msgspec.convert(stored.plain, kind, str_keys=True)
        return value

    def load(self, key: str, kind: type[T]) -> T | None:
        if key not in self.memory:
            copies = Cache.personal().copies(self._name(key)) if self.trust_disk else ()
            for content, used in map(unpack, copies):
                if usage.adopt_if_unchanged(used):
                    self.keep(key, kind(**content))
                    break
            else:
                return None
        return self.remember(key, kind)

    def save(self, key: str, value: T) -> T:
        self.keep(key, value)
        Cache.personal().put(self._name(key), *pack(value, usage.of_job()))
        return value

    def _name(self, key: str) -> str:
        return f"{key}-{self.salt[:16]}"


def pack(value: Any, used: Used) -> list[bytes | memoryview]:
    """A length, a JSON header and then the arrays' bytes, each padded to stay aligned."""
    plain, layout, parts = {}, {}, []
    for field in fields(value):
        content = getattr(value, field.name)
        if isinstance(content, np.ndarray):
            layout[field.name] = content.dtype.str, content.shape
            parts += [np.ascontiguousarray(content).ravel().view("B").data]
            parts += [memoryview(bytes(-content.nbytes % 8))]
        else:
            plain[field.name] = content
    header = msgspec.json.encode([plain, layout, used])
    header += b" " * (-len(header) % 8)
    return [len(header).to_bytes(8), header, *parts]


def unpack(stored: memoryview) -> tuple[dict[str, Any], Used]:
    offset = 8 + int.from_bytes(stored[:8])
    plain, layout, used = msgspec.json.decode(stored[8:offset])
    for name, (dtype, shape) in layout.items():
        array = np.frombuffer(stored, dtype, int(np.prod(shape)), offset)
        plain[name] = array.reshape(shape)
        offset += array.nbytes + -array.nbytes % 8
    return dict(plain), msgspec.convert(used, Used)


def _size(value: Any) -> int:
    """Roughly how many bytes the value holds."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if hasattr(value, "indptr"):
        return int(value.data.nbytes + value.indices.nbytes)
    if is_dataclass(value):
        return sum(_size(getattr(value, field.name)) for field in fields(value))
    if isinstance(value, list | tuple) and value:
        sample = value[:: len(value) // 20 + 1]
        return sum(map(_size, sample)) * len(value) // len(sample)
    return 60 + (len(value) if isinstance(value, str) else 0)


store = Store()
