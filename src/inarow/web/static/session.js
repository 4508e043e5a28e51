// What is on show, and each way to change it. The rules of the games are the server's alone.

import { writeAddress } from "./address.js";
import { call } from "./api.js";
import { addGame, deleteGame, games, isBlank, place, saveGame } from "./games.js";

export class Session {
  game = null;
  /** The end of the line on show, and the node of that line which is on the board. */
  end = null;
  node = null;
  /** The blunder that follows `node`, while the board shows what could have been played instead. */
  studied = null;
  /** Whether the engine is choosing a move. */
  thinking = false;
  /** Aborts the requests that are under way for `node`. */
  working = null;

  #study;
  #page;

  /** The `page` has `settings()`, `draw()`, `act(action)` to queue an action, and `complain(error)`. */
  constructor(study, page) {
    this.#study = study;
    this.#page = page;
  }

  /** Starts another game and keeps this one. The text is moves, or a set-up position and perhaps moves. */
  async open(name, text) {
    const whole = await call("position", { game: name, moves: text });
    const game = whole.moves.length || whole.start ? recordOf(whole) : blankGame(whole.game);
    const end = reach(game, whole);
    await this.#show(game, end, end, { prompt: isBlank(game) });
  }

  /** Shows what an address holds, in the game that it was written for if that still has the line. */
  async restore({ game: name, start, moves, ply, id, studied }, isFirstVisit) {
    const whole = await call("position", { game: name, start, moves });
    const known = games.get(id);
    const fits = known?.name === whole.game && known.start === whole.start && known.root.find(whole.moves);
    const game = fits ? known : whole.moves.length || whole.start ? recordOf(whole) : blankGame(whole.game);
    const end = reach(game, whole);
    const options = { push: false, studied: studied && end.path[ply + 1], prompt: isFirstVisit && isBlank(game) };
    await this.#show(game, end, end.path[ply] ?? end, options);
  }

  switchTo(game) {
    return this.#show(game, game.root.leaf, game.root.leaf);
  }

  async deleteGame() {
    const { game } = this;
    await this.switchTo(addGame(game.name));
    deleteGame(game);
  }

  /** Takes out the move on show, and all that follow it. */
  deleteLine() {
    const node = this.studied ?? this.node;
    if (node.leadsTo(this.game.root.leaf)) this.game.result = null;
    node.remove();
    return this.#show(this.game, node.parent.leaf, node.parent, { push: false });
  }

  promoteLine() {
    this.end.promote();
    this.game.result = null;
    return this.#show(this.game, this.end, this.node);
  }

  /** Adds a forced win from here as a line to step through. It returns the server's answer. */
  async findWin(time) {
    const { game, node } = this;
    this.working?.abort();
    const answer = await call("forced-win", { ...place(game, node.moves), time });
    if (answer.line) node.isEnd ||= game.isRecord && node.ply > 0 && !node.children.length && node.fork === node;
    await this.#show(game, answer.line ? node.after(answer.line) : this.end, node);
    return answer;
  }

  /** Goes along the line, and past its end if the tree goes on. */
  goTo(ply) {
    const end = ply > this.end.ply ? this.end.leaf : this.end;
    return this.#show(this.game, end, end.path[Math.max(0, Math.min(ply, end.ply))], { push: false });
  }

  /** Undo or redo. Against the engine it goes on to the user's own turn. */
  step(direction) {
    const { engine } = this.#page.settings();
    const stride = engine && this.node.position.turn !== engine && !this.studied ? 2 : 1;
    return this.goTo(this.node.ply + direction * stride);
  }

  /** Goes to a move of any line. For a blunder that is the position before it, unless that is on show. */
  visit(node) {
    const studied = this.#page.settings().results && node.row?.verdict === "blunder" && node !== this.studied && node;
    return this.#show(this.game, this.#endThrough(node), studied ? node.parent : node, { studied });
  }

  returnToMainLine() {
    return this.#show(this.game, this.game.root.leaf, this.end.fork);
  }

  /** In a game that is being played here, a move that `replaces` one taken back becomes the main line. */
  async play(moves, { from = this.node, replaces = false, ...options } = {}) {
    const position = await call("position", place(this.game, [...from.moves, ...moves]));
    const node = reach(this.game, position);
    if (replaces && !this.game.isRecord && !this.studied && from.fork === from) node.promote();
    await this.#show(this.game, this.#endThrough(node), node, { prompt: true, ...options });
  }

  /** Drops the work in hand, and starts on the position: the engine's move if `reply`, or else advice. */
  resume(reply = false) {
    this.working?.abort();
    const mine = (this.working = new AbortController());
    this.thinking = reply && this.node.position.legal.length > 0;
    const show = () => {
      saveGame(this.game); // with its new verdicts
      this.#page.draw();
    };
    const advise = () => this.#page.settings().results && this.#study.run(this, mine.signal, show);
    Promise.resolve(this.thinking ? this.#reply(mine.signal) : advise())
      .catch(this.#page.complain)
      .then(() => {
        if (this.working !== mine) return;
        [this.working, this.thinking] = [null, false];
        this.#page.draw();
      });
    this.#page.draw();
  }

  /** Takes up new settings. The engine moves on its turn only if `prompt`, so looking around changes nothing. */
  refresh({ prompt = false, push = false } = {}) {
    const settings = this.#page.settings();
    this.resume(prompt && this.node.position.turn === settings.engine);
    writeAddress(this, settings, push);
  }

  #endThrough(node) {
    return node.leadsTo(this.end) ? this.end : node.leaf;
  }

  async #show(game, end, node, { studied, prompt, push = end !== this.end } = {}) {
    for (const each of [end, node, game.root.leaf]) each.position ??= await call("position", place(game, each.moves));
    Object.assign(this, { game, end, node, studied: studied || null });
    if (!saveGame(game)) this.#page.complain(new Error("The browser has no room for this game: delete others."));
    this.refresh({ prompt, push });
  }

  async #reply(signal) {
    const { game, node, end } = this;
    const ask = { ...place(game, node.moves), level: this.#page.settings().level };
    const { move } = await call("play", ask, signal).catch((error) => {
      signal.throwIfAborted();
      throw new Error(`The engine could not move: press “Engine move” to try again. ${error.message}`);
    });
    // A reply shares its entry in the history with the user's move, so that Back takes back both.
    const options = { from: node, replaces: true, ...(node === end && { push: false }) };
    await this.#page.act(() => signal.aborted || this.play([move], options));
  }
}

/** The node of a position that the server has described. */
function reach(game, position) {
  const node = game.root.after(position.moves);
  node.position ??= position;
  return node;
}

/** A game with just this main line. One is made if there is none, so it is never joined to another game. */
function recordOf({ game: name, start, moves }) {
  const isSame = (game) => game.name === name && game.start === start && game.root.find(moves) === game.root.leaf;
  return [...games.values()].findLast(isSame) ?? addGame(name, { start, isRecord: moves.length > 0 });
}

const blankGame = (name) =>
  [...games.values()].findLast((game) => game.name === name && isBlank(game)) ?? addGame(name);
