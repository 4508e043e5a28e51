// The keyboard.

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };
const BUTTONS = { home: "first", u: "undo", backspace: "undo", r: "redo", end: "last" };

/** `press(id)` does what a button does, `step(right, down)` moves the cursor, and `play(move)` plays. */
export function listenToKeys({ hasGravity, press, step, play }) {
  // A menu keeps the focus after it is used. It gets the keys only if the user came to it with Tab.
  let tabbed = false;
  document.addEventListener("pointerdown", () => (tabbed = false));
  document.addEventListener("change", ({ target }) => {
    if (!tabbed && target.matches("select:not(form *)")) target.blur();
  });

  document.addEventListener("keydown", (event) => {
    const [key, target] = [event.key.toLowerCase(), event.target];
    tabbed ||= key === "tab";
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest?.("#other, #text, #setup, .player")) return;
    const column = hasGravity() && /^[1-9]$/.test(key);
    const inMenu = target.matches?.("select");
    if (inMenu && tabbed && !column) return;

    if (column) event.repeat || play(Number(key) - 1);
    else if (Object.hasOwn(BUTTONS, key)) press(BUTTONS[key]);
    else if (!Object.hasOwn(ARROWS, key)) return;
    else if (!(hasGravity() && ARROWS[key][1])) step(...ARROWS[key]);
    else if (!inMenu) return; // Up and down scroll the page.
    event.preventDefault();
    if (inMenu) target.blur();
  });
}
