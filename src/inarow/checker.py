# cython: annotation_typing=False, boundscheck=True, cdivision=False, wraparound=True
"""Checks complete evidence of who wins a k-in-a-row game. It needs nothing but Python:

    python checker.py FILE

THE FILE is text, which may be compressed with gzip. Its first line is a JSON object:

    {"format": "inarow evidence", "version": 2, "k": 3, "gravity": false, "rule": "freestyle",
     "rows": ["...", ".X.", "..."], "turn": "O", "score": 0}

The score is 1, 0 or -1: the side to move wins, draws or loses. A win has one proof, that the winner wins.
A draw has two: that the side to move cannot lose, and then that the other cannot.

A PROOF is a strategy for one side, the hero, against the other, the villain. It is a tree, written depth
first as words between blanks. At the hero's turn comes its move, such as `h8`, where a1 is the bottom left
cell. At the villain's turn comes each reply in any order, followed by the proof that answers it. Nothing
marks the end of the replies: this program keeps its own list of those that still need an answer.

    known                  The position, or a mirror image of it, was proven earlier.
    pass                   A reply that places no stone. `Proof.answer_replies` says what it shows.
    pairing:a1-b1,c2-c3    These three stand at the villain's turn, for a whole strategy of the hero.
    claimeven              The functions of the same names say how each is played.
    follow-up

No word is spent where the hero can win with its next stone, or without gravity its next two.

ON ANY FILE, the work for each word is bounded, so the time is at most proportional to the number of words.
The memory stays under about 600 MB.
"""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Callable
from itertools import product
from typing import Any

FORMAT = "inarow evidence"
VERSION = 2
RULES = "freestyle", "standard", "renju", "caro", "caro-exact"
MARKS = ".XO"
X, O = 1, 2  # noqa: E741
KNOWN, PASS, PAIRING, CLAIMEVEN, FOLLOW_UP = b"known", b"pass", b"pairing:", b"claimeven", b"follow-up"

MOST_SIDE = 20
MOST_LINE_BYTES = 1 << 16
MOST_KNOWN_BYTES = 400_000_000
MOST_FOUL_TESTS = 10_000
MOST_TWINNINGS = 200
MOST_SIZE = 10**15
SPOILT = 1000


class Fault(Exception):
    """The file does not prove what it claims."""


# ---------------------------------------------------------------------------------------------- The rules


class Line:
    """k cells in a row. Its player wins by filling them, unless some stone has spoilt it."""

    def __init__(self, cells: tuple[int, ...], stoppers: tuple[int, ...]) -> None:
        self.cells = cells
        self.stoppers = stoppers  # An opposing stone on one of these spoils it.
        self.lacking = len(cells)  # the stones that it still needs, plus SPOILT for each that spoils it
        self.zone = 0  # the number of the latest zone that its cells were added to


