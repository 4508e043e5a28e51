// Joins the controls to the session, and the session to the board and the panels.

import { readAddress } from "./address.js";
import { call } from "./api.js";
import { BoardView } from "./board.js";
import { byId } from "./dom.js";
import { canSave, isRecord, readRecords, saveSgf } from "./files.js";
import { games, isBlank, restoreGames, saveGame } from "./games.js";
import { listenToKeys } from "./keys.js";
import { drawGames, drawLine, drawResults } from "./panels.js";
import { drawReview } from "./review.js";
import { Session } from "./session.js";
import { clearStones, draft, draftFen, endSetup, placeStone, startSetup } from "./setup.js";
import { chosenGame, offerSizes } from "./sizes.js";
import { Study } from "./study.js";
import { PLAYERS, foulAt, inPageWords, status } from "./words.js";

const MOST_NOTES = 4;
/** A second click sooner than this is a slip. The browser calls it a double click for far longer. */
const DOUBLE_CLICK_MS = 220;
const WIN_SECONDS = 3;

const board = new BoardView(byId("board"));
let about, study, session;
let drawnEnd = null;
let clickedAt = -Infinity;
let actions = Promise.resolve();

/** Runs actions one after another, so that keys typed ahead of the server all count. */
function act(action) {
  return (actions = actions.then(() => complain(null)).then(action).catch(complain));
}

function complain(error) {
  if (error?.name === "AbortError") return;
  tell(error?.message ?? "");
}

/** Shows a message until it is clicked or the next action starts. A note is one that reports no fault. */
function tell(message, isNote = false) {
  byId("error").hidden = !message;
  byId("error").classList.toggle("note", isNote);
  byId("error").textContent = inPageWords(message);
}

const settings = () => ({
  engine: Number(byId("engine").value),
  level: Number(byId("level").value),
  results: byId("spoilers").checked,
});

function draw() {
  const { game, end, node, studied, thinking, working } = session;
  const { results } = settings();
  const known = results ? study.about(node) : {};
  const { advice, line } = known;
  document.body.classList.toggle("setting-up", Boolean(draft));
  if (draft) {
    byId("status").textContent = "Click to place or remove stones";
    return board.draw(draft);
  }
  const settled = study.isSettled(session);
  document.body.classList.toggle("no-spoilers", !results);
  const words = thinking ? "The engine is thinking…" : status(node.position, advice);
  if (byId("status").textContent !== words) byId("status").textContent = words; // Screen readers speak each change.
  if (drawnEnd !== end) byId("text").value = [game.start, end.ply && end.position.text].filter(Boolean).join(" moves ");
  drawnEnd = end;
  byId("effort").textContent = settled ? "all proven" : working ? "searching…" : "";
  byId("endless").setAttribute("aria-pressed", study.isEndless);
  byId("first").disabled = byId("undo").disabled = !node.parent;
  byId("last").disabled = byId("redo").disabled = node === end && !node.next;
  byId("reply").disabled = thinking || !node.position.legal.length;
  byId("main-line").disabled = byId("promote").disabled = end.fork === end;
  byId("delete-line").disabled = !(studied ?? node).parent;
  byId("delete-game").disabled = isBlank(game);
  byId("save").hidden = !canSave(node.position);
  byId("forced-win").disabled = !node.position.legal.length;
  board.draw(node.position, { ...known, isMap: study.isMap, blunder: results ? studied?.move : undefined });
  drawGames(game);
  drawResults(node.position, known);
  drawLine(node.position, line);
  drawReview(session, results);
}

const BUTTONS = {
  first: () => session.goTo(0),
  undo: () => session.step(-1),
  redo: () => session.step(1),
  last: () => session.goTo(Infinity),
  reply: () => session.resume(true),
  "main-line": () => session.returnToMainLine(),
  new: () => openGame(session.game.name, ""),
  promote: () => session.promoteLine(),
  "delete-line": () => mayDelete((session.studied ?? session.node).all.length) && session.deleteLine(),
  "delete-game": () => confirm("Delete this game, with all its lines?") && session.deleteGame(),
  save: () => saveSgf(session.game),
  endless: () => {
    study.isEndless = !study.isEndless;
    session.resume();
  },
  "forced-win": async () => {
    const player = PLAYERS[session.node.position.turn];
    tell(`Looking for a forced win for ${player}…`, true);
    const { line, exact } = await session.findWin(Math.min(WIN_SECONDS, about.max_time));
    const none = exact ? `${player} has no win by threats alone.` : `No forced win for ${player} was found in time.`;
    tell(line ? `${player} has a forced win. Redo steps through one line of it.` : none, true);
  },
  "set-up": () => draw(startSetup(session.node.position)),
  "setup-clear": () => draw(clearStones()),
  "setup-cancel": () => draw(endSetup()),
};

const mayDelete = (moves) => moves === 1 || confirm(`Delete these ${moves} moves?`);

/** A single move from the board `replaces` any that was taken back. A line from the advice is only looked at. */
function play(moves, replaces = true) {
  act(() => {
    if (draft) return draw(placeStone(moves[0]));
    const { position } = session.node;
    if (position.turn === 1 && position.forbidden.includes(moves[0])) {
      throw new Error(`${position.names[moves[0]]} is forbidden for X: it makes ${foulAt(position, moves[0])}.`);
    }
    if (!session.thinking && position.legal.includes(moves[0])) return session.play(moves, { replaces });
  });
}

