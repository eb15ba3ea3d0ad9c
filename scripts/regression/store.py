"""What is kept in the work folder, which several runs may share at once."""

import fcntl
import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path


def digest(*parts: bytes | str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def digest_of_folder(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return digest(*(digest(str(path), path.read_bytes()) for path in files))


def kept(path: Path, make: Callable[[Path], object]) -> Path:
    """Has `make` write the file or folder unless it is there. It appears whole, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(f"{path}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            draft = Path(f"{path}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            make(draft)
            if draft.exists():
                draft.rename(path)
    return path
