// Files of game records, which the server reads and writes.

import { call } from "./api.js";
import { html } from "./dom.js";
import { addGame, resultOf } from "./games.js";

/** Whether pasted text is SGF, Piskvork's format or JSON, rather than moves. */
export const isRecord = (text) => /^(\(\s*;|piskvork|\[?\s*\{)/i.test(text);

/**
 * Adds the file's games to the list. It returns them, the `notes` on them, and the `errors` of those that cannot be
 * read. A plain list is first tried as the `game` on the board, and any other file only if it fails without that.
 */
export async function readRecords(file, game, mostBytes) {
  if (file.size > mostBytes) {
    throw new Error(`${file.name} is too large: the page opens files of up to ${mostBytes / 1e6} MB.`);
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const isList = /\.(txt|csv|tsv)$/i.test(file.name) && !isRecord((await file.text()).trim());
  const [plain, named] = [{ data, set_ups: true }, { data, set_ups: true, game }];
  const [first, second] = isList ? [named, plain] : [plain, named];
  const { records, errors, notes } = await call("records", first).catch((error) =>
    call("records", second).catch(() => {
      throw new Error(`${file.name}: ${error.message}`);
    }),
  );
  return { added: records.map((record) => addRecord(record, file.name)), errors, notes };
}

function addRecord({ game: name, moves, side_lines, comments, ...facts }, title) {
  const game = addGame(name, { ...facts, title, isRecord: true });
  game.root.after(moves).isEnd = moves.length > 0;
  for (const line of side_lines) game.root.after(line);
  for (const comment of comments) game.root.after(comment.moves).comment = comment.text;
  return game;
}

export const canSave = ({ gravity, k }) => !gravity && k === 5;

/** Hands the game to the browser as a file to keep, with its side lines, players and comments. */
export async function saveSgf(game) {
  const { name, start, players, root } = game;
  const { text } = await call("sgf", {
    game: name,
    start,
    players,
    result: resultOf(game),
    moves: root.leaf.moves,
    side_lines: root.all.filter((node) => !node.children.length && node !== root.leaf).map((node) => node.moves),
    comments: root.all.filter((node) => node.comment).map(({ moves, comment }) => ({ moves, text: comment })),
  });
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-go-sgf" }));
  html("a", { href, download: `${players.filter(Boolean).join(" v ") || "game"}.sgf` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