function showMap(isMap) {
  study.isMap = isMap;
  session.resume();
}

function exclude(move) {
  act(() => {
    study.toggleExcluded(session.node, move);
    session.resume();
  });
}

function onClick({ target, detail, timeStamp, shiftKey }) {
  const isSlip = detail > 1 && timeStamp - clickedAt < DOUBLE_CLICK_MS;
  clickedAt = timeStamp;
  if (Object.hasOwn(BUTTONS, target.id)) return act(BUTTONS[target.id]);
  if (target.id === "open") return byId("file").click();
  if (target.id === "error") return complain(null);
  if (isSlip) return;
  const { move, line, node: id, instead } = target.closest("[data-move], [data-line], [data-node]")?.dataset ?? {};
  if (move && shiftKey && !draft) return exclude(Number(move));
  if (move ?? line) return play((move ?? line).split(",").map(Number), !line);
  if (!id) return;
  act(() => {
    const node = session.game.root.all.find((each) => each.id === Number(id));
    if (node) return instead ? session.play([Number(instead)], { from: node.parent }) : session.visit(node);
  });
}

/** Opens a game in place of any position that is being set up. */
const openGame = (name, text) => session.open(name, text).then(() => draw(endSetup()));

function load(text) {
  if (isRecord(text)) return openFiles([new File([text], "the pasted text")]);
  byId("text").value = text;
  act(() => openGame(session.game.name, text).then(() => byId("text").blur()));
}

function openFiles(files) {
  act(async () => {
    const [opened, faults, remarks] = [[], [], []];
    for (const file of files) {
      try {
        const { added, errors, notes } = await readRecords(file, session.game.name, about.max_file);
        opened.push(added[0]);
        if (!added.every(saveGame)) faults.push(`${file.name}: the browser has no room to keep all its games`);
        remarks.push(...notes.map((note) => `${file.name}: ${note}`));
        const more = errors.length > 1 ? ` (and ${errors.length - 1} more like it)` : "";
        if (errors.length) faults.push(`${file.name}: left out ${errors[0]}${more}`);
      } catch (error) {
        faults.push(error.message);
      }
    }
    if (opened.length) await session.switchTo(opened[0]).then(() => draw(endSetup()));
    const unshown = remarks.splice(MOST_NOTES).length;
    if (unshown) remarks.push(`(and ${unshown} more, which inarow review prints)`);
    tell([...faults, ...remarks].join("\n"), !faults.length);
  });
}

async function restore(address, isFirstVisit = false) {
  endSetup();
  for (const [name, usual] of [["engine", 0], ["level", 3]]) {
    byId(name).value = address.settings[name];
    byId(name).value ||= usual;
  }
  byId("spoilers").checked = address.settings.results;
  const game = address.game ?? about.game;
  try {
    await session.restore({ ...address, game }, isFirstVisit);
  } catch (error) {
    const empty = (game) => session.restore({ game, moves: "" });
    await empty(game).catch(() => empty(about.game));
    byId("text").value = address.moves; // Left there to be corrected.
    throw error;
  }
}

function listen() {
  const on = (type, listener) => document.addEventListener(type, listener);
  on("click", onClick);
  on("paste", (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (!text || event.target.closest?.("#other, .player")) return;
    event.preventDefault();
    load(text);
  });
  on("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  on("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files]);
  });
  on("submit", (event) => {
    event.preventDefault();
    if (event.target.id === "paste") load(byId("text").value.trim());
    else if (event.target.id === "setup") act(() => openGame(session.game.name, draftFen()));
    else act(() => openGame(chosenGame(), "").then(() => byId("other").reset()));
  });
  on("change", ({ target }) => {
    const { id, value } = target;
    if (id === "file") openFiles([...target.files]);
    else if (id === "map") act(() => showMap(target.checked));
    else if (id === "games") act(() => session.switchTo(games.get(Number(value)))).then(draw);
    else if (id === "game" && value) act(() => openGame(value, "")).then(draw);
    else if (id === "game") offerSizes(session.node.position);
    else if (target.closest("#opponent")) act(() => session.refresh({ prompt: id === "engine" || session.thinking }));
    if (id === "file") target.value = ""; // So that the same file can be chosen again.
    if (id === "game" && !value) target.value = session.game.name;
  });
  on("input", ({ target }) => {
    if (!target.matches(".player")) return;
    session.game.players = [1, 2].map((player) => byId(`player-${player}`).textContent.trim());
    saveGame(session.game);
    draw();
  });
  byId("text").addEventListener("focus", ({ target }) => target.select());
  addEventListener("resize", draw);
  addEventListener("popstate", () => {
    const address = readAddress();
    session.working?.abort();
    act(() => restore(address));
  });
  listenToKeys({
    hasGravity: () => session.node.position.gravity,
    press: (id) => draft || act(BUTTONS[id]),
    step: (right, down) => board.step(right, down),
    play: (move) => play([move]),
  });
}

act(async () => {
  about = await call("about");
  study = new Study(about.max_time);
  study.isMap = byId("map").checked; // A browser may restore it on a reload.
  session = new Session(study, { settings, draw, act, complain });
  about.levels.forEach((name, index) => byId("level").add(new Option(`${index + 1} ${name}`, index + 1)));
  restoreGames();
  await restore(readAddress(), true).finally(listen);
});
