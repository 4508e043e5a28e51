"""A Dask cluster as an executor."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from inarow._io.executors import ClusterError
from inarow.errors import brief


@contextmanager
def cluster_executor(address: str | None, note: Callable[[str], object]) -> Iterator[Executor | None]:
    """The executor of the scheduler at this address, or None for none. Dask reruns a dead worker's tasks."""
    if address is None:
        yield None
        return
    try:
        import distributed
    except ImportError:
        raise ClusterError("--scheduler needs Dask: install inarow with its `dask` extra") from None
    # The client logs a traceback for each fault that is put into words here.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"no Dask scheduler answers at {brief(address)}: {str(error)[:200]}") from None
    with client:
        try:
            if not client.nthreads():
                note(f"the scheduler at {address} has no workers yet: waiting for some")
            yield client.get_executor()
        except Exception as error:
            # What a closed client raises differs among versions of Dask, and was once a plain Exception.
            lost = CancelledError, distributed.KilledWorker, distributed.comm.CommClosedError
            if client.status == "running" and not isinstance(error, lost):
                raise
            cause = error if isinstance(error, distributed.KilledWorker) else "its scheduler has gone"
            raise ClusterError(f"the cluster could not finish the work: {str(cause)[:200]}") from None
