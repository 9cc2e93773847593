"""Say what to install when scipy or networkx is missing."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_graphs(what: str = "Predicting on a graph") -> Iterator[None]:
    """Import scipy or networkx inside this."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = str(error.name).partition(".")[0]
        raise ModuleNotFoundError(
            f"{what} needs {package}, which is not installed. Install "
            'course-code with its extra `graphs`: in the book\'s folder, pip install ".[graphs]".',
            name=error.name,
        ) from None