class Board:
    """Cells are numbered row by row from the top left. Lists by player leave index 0 unused."""

    def __init__(self, width: int, height: int, k: int, gravity: bool, rule: str) -> None:
        self.width, self.height, self.k, self.gravity, self.rule = width, height, k, gravity, rule
        self.size = self.empty = width * height
        self.restricted = X if rule == "renju" else 0  # the player who has forbidden moves
        self.foul_tests = 0
        self.names = [f"{chr(97 + x)}{height - y}".encode() for y in range(height) for x in range(width)]
        self.cell_named = {name: cell for cell, name in enumerate(self.names)}

        self.symmetries = self.list_symmetries()
        self.images = [bytearray(self.size) for _ in self.symmetries]  # the stones, under each symmetry
        self.stones = self.images[0]

        self.lines: list[list[Line]] = [[], [], []]  # by player
        # By player and cell: its own lines through the cell, and the lines that its stone there spoils.
        self.through: list[list[list[Line]]] = [[[] for _ in self.stones] for _ in range(3)]
        self.spoils: list[list[list[Line]]] = [[[] for _ in self.stones] for _ in range(3)]
        # By player and n up to 3: the lines that have lacked just n stones at some time in this game.
        self.short: list[list[list[Line]]] = [[[] for _ in range(4)] for _ in range(3)]
        for cell, (down, across) in product(range(self.size), [(0, 1), (1, 0), (1, 1), (1, -1)]):
            cells = [self.step(cell, down * steps, across * steps) for steps in range(-1, k + 1)]
            if -1 not in cells[1:-1]:
                self.add_lines(tuple(cells[1:-1]), [end for end in (cells[0], cells[-1]) if end != -1])

    def step(self, cell: int, down: int, across: int) -> int:
        """Another cell, or -1 past the edge."""
        y, x = cell // self.width + down, cell % self.width + across
        return y * self.width + x if 0 <= y < self.height and 0 <= x < self.width else -1

    def list_symmetries(self) -> list[list[int]]:
        """Where each takes each cell. The first leaves the board as it is."""
        found = [[divmod(cell, self.width) for cell in range(self.size)]]
        found += [[(y, self.width - 1 - x) for y, x in image] for image in found]
        if not self.gravity:
            found += [[(self.height - 1 - y, x) for y, x in image] for image in found]
        if not self.gravity and self.width == self.height:
            found += [[(x, y) for y, x in image] for image in found]
        return [[y * self.width + x for y, x in image] for image in found]

    def add_lines(self, cells: tuple[int, ...], ends: list[int]) -> None:
        """The rules differ only in what the stones just past a line's ends do to it.

        Where exactly k must stand in a row, the player's own stone there spoils it. In caro it is spoilt
        by opposing stones at both ends. So it is two Lines, each of which needs one end to stay open.
        """
        is_caro = self.rule in ("caro", "caro-exact") and len(ends) == 2
        for player in X, O:
            is_exact = self.rule in ("standard", "caro-exact") or player == self.restricted
            for stoppers in [(*cells, end) for end in ends] if is_caro else [cells]:
                line = Line(cells, stoppers)
                self.lines[player].append(line)
                if self.k <= 3:
                    self.short[player][self.k].append(line)
                for cell in cells:
                    self.through[player][cell].append(line)
                for cell in stoppers:
                    self.spoils[3 - player][cell].append(line)
                for cell in ends if is_exact else []:
                    self.spoils[player][cell].append(line)

    def play(self, cell: int, player: int) -> None:
        self.put(cell, player)
        for line in self.spoils[player][cell]:
            line.lacking += SPOILT
        for line in self.through[player][cell]:
            line.lacking -= 1
            if line.lacking <= 3:
                self.short[player][line.lacking].append(line)

    def undo(self, cell: int, player: int) -> None:
        for line in self.through[player][cell]:
            if line.lacking <= 3:
                self.short[player][line.lacking].pop()
            line.lacking += 1
        for line in self.spoils[player][cell]:
            line.lacking -= SPOILT
        self.put(cell, 0)

    def put(self, cell: int, stone: int) -> None:
        self.empty += -1 if stone else 1
        for index in range(len(self.images)):
            image = self.images[index]
            image[self.symmetries[index][cell]] = stone

    def key(self, turn: int) -> bytes:
        """The whole position, so no two can be mistaken for each other. Mirror images have the same key."""
        return bytes(min(self.images)) + (b"X" if turn == X else b"O")

    def lacking(self, player: int, stones: int) -> list[Line]:
        """The player's open lines that need just so many stones, from 0 to 3."""
        found = []
        for line in self.short[player][stones]:
            if line.lacking == stones:
                found.append(line)
        return found

    def open_lines(self, player: int) -> list[Line]:
        found = []
        for line in self.lines[player]:
            if line.lacking < SPOILT:
                found.append(line)
        return found

    def gaps(self, line: Line) -> list[int]:
        found = []
        for cell in line.cells:
            if not self.stones[cell]:
                found.append(cell)
        return found

    def threats(self, player: int) -> list[Line]:
        """The lines that the player could complete with its next stone. Such a move is never forbidden."""
        found = []
        for line in self.lacking(player, 1):
            if self.has_room(self.gaps(line)[0]):
                found.append(line)
        return found

    def stoppers(self, lines: list[Line]) -> list[int]:
        """The empty cells on which one opposing stone would spoil all of these lines."""
        found = []
        line = lines[0]
        for cell in line.stoppers:
            if not self.stones[cell]:
                for line in lines:
                    if cell not in line.stoppers:
                        break
                else:
                    found.append(cell)
        return found

    def has_room(self, cell: int) -> bool:
        below = cell + self.width
        return not self.stones[cell] and (not self.gravity or below >= self.size or self.stones[below] != 0)

    def is_legal(self, cell: int, player: int) -> bool:
        self.foul_tests = 0
        return self.has_room(cell) and not (player == self.restricted and self.is_foul(cell, True))

    def legal_moves(self, player: int) -> set[int]:
        return {cell for cell in range(self.size) if self.is_legal(cell, player)}

    def has_move(self, player: int) -> bool:
        if player != self.restricted:
            return self.empty > 0
        for cell in range(self.size):  # noqa: SIM110
            if self.is_legal(cell, player):
                return True
        return False

    def is_foul(self, cell: int, exactly: bool) -> bool:
        """Renju forbids X an overline, two fours or two threes, unless the move makes exactly five.

        A three counts if a legal move makes it a straight four, and no five. Without `exactly`, every three
        counts. If the answer is then no, it stays no whatever stones O adds.
        """
        if self.makes_five(cell):
            return False
        fours, threes, points = set(), set(), []
        for line in self.through[X][cell]:
            if line.lacking == 2 or line.lacking == 3:
                stones = tuple([other for other in line.cells if self.stones[other]])
                if line.lacking == 2:
                    fours.add(stones)  # The two lines of a straight four hold the same stones.
                    continue
                for point in self.gaps(line):
                    if (stones, point) in threes and point != cell:
                        points.append((line.cells[1] - line.cells[0], point))
                    threes.add((stones, point))
        if len(fours) > 1 or self.makes_overline(cell):
            return True
        if exactly and len(dict(points)) > 1:
            self.foul_tests += 1
            if self.foul_tests > MOST_FOUL_TESTS:
                raise Fault("it takes too long to tell whether a move is forbidden")
            self.play(cell, X)
            points = [at for at in points if not self.makes_five(at[1]) and not self.is_foul(at[1], True)]
            self.undo(cell, X)
        return len(dict(points)) > 1  # in different directions

    def makes_five(self, cell: int) -> bool:
        for line in self.through[X][cell]:  # noqa: SIM110
            if line.lacking == 1:
                return True
        return False

    def makes_overline(self, cell: int) -> bool:
        for down, across in (0, 1), (1, 0), (1, 1), (1, -1):
            length = 1
            for sign in 1, -1:
                other = self.step(cell, sign * down, sign * across)
                while other != -1 and self.stones[other] == X:
                    length += 1
                    other = self.step(other, sign * down, sign * across)
            if length > 5:
                return True
        return False


