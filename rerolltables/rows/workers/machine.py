"""How many cores, and how much memory and disk space, this computer has."""

import shutil
from contextlib import suppress
from functools import cache
from numbers import Integral
from pathlib import Path

from rerolltables.errors import InputError, Remedy, quoted

_MEMORY_FOR_A_WORKER = 600_000_000
_CGROUP = Path("/sys/fs/cgroup")


def count_workers(jobs: object) -> int:
    """The number of threads to use: every core, unless `jobs` says otherwise."""
    if jobs is None:
        from pyarrow import cpu_count  # those that this process may use

        return int(cpu_count())
    if not isinstance(jobs, Integral) or isinstance(jobs, bool) or not 1 <= int(jobs) <= 1024:
        raise InputError(f"jobs must be a whole number from 1 to 1024, not {quoted(jobs)}")
    return int(jobs)


def affordable_workers(jobs: int) -> int:
    """Reduce the number of workers to what fits in memory. Two are always allowed."""
    return jobs if jobs <= 2 else min(jobs, max(free_memory() // _MEMORY_FOR_A_WORKER, 2))


def free_memory() -> int:
    """The bytes that this process can still take, counting a container's limit and `ulimit -v`."""
    import psutil

    room = [psutil.virtual_memory().available]
    process = psutil.Process()
    used = process.memory_info()
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(cap - used.vms)
    for limit in "memory.max", "memory/memory.limit_in_bytes":
        with suppress(OSError, ValueError):
            room.append(int((_CGROUP / limit).read_text()) - used.rss)
    return max(int(min(room)), 0)


@cache  # once is enough
def keep_freed_memory() -> None:
    """Make glibc reuse freed memory for large arrays, instead of mapping fresh pages for each one.

    Freeing one large block raises its mmap threshold to that size. This affects the whole process, so it is called only
    in our own processes, and never by the library.
    """
    bytes(31 * 2**20)


FEWER_ROWS = Remedy("To keep fewer rows", "where")


def check_memory(needed: int, what: str, advice: str | Remedy) -> None:
    if needed > 2**27 and needed > (free := free_memory()):
        cause = f"{what} would need about {size_text(needed)} of memory, and {size_text(free)} is free"
        raise InputError(cause, remedies=[advice]) if isinstance(advice, Remedy) else InputError(f"{cause}. {advice}")


def check_disk(needed: int, folder: Path) -> None:
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
    total, _, free = shutil.disk_usage(existing)
    if total and needed > free:  # some file systems do not tell their size
        raise InputError(
            f"the output would take about {size_text(needed)}, and the disk of {folder} has {size_text(free)} free. "
            "Use fewer values",
            remedies=[FEWER_ROWS],
        )


def size_text(size: float) -> str:
    for unit in "bytes", "kB", "MB", "GB":
        if size < 999.5:
            return f"{size:.3g} {unit}"
        size /= 1000
    return f"{size:,.1f} TB"
