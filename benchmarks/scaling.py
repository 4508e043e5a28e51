"""A simulation, and no measurement, of how a solve would scale over many workers.

    python benchmarks/scaling.py FILE                  from the resume file of a solve on a cluster
    python benchmarks/scaling.py FILE --record GAME    which this first makes, with short tasks on one worker

It replays the recorded tasks on a virtual clock, in the order that the real scheduler would choose. A task
costs the nodes that it did in the record, plus a round trip. One that the record lacks was never needed: it
runs to its limit, and is wanted again until a cutoff cancels it. So two costs are left out, and real speed-
ups would be lower: that of giving each worker its own table, and that of needless tasks splitting into
more.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from inarow import Board, Engine
from inarow._io.journal import read_entries
from inarow._proofs import journal, solve
from inarow._proofs.tree import Query, Tree

WORKERS = 1, 16, 64, 256
ROUND_TRIP = 0.01  # of a task that runs to its limit: 10 ms of 1 s


def record(path, game, seconds):
    solve.PERIOD_SECONDS, solve._PERIOD_SHARE = seconds, 0
    with ThreadPoolExecutor(1) as executor:
        Engine(book=False).solve(Board(game), weak=True, resume=path, executor=executor)


def recorded_tasks(board, entries):
    """The entries that each task gave, by its position's key and its guess."""
    tasks, last = {}, []
    for entry in entries:
        if "cost" in entry:
            last = tasks[key_of(board, entry["moves"]), entry["guess"]] = [entry]
        elif "lower" in entry:
            last.append(entry)
    return tasks


def key_of(board, moves):
    board = board.copy()
    for move in moves:
        board.push(move)
    return board.canonical_key


def simulate(board, tasks, workers):
    """The time to the answer, in nodes."""
    tree, clock, running, found = Tree(board), 0, {}, {}
    limit = median(task[0]["cost"][0] for task in tasks.values() if task[0]["order"])
    delay = ROUND_TRIP * limit

    def task_for(question):
        if question not in found:
            found[question] = tasks.get((key_of(board, question.node.moves), question.guess))
        return found[question]

    for guess in [guess for key, guess in tasks if key == board.canonical_key]:
        while wanted := tree.wanted(Query(tree.root, guess)):
            running = {question: running[question] for question in wanted if question in running}
            if not any(map(task_for, running)):  # Needless tasks must not take every worker for ever.
                if (recorded := next(filter(task_for, wanted), None)) is None:
                    # The record settled these questions as a side effect of tasks that this replay skipped.
                    raise SystemExit(f"The record lacks a task that {workers} workers need: record it again.")
                wanted.insert(0, recorded)
            for question in wanted:
                if question not in running and len(running) < workers:
                    task = task_for(question)
                    running[question] = clock + (task[0]["cost"][0] if task else limit)
            clock = min(running.values()) + delay
            for question in [question for question, end in running.items() if end <= clock]:
                del running[question]
                for entry in task_for(question) or ():
                    journal.apply(entry, tree)
    return clock


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--record", metavar="GAME", help="Solve this game's empty board weakly.")
    parser.add_argument("--seconds", type=float, default=0.03, help="The limit of a recorded task.")
    options = parser.parse_args()
    if options.record:
        record(options.file, options.record, options.seconds)
    job, *entries = read_entries(options.file)
    board = Board.from_diagram(job["game"], job["position"])
    tasks = recorded_tasks(board, entries)
    nodes = sum(task[0]["cost"][0] for task in tasks.values())
    print(f"Simulated from {len(tasks):,} recorded tasks of {nodes:,} nodes in {job['game']}")
    times = {workers: simulate(board, tasks, workers) for workers in WORKERS}
    for workers in WORKERS[1:]:
        print(f"{workers:>4} workers: {times[1] / times[workers]:.1f} times as fast as one")


if __name__ == "__main__":
    main()