# ----------------------------------------------------------------------------------------- The strategies
#
# In each, the villain is to move, and cannot win at once.


def pairing(board: Board, hero: int, pairs: list[tuple[int, int]]) -> bool:
    """The hero answers a stone on one cell of a pair with the other cell (Hales and Jewett).

    So the villain cannot win if each of its open lines holds both cells of a pair.
    """
    partner = {}
    for first, second in pairs:
        if first == second or first in partner or second in partner:
            return False
        if board.stones[first] or board.stones[second]:
            return False
        partner[first], partner[second] = second, first
    if pairs and (board.gravity or hero == board.restricted):  # The other cell might not be playable.
        return False
    for line in board.open_lines(3 - hero):
        for first in line.cells:
            if partner.get(first) in line.cells:
                break
        else:
            return False
    return True


def claimeven(board: Board, hero: int, must_win: bool) -> bool:
    """With gravity, the hero answers the lower cell of a pair with the upper (Allis).

    Each column's empty cells are paired from the top down, and may leave its playable cell spare. If there
    is an even number of empty cells, there is an even number of spares, and the hero answers one spare with
    another. So it always has its answer, and it claims every upper cell.

    With an odd number, it needs a threat with an odd number of cells above it. That column is paired from
    the threat down, as the game ends there at the latest. The cells still in play are then even in number.
    """
    threats = gaps_of_threats(board, hero)
    tops = [0] if board.empty % 2 == 0 else [cell for cell in threats if cell // board.width % 2]
    for top in tops:
        claimed = set()
        for column in range(board.width):
            cell = top if top % board.width == column else column
            while cell + board.width < board.size and not board.stones[cell + board.width]:
                claimed.add(cell)
                cell += 2 * board.width
        if board.empty % 2 and top not in claimed:
            continue
        barred = claimed | cells_above(board, claimed & threats)
        if meets_all(barred, board.open_lines(3 - hero)) and (
            not must_win or fills_one(board, hero, claimed)
        ):
            return True
    return False


def follow_up(board: Board, hero: int) -> bool:
    """With gravity, the hero plays on top of each stone of the villain, which then cannot win.

    The villain never takes a cell and then the one above, as an upright line would need. And if it gets a
    cell that is not playable yet, the hero has the one below. So it is too late with a line if the cells
    below complete one of the hero's (Allis's before).

    A column's *answers* are its second, fourth and later such empty cells from below. The hero gets them
    all, unless it has to move first in that column. That happens only after the villain fills a column that
    had an odd number of empty cells. If the board has an even number of empty cells, the hero then moves in
    another odd column, so it gets the answers of the even ones. `can_twin` deals with the odd ones.
    """
    even_answers, odd_answers = set[int](), set[int]()
    for column in range(board.width):
        empty = [cell for cell in range(column, board.size, board.width) if not board.stones[cell]]
        (odd_answers if len(empty) % 2 else even_answers).update(empty[-2::-2])
    barred = set[int]()
    if board.empty % 2 == 0:
        barred = even_answers | cells_above(board, even_answers & gaps_of_threats(board, hero))
    unmet = []
    for line in board.open_lines(3 - hero):
        is_upright = line.cells[0] % board.width == line.cells[1] % board.width
        if is_upright or not barred.isdisjoint(line.cells):
            continue
        below = {cell + board.width for cell in board.gaps(line) if not board.has_room(cell)}
        if not fills_one(board, hero, below):
            unmet.append({cell % board.width for cell in line.cells if cell in odd_answers})
            if not unmet[-1]:
                return False
    return can_twin(unmet, set(), board.empty % 2 == 1, [MOST_TWINNINGS])


def can_twin(lines: list[set[int]], used: set[int], has_single: bool, tries: list[int]) -> bool:
    """Looks for a way to meet each line, given as the odd columns in which it needs an answer.

    The hero pairs the odd columns as twins, with a single one left over if they are odd in number. When the
    villain fills a twin, the hero moves in the other. When it fills the single column, the hero moves in
    any twin, whose partner is single from then on. So the hero gets all the answers of the single column,
    and of one of any two twins.
    """
    if not lines:
        return True
    free = sorted(lines[0] - used)
    for chosen in [{first, second} for first in free for second in free if first <= second]:
        if tries[0] > 0 and (has_single or len(chosen) == 2):
            tries[0] -= 1
            rest = [columns for columns in lines if not chosen <= columns]
            if can_twin(rest, used | chosen, has_single and len(chosen) == 2, tries):
                return True
    return False


def gaps_of_threats(board: Board, player: int) -> set[int]:
    """The cells that would complete a line, whether or not they are playable yet."""
    return {board.gaps(line)[0] for line in board.lacking(player, 1)}


def cells_above(board: Board, cells: set[int]) -> set[int]:
    return {above for cell in cells for above in range(cell % board.width, cell, board.width)}


def meets_all(cells: set[int], lines: list[Line]) -> bool:
    for line in lines:  # noqa: SIM110
        if cells.isdisjoint(line.cells):
            return False
    return True


def fills_one(board: Board, player: int, cells: set[int]) -> bool:
    """Would these empty cells complete one of the player's lines?"""
    for cell in cells:
        for line in board.through[player][cell]:
            if line.lacking <= len(cells) and cells.issuperset(board.gaps(line)):
                return True
    return False


# ----------------------------------------------------------------------------------------------- A proof


class Source:
    """Where a proof's words come from. Nothing that it says is trusted."""

    def move(self, proof: "Proof") -> bytes:
        raise NotImplementedError

    def reply(self, proof: "Proof", replies: set[int], is_first: bool, is_forced: bool) -> bytes:
        raise NotImplementedError


class Proof:
    """Follows a proof that the hero wins, or without `must_win` that it cannot lose.

    On the way it gathers the *zone* of the latest reply's proof (Thomsen's relevance zone). That proof would
    also hold with one more stone of the villain on any cell outside the zone.
    """

    def __init__(self, board: Board, hero: int, must_win: bool, source: Source) -> None:
        self.board, self.source = board, source
        self.hero, self.villain, self.must_win = hero, 3 - hero, must_win
        self.zone = set[int]()
        self.zone_number = 0
        self.has_zone = False  # If not, any cell may matter.
        self.known: dict[bytes, int] = {}  # the size of each position's proof
        self.least_known = 4
        for line in board.lines[X] + board.lines[O]:
            line.zone = 0

    def prove(self, turn: int) -> int:
        """Returns only if the claim holds in this position, in which nobody has won.

        It gives the size of the proof: its words, where `known` counts as all that it stands for.
        """
        if not self.board.has_move(turn):
            if self.must_win:
                raise Fault("the game ends in a draw")
            self.has_zone = False
            return 0
        size = min(self.make_move() if turn == self.hero else self.answer_replies(), MOST_SIZE)
        if size >= self.least_known:
            self.remember(turn, size)
        return size

    def make_move(self) -> int:
        board = self.board
        if self.wins_soon():
            return 0
        word = self.source.move(self)
        if word == KNOWN:
            return self.recall(self.hero)
        cell = board.cell_named.get(word, -1)
        if cell == -1 or not board.is_legal(cell, self.hero):
            raise Fault(f"{shown(word)} is not a legal move for {MARKS[self.hero]}")
        self.zone.add(cell)
        if self.may_be_foul(cell):
            self.has_zone = False
        board.play(cell, self.hero)
        size = 1 + self.prove(self.villain)
        board.undo(cell, self.hero)
        return size

    def answer_replies(self) -> int:
        """Where no reply is forced, a proof's zone settles every reply outside it.

        That is plain for the proof after a pass. It holds after a move too in freestyle without gravity,
        since taking that stone of the villain away again cannot harm the hero.
        """
        board = self.board
        if board.threats(self.villain):
            raise Fault(f"{MARKS[self.villain]} can win with its next stone")
        forced = self.forced_replies()
        replies = board.legal_moves(self.villain) if forced is None else forced
        size = 0
        while replies:
            word = self.source.reply(self, replies, size == 0, forced is not None)
            size += 1
            cell = board.cell_named.get(word, -1)
            if word == KNOWN:
                return self.recall(self.villain)
            if cell == -1 and word != PASS:
                self.follow_strategy(word, replies)
                break
            if forced is None and size == 1:
                self.drop_dominated(replies)
            if forced is None:
                self.zone, self.zone_number, self.has_zone = set(), self.zone_number + 1, True
            if cell in replies:
                replies.remove(cell)
                board.play(cell, self.villain)
                size += self.prove(self.hero)
                board.undo(cell, self.villain)
            elif word == PASS and forced is None and not board.gravity and self.villain != board.restricted:
                size += self.prove(self.hero)
            else:
                raise self.unanswered(word, replies)
            if forced is None:
                if self.has_zone and not board.gravity and (word == PASS or board.rule == "freestyle"):
                    replies &= self.zone
                self.has_zone = False
        return size

    def follow_strategy(self, word: bytes, replies: set[int]) -> None:
        board = self.board
        if word.startswith(PAIRING):
            pairs = read_pairs(board, word)
            holds = not self.must_win and pairing(board, self.hero, pairs)
            for pair in pairs:
                self.zone.update(pair)
        elif word == CLAIMEVEN:
            holds = board.gravity and claimeven(board, self.hero, self.must_win)
        elif word == FOLLOW_UP:
            holds = board.gravity and not self.must_win and follow_up(board, self.hero)
        else:
            raise self.unanswered(word, replies)
        if not holds:
            raise Fault(f"the strategy {shown(word)} does not hold")

    def unanswered(self, word: bytes, replies: set[int]) -> Fault:
        name = self.board.names[min(replies)].decode()
        return Fault(f"{MARKS[self.villain]}'s reply {name} has no answer, and {shown(word)} is out of place")

    def wins_soon(self) -> bool:
        """Does the hero, to move, win with its next stone or by a fork?"""
        lines = self.board.threats(self.hero)[:1]
        if not lines and not self.board.lacking(self.villain, 1):
            forks = self.forks()
            if forks:
                lines = forks[0]
                self.add_to_zone(self.board.lacking(self.villain, 2))
        self.add_to_zone(lines)
        return len(lines) > 0

    def forced_replies(self) -> set[int] | None:
        """If the hero threatens to win with its next stone or by a fork, the replies that might stop it.

        An extra stone of the villain changes nothing here, unless it touches the threat or helps towards
        a threat of the villain's own.
        """
        board = self.board
        lines = board.threats(self.hero)
        if lines:
            self.add_to_zone(lines + board.lacking(self.villain, 2))
            return {cell for cell in board.stoppers(lines) if board.is_legal(cell, self.villain)}
        forks = self.forks()
        if not forks:
            return None
        replies = {cell for line in forks[0] for cell in line.stoppers if not board.stones[cell]}
        for lines in forks:
            self.add_to_zone(lines)
            for cell in list(replies):
                if self.is_fork([line for line in lines if cell not in line.stoppers]):
                    replies.remove(cell)
        lines = board.lacking(self.villain, 2)
        for line in lines:  # A threat of its own gains the villain a move.
            replies.update(board.gaps(line))
        self.add_to_zone(lines + board.lacking(self.villain, 3))
        return replies

    def forks(self) -> list[list[Line]]:
        """The lines of each move after which no one stone stops all the hero's threats.

        None are listed with gravity, or against a villain that might draw by having no legal move.
        """
        board = self.board
        lines = board.lacking(self.hero, 2)
        if len(lines) < 2 or board.gravity or self.villain == board.restricted:
            return []
        through: dict[int, list[Line]] = {}
        for line in lines:
            for cell in board.gaps(line):
                through.setdefault(cell, []).append(line)
        return [
            lines for cell, lines in through.items() if self.is_fork(lines) and not self.may_be_foul(cell)
        ]

    def is_fork(self, lines: list[Line]) -> bool:
        """Of lines that lack two stones and share an empty cell: is that cell the only one that stops all?"""
        return len(lines) > 1 and len(self.board.stoppers(lines)) == 1

    def may_be_foul(self, cell: int) -> bool:
        return self.hero == self.board.restricted and self.board.is_foul(cell, False)

    def drop_dominated(self, replies: set[int]) -> None:
        """In freestyle without gravity, a reply needs no answer of its own if another dominates it.

        A cell dominates another if it lies on every open line through that one. If the villain takes the
        lesser, the hero plays on as if the two cells were swapped.
        """
        board = self.board
        if board.gravity or board.rule != "freestyle":
            return
        for cell in sorted(replies):
            replies.remove(cell)
            rivals = replies
            for line in board.through[X][cell] + board.through[O][cell]:
                if line.lacking < SPOILT and rivals:
                    rivals = rivals.intersection(line.cells)
            if not rivals:
                replies.add(cell)

    def add_to_zone(self, lines: list[Line]) -> None:
        for line in lines:
            if line.zone != self.zone_number:
                line.zone = self.zone_number
                self.zone.update(line.stoppers)

    def is_known(self, turn: int) -> bool:
        return self.board.key(turn) in self.known

    def recall(self, turn: int) -> int:
        if not self.is_known(turn):
            raise Fault("the position is not known")
        self.has_zone = False
        return self.known[self.board.key(turn)]

    def remember(self, turn: int, size: int) -> None:
        """When the memory is full, it forgets the positions with the smallest proofs."""
        self.known.setdefault(self.board.key(turn), size)
        while len(self.known) * (self.board.size + 150) > MOST_KNOWN_BYTES:
            self.least_known *= 2
            self.known = {key: kept for key, kept in self.known.items() if kept >= self.least_known}


def prove_score(board: Board, turn: int, score: int, source: Source) -> dict[bytes, int]:
    """Returns only if the side to move has this score. It gives the `known` of the last proof."""
    if board.lacking(turn, 0):
        raise Fault("the side to move has won already")
    if board.lacking(3 - turn, 0):
        if score != -1:
            raise Fault("the game is over, and the side to move has lost")
        return {}
    for hero in [turn] if score == 1 else [3 - turn] if score == -1 else [turn, 3 - turn]:
        proof = Proof(board, hero, score != 0, source)
        proof.prove(turn)
    return proof.known


# ---------------------------------------------------------------------------------------------- The file


class Reader(Source):
    """`progress` is told now and then how many bytes of the file have been read."""

    def __init__(self, file: io.BufferedReader, progress: Callable[[int], object] | None = None) -> None:
        self.file, self.progress = file, progress
        self.text = (
            io.BufferedReader(gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == b"\x1f\x8b" else file
        )
        self.line_number = 0
        self.words: list[bytes] = []  # the rest of the line, last first

    def move(self, proof: Proof) -> bytes:
        return self.word()

    def reply(self, proof: Proof, replies: set[int], is_first: bool, is_forced: bool) -> bytes:
        return self.word()

    def word(self) -> bytes:
        if not self.has_words():
            raise Fault("the file ends before the proof does")
        return self.words.pop()

    def has_words(self) -> bool:
        while not self.words:
            line = self.line()
            if not line:
                return False
            self.words = line.split()[::-1]
        return True

    def line(self) -> bytes:
        self.line_number += 1
        if self.progress is not None and self.line_number % 1024 == 0:
            self.progress(self.file.tell())
        try:
            line = self.text.readline(MOST_LINE_BYTES)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise Fault(f"its compression is damaged: {error}") from None
        if len(line) == MOST_LINE_BYTES:
            raise Fault(f"the line is longer than {MOST_LINE_BYTES - 1:,} bytes")
        return line

    def head(self) -> dict[str, Any]:
        """The first line. It is empty if that is no JSON object."""
        try:
            head = json.loads(self.line())
        except (ValueError, RecursionError):
            return {}
        return head if isinstance(head, dict) else {}

    def check(self, head: dict[str, Any]) -> dict[bytes, int]:
        """Checks the rest of the file, as `prove_score` does."""
        try:
            board = set_up(head)
            known = prove_score(board, MARKS.index(head["turn"]), head["score"], self)
            if self.has_words():
                raise Fault(f"{shown(self.word())} comes after the end of the proof")
        except Fault as fault:
            raise Fault(f"line {self.line_number}: {fault}") from None
        return known


def set_up(head: dict[str, Any]) -> Board:
    if head.get("format") != FORMAT or head.get("version") != VERSION:
        raise Fault(f"this is not complete evidence in version {VERSION} of the format")
    allowed: dict[str, list[Any]] = {
        "k": list(range(2, MOST_SIDE + 1)),
        "gravity": [False, True],
        "rule": list(RULES),
        "turn": ["X", "O"],
        "score": [-1, 0, 1],
    }
    for name, values in allowed.items():
        if type(head.get(name)) is not type(values[0]) or head[name] not in values:
            raise Fault(f"the field {name} is missing, or has no valid value")
    if head.keys() - allowed.keys() != {"format", "version", "rows"}:
        raise Fault("the first line must have just the fields of the format")
    if head["rule"] != "freestyle" and (head["gravity"] or (head["k"] != 5 and head["rule"] != "standard")):
        raise Fault("the rule does not go with this k or with gravity")
    rows = head["rows"]
    if not isinstance(rows, list) or not 0 < len(rows) <= MOST_SIDE or not all(map(is_row, rows)):
        raise Fault(f"rows must list up to {MOST_SIDE} rows of up to {MOST_SIDE} cells: X, O or .")
    if len(set(map(len, rows))) > 1:
        raise Fault("the rows differ in length")
    board = Board(len(rows[0]), len(rows), head["k"], head["gravity"], head["rule"])
    for cell, mark in reversed(list(enumerate("".join(rows)))):
        if mark != "." and not board.has_room(cell):
            raise Fault(f"the stone on {board.names[cell].decode()} has an empty cell below it")
        if mark != ".":
            board.play(cell, MARKS.index(mark))
    return board


def is_row(row: object) -> bool:
    return isinstance(row, str) and 0 < len(row) <= MOST_SIDE and not row.strip(MARKS)


def read_pairs(board: Board, word: bytes) -> list[tuple[int, int]]:
    pairs = []
    for pair in word[len(PAIRING) :].split(b",") if word != PAIRING else []:
        first, _, second = pair.partition(b"-")
        if first not in board.cell_named or second not in board.cell_named:
            raise Fault(f"{shown(pair)} is not a pair of cells")
        pairs.append((board.cell_named[first], board.cell_named[second]))
    return pairs


def shown(word: bytes) -> str:
    return repr(word[:40])[1:]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: python checker.py FILE")
    sys.setrecursionlimit(5 * MOST_SIDE * MOST_SIDE)
    try:
        with open(sys.argv[1], "rb") as file:  # noqa: PTH123
            reader = Reader(file)
            head = reader.head()
            reader.check(head)
    except (Fault, OSError) as error:
        sys.exit(f"Not proven: {error}")
    gravity, outcome = "with" if head["gravity"] else "without", ["loses", "draws", "wins"][head["score"] + 1]
    print(*head["rows"], sep="\n")
    print(f"{head['k']} in a row, {head['rule']}, {gravity} gravity")
    print(f"Proven: {head['turn']} is to move, and {outcome}")


if __name__ == "__main__":
    main()
