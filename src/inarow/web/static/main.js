// The page's state, and what each control does to it. The rules of the games are the server's alone.

import { call } from "./api.js";
import { BoardView } from "./board.js";
import { byId, html } from "./dom.js";
import { drawLine, drawResults, drawReview } from "./panels.js";
import { Study } from "./study.js";
import { status } from "./words.js";

const board = new BoardView(byId("board"));
let study;
let whole; // The position after the game's last move.
let position; // The position on the board, which is an earlier one after an undo.
let working = null; // Aborts the requests under way for that position.
let actions = Promise.resolve();

const ply = () => position.moves.length;
const enginePlayer = () => Number(byId("engine").value);
const isEnginesTurn = () =>
  position.turn === enginePlayer() && position.legal.length > 0 && ply() === whole.moves.length;

/** Runs actions one after another, so that keys typed ahead of the server all count. */
function act(action) {
  actions = actions.then(() => complain(null)).then(action).catch(complain);
}

function complain(error) {
  if (error?.name === "AbortError") return;
  byId("error").hidden = !error;
  byId("error").textContent = error?.message ?? "";
}

/** Makes these moves the game, and shows the position after `shown` of them. */
async function open(game, moves, shown = Infinity) {
  const last = await call("position", { game, moves });
  const earlier = shown < last.moves.length;
  position = earlier ? await call("position", { game, moves: last.moves.slice(0, shown) }) : last;
  whole = last;
  byId("text").value = whole.moves.length ? whole.text : "";
  if (![...byId("game").options].some((option) => option.value === whole.game)) {
    byId("game").lastElementChild.before(html("option", { value: whole.game }, whole.game));
  }
  byId("game").value = whole.game;
  byId("other").hidden = true;
  resume();
}

const goTo = (shown) => open(whole.game, whole.moves, Math.max(0, shown));

/** Plays on from the board. Moves that follow the game keep the rest of it for redo. */
async function play(...moves) {
  if (!position.legal.includes(moves[0])) return;
  const follows = !enginePlayer() && moves.every((move, index) => move === whole.moves[ply() + index]);
  await (follows ? goTo(ply() + moves.length) : open(whole.game, [...position.moves, ...moves]));
}

/** Against the engine, undo and redo go on to the user's own turn. */
const stride = () => (enginePlayer() && position.turn !== enginePlayer() ? 2 : 1);

/** Drops the work on the last position, and starts on this one. */
function resume() {
  working?.abort();
  const mine = (working = new AbortController());
  const work = isEnginesTurn() ? reply(mine.signal) : byId("spoilers").checked && study.run(position, whole, mine.signal, draw);
  Promise.resolve(work)
    .catch(complain)
    .then(() => {
      if (working !== mine) return;
      working = null;
      draw();
    });
  draw();
  writeAddress();
}

async function reply(signal) {
  const { game, moves } = position;
  const { move } = await call("play", { game, moves, level: Number(byId("level").value) }, signal);
  act(() => signal.aborted || position.moves !== moves || play(move));
}

function draw() {
  const spoilers = byId("spoilers").checked;
  const { analysis, line } = spoilers ? study.about(position) : {};
  const settled = study.isSettled(position, whole);
  document.body.classList.toggle("no-spoilers", !spoilers);
  const words = isEnginesTurn() ? "The engine is thinking…" : status(position, analysis);
  if (byId("status").textContent !== words) byId("status").textContent = words; // Screen readers speak each change.
  byId("effort").textContent = settled ? "all proven" : working ? "proving…" : "";
  byId("longer").hidden = settled || working !== null;
  byId("first").disabled = byId("undo").disabled = ply() === 0;
  byId("last").disabled = byId("redo").disabled = ply() === whole.moves.length;
  board.draw(position, analysis);
  drawResults(position, analysis);
  drawLine(position, line);
  drawReview(whole, spoilers ? study.review(whole).rows : [], ply());
}

function writeAddress() {
  const fields = [`game=${whole.game}`];
  if (whole.moves.length) fields.push(`moves=${whole.text}`);
  if (ply() < whole.moves.length) fields.push(`ply=${ply()}`);
  if (enginePlayer()) fields.push(`engine=${enginePlayer()}`, `level=${byId("level").value}`);
  if (!byId("spoilers").checked) fields.push("results=off");
  history.replaceState(null, "", `?${fields.join("&")}`);
}

async function start() {
  const about = await call("about");
  study = new Study(about.max_time);
  byId("level").append(...about.levels.map((name, index) => html("option", { value: index + 1 }, `${index + 1} ${name}`)));

  const fields = new URLSearchParams(location.search);
  for (const [name, usual] of [["engine", 0], ["level", 3]]) {
    byId(name).value = fields.get(name);
    byId(name).value ||= usual;
  }
  byId("spoilers").checked = fields.get("results") !== "off";
  const [game, moves] = [fields.get("game") ?? about.game, fields.get("moves") ?? ""];
  try {
    await open(game, moves, /^\d+$/.test(fields.get("ply")) ? Number(fields.get("ply")) : Infinity);
  } catch (error) {
    await open(game, "").catch(() => open(about.game, ""));
    byId("text").value = moves; // Left there to be corrected.
    complain(error);
  }
  listen();
}

const BUTTONS = {
  first: () => goTo(0),
  undo: () => goTo(ply() - stride()),
  redo: () => goTo(ply() + stride()),
  last: () => goTo(Infinity),
  new: () => open(whole.game, ""),
  longer: () => {
    study.allowMore(position, whole);
    resume();
  },
};
const KEYS = { home: BUTTONS.first, u: BUTTONS.undo, backspace: BUTTONS.undo, r: BUTTONS.redo, end: BUTTONS.last };
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

const userPlays = (...moves) => act(() => isEnginesTurn() || play(...moves));
const isTyping = ({ target }) => target.matches?.("input:not([type=checkbox]), select");

function onClick({ target }) {
  const { move, line, ply: shown } = target.closest("[data-move], [data-line], [data-ply]")?.dataset ?? {};
  if (move ?? line) userPlays(...(move ?? line).split(",").map(Number));
  else if (shown) act(() => goTo(Number(shown)));
  else if (Object.hasOwn(BUTTONS, target.id)) act(BUTTONS[target.id]);
}

function onKey(event) {
  if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key in KEYS) act(KEYS[key]);
  else if (key in ARROWS && !(position.gravity && ARROWS[key][1])) board.step(...ARROWS[key]);
  else if (position.gravity && /^[1-9]$/.test(key)) userPlays(Number(key) - 1);
  else return;
  event.preventDefault();
}

function load(text) {
  byId("text").value = text;
  act(() => open(whole.game, text).then(() => byId("text").blur()));
}

function listen() {
  document.addEventListener("click", onClick);
  document.addEventListener("keydown", onKey);
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (text && !isTyping(event)) load(text);
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.target.id === "paste") load(byId("text").value);
    else act(() => open(byId("other-name").value, ""));
  });
  byId("game").addEventListener("change", ({ target: { value } }) => {
    byId("other").hidden = value !== "";
    if (value) act(() => open(value, ""));
    else byId("other-name").focus();
  });
  byId("opponent").addEventListener("change", () => act(resume));
  addEventListener("resize", draw);
}

act(start);
