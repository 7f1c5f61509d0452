"""The process in which dbt runs. It answers each line of JSON with null, or with what went wrong."""

import gc
import json
import os
import queue
import signal
import sys
import threading
from pathlib import Path


def main(cache: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this process
    replies, sys.stdout = sys.stdout, sys.stderr
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    gc.disable()  # halves the time that dbt takes to load, and this process is short-lived
    from badgelink.assets.pipeline.dbt_session import Session

    session = Session(cache)
    while True:
        print(json.dumps(session.answer(**json.loads(requests.get()))), file=replies, flush=True)


def _listen(requests: queue.SimpleQueue[str]) -> None:
    for line in sys.stdin:
        requests.put(line)
    os._exit(0)  # the run is over or was killed: stop even in the middle of a query


if __name__ == "__main__":
    main(Path(sys.argv[1]))
