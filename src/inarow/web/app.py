"""The routes, and the server that runs them."""

import mimetypes
import socket
from collections.abc import Callable
from functools import partial
from pathlib import Path

import uvicorn
from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import FileResponse, JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles

from inarow import __version__
from inarow._core.requests import chosen_moves
from inarow.errors import InputError, brief
from inarow.levels import LEVELS
from inarow.web import answers, models, records
from inarow.web.guard import MAX_BODY, Guard
from inarow.web.lanes import BusyError
from inarow.web.service import ServerSettings, Service

MAX_CONNECTIONS = 512

_STATIC = Path(__file__).with_name("static")
_PROOF_SECONDS = 5.0
_MOVE_SECONDS = 1.0
_REFUSALS = {
    403: "A foreign Host or Origin",
    413: "The body is too large",
    422: "Bad input",
    429: "The work queue is full",
    503: "No engine came free in time",
}


def _api(settings: ServerSettings, service: Service) -> APIRouter:
    api = APIRouter(
        prefix="/api",
        responses={code: {"model": models.Refusal, "description": why} for code, why in _REFUSALS.items()},
        generate_unique_id_function=lambda route: route.name,
    )

    @api.get("/about")
    async def about() -> models.About:
        """The server's version and limits."""
        return models.About(
            version=__version__,
            game=settings.game,
            max_time=settings.max_time,
            max_file=models.MAX_FILE,
            levels=list(LEVELS),
        )

    @api.post("/position")
    async def position(ask: models.PositionRequest) -> models.PositionAnswer:
        """Reads and checks the moves, and describes the board. It searches nothing."""
        return answers.position(ask.board())

    @api.post("/records", operation_id="records")
    def read_records(ask: models.RecordsRequest) -> models.RecordsAnswer:
        """The games in a file of records. It searches nothing."""
        return records.read(ask)

    @api.post("/sgf")
    def sgf(ask: models.GameRecord) -> models.SgfAnswer:
        """A game of five in a row as SGF. It searches nothing."""
        return records.sgf(ask)

    @api.post("/solve")
    async def solve(ask: models.SolveRequest, request: Request) -> models.SolveAnswer:
        """The exact score and a best move, or the bounds that time allowed."""
        work, seconds = partial(answers.solve, ask, ask.board()), service.seconds(ask.time, _PROOF_SECONDS)
        return await service.answer(
            request, work, seconds, lambda found: found.exact and ask.line == (found.line is not None)
        )

    @api.post("/analyse")
    async def analyse(ask: models.AnalyseRequest, request: Request) -> models.AnalyseAnswer:
        """Each legal move's exact score, or an estimate where time allowed no proof."""
        work, seconds = partial(answers.analyse, ask, ask.board()), service.seconds(ask.time, _PROOF_SECONDS)
        return await service.answer(request, work, seconds, lambda found: found.exact)

    @api.post("/rank")
    async def rank(ask: models.RankRequest, request: Request) -> models.RankAnswer:
        """The best few moves or all, by the engine that plays, with what is proven of each."""
        work, seconds = partial(answers.rank, ask, ask.board()), service.seconds(ask.time, _MOVE_SECONDS)
        return await service.answer(request, work, seconds, lambda found: found.exact)

    @api.post("/watch", response_class=StreamingResponse, responses={200: {"model": models.RankAnswer}})
    async def watch(ask: models.RankRequest) -> StreamingResponse:
        """As rank, with a line of JSON for each ranking. It ends early if a request needs its engine."""
        board, seconds = ask.board(), service.seconds(ask.time, settings.max_time)
        chosen_moves(board, ask.only)
        lines = service.stream(partial(answers.rank, ask, board), seconds)
        return StreamingResponse(lines, media_type="application/x-ndjson")

    @api.post("/forced-win")
    async def forced_win(ask: models.TimedRequest, request: Request) -> models.ForcedWinAnswer:
        """A win by threats for the side to move."""
        work, seconds = partial(answers.forced_win, ask.board()), service.seconds(ask.time, _PROOF_SECONDS)
        return await service.answer(request, work, seconds, None)

    @api.post("/search")
    async def search(ask: models.SearchRequest, request: Request) -> models.SearchAnswer:
        """A depth-limited search, up to the depth or the time."""
        work, seconds = partial(answers.search, ask, ask.board()), service.seconds(ask.time, _MOVE_SECONDS)
        return await service.answer(
            request, work, seconds, None if ask.depth is None else lambda found: found.depth == ask.depth
        )

    @api.post("/play")
    async def play(ask: models.PlayRequest, request: Request) -> models.PlayAnswer:
        """The engine's move, at full strength or at a level."""
        work, seconds = partial(answers.play, ask, ask.board()), service.seconds(ask.time, _MOVE_SECONDS)
        return await service.answer(request, work, seconds, None)

    @api.post("/review")
    async def review(ask: models.TimedRequest, request: Request) -> models.ReviewAnswer:
        """A verdict on each move of a game."""
        work, seconds = partial(answers.review, ask.board()), service.seconds(ask.time, _PROOF_SECONDS)
        return await service.answer(
            request, work, seconds, lambda found: all(row.all_best for row in found.rows)
        )

    return api


def create_app(settings: ServerSettings) -> FastAPI:
    # FastAPI's documentation pages load their scripts from elsewhere, so only /openapi.json is served.
    app = FastAPI(title="inarow", version=__version__, docs_url=None, redoc_url=None)
    app.state.service = Service(settings)
    app.include_router(_api(settings, app.state.service))
    # The Windows registry often calls scripts plain text, and browsers then refuse to run them.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=_STATIC))
    app.add_api_route("/", lambda: FileResponse(_STATIC / "index.html"), include_in_schema=False)
    for kind in (InputError, RequestValidationError, BusyError):
        app.add_exception_handler(kind, _refuse)
    origins = [origin.lower().rstrip("/") for origin in settings.origins]
    app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"])
    larger = dict.fromkeys(
        ["/api/records", "/api/sgf"], MAX_BODY + models.MAX_FILE * 4 // 3
    )  # Base64 adds a third.
    app.add_middleware(Guard, hosts=settings.hosts, origins=origins, larger=larger)
    return app


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, BusyError):
        return JSONResponse({"detail": str(error)}, error.status, {"retry-after": "1"})
    if not isinstance(error, RequestValidationError):
        return JSONResponse({"detail": str(error)}, 422)
    # FastAPI's own answer would repeat the input whole.
    first = error.errors()[0]
    if len(first["loc"]) == 1:
        detail = 'the body must be a JSON object, such as {"moves": "4453"}'
    elif len(first["loc"]) > 2 and first["loc"][1] == "moves":
        detail = "'moves': Input should be text or a list of integers"
    else:
        detail = f"{brief(first['loc'][1])}: {first['msg']}"
    return JSONResponse({"detail": detail}, 422)


def serve(settings: ServerSettings, host: str, port: int, announce: Callable[[str], object]) -> None:
    """Serves until interrupted. `announce` gets the page's address once it can be opened."""
    app = create_app(settings)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            app.state.service.closing.set()  # Uvicorn would wait for the searches to finish.
            await super().shutdown(sockets)

    config = uvicorn.Config(
        app,
        log_config=None,  # Its own would close every log handler in the process.
        log_level="warning",
        lifespan="off",
        ws="none",
        limit_concurrency=MAX_CONNECTIONS,
        timeout_graceful_shutdown=3,
    )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with socket.create_server((host, port), family=family) as listener:
        name = f"[{host}]" if ":" in host else host
        announce(f"http://{name}:{listener.getsockname()[1]}/")
        Server(config).run([listener])
