// The keys of a queue. They act only on the mapping that has the focus.

import { h } from "../dom.js";
import { RELATIONS } from "../wording.js";

const HELP = [
  ["A", "accept"],
  ["R", "reject"],
  ["S", "skip"],
  ["K", "back"],
  ["1–5", "relation"],
  ["C", "comment"],
  ["E", "correct"],
  ["U", "undo"],
];
const VERDICTS = { a: "accept", r: "reject", e: "correct" };
const STEPS = { s: 1, j: 1, k: -1 };

export const keyHelp = () =>
  h(
    "ul.keys",
    { "aria-label": "Keys, for the mapping that has the focus" },
    HELP.map(([key, effect]) => h("li", {}, h("kbd", {}, key), ` ${effect}`)),
  );

/** In the list of relations, R chooses "related". */
const isTyping = (target, key) =>
  target.matches("input") || [...(target.options ?? [])].some(({ text }) => text[0] === key);

/** `move` gets a list item and a step, and `undo` nothing. */
export const keyHandler = (move, undo) => async (event) => {
  const [item, key] = [event.target.closest(".mapping"), event.key.toLowerCase()];
  const relation = Object.keys(RELATIONS)[Number(key) - 1];
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event.target, key)) return;
  if (key !== "u" && !(item && (VERDICTS[key] || STEPS[key] || relation || key === "c"))) return;
  event.preventDefault();
  if (event.repeat || document.querySelector("main").ariaBusy === "true") return;
  if (key === "u") undo();
  else if (key === "c") item.control.openComment();
  else if (relation) item.control.relate(relation);
  else if (STEPS[key]) move(item, STEPS[key]);
  else if ((await item.control.act(VERDICTS[key])) && item.contains(document.activeElement))
    move(item, 1);
};
