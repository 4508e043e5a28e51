"""A Dask cluster as an executor."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from inarow.errors import OptionError, brief


class ClusterError(OptionError):
    """A cluster that cannot be reached, or that could not finish the work."""


@contextmanager
def cluster_executor(address: str | None) -> Iterator[Executor | None]:
    """The executor of the scheduler at this address, or None for none. Dask reruns a dead worker's tasks."""
    if address is None:
        yield None
        return
    try:
        import distributed
    except ImportError:
        raise ClusterError("--scheduler needs Dask: install inarow with its `dask` extra") from None
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"no Dask scheduler answers at {brief(address)}: {str(error)[:200]}") from None
    with client:
        # Not pure: two runs must never share a task, or stopping one would cancel it for the other.
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, distributed.KilledWorker, distributed.client.ClosedClientError) as error:
            raise ClusterError(
                f"the cluster could not finish the work: {str(error)[:200] or 'its scheduler has gone'}"
            ) from None
