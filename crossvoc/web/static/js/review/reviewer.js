// Who decides. The browser remembers the name; nobody checks it.

import { h } from "../dom.js";
import { inBrowser } from "../storage.js";
import { ask, field } from "./dialog.js";

const NAME = inBrowser("reviewer");
const WHEN = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export const reviewer = () => NAME.read() ?? "";

const labelled = () => (reviewer() ? `Reviewing as ${reviewer()}` : "Give your name");

export function askName() {
  const attributes = { required: true, pattern: ".*\\S.*", maxlength: 200, autocomplete: "name" };
  const input = h("input", { id: "reviewer-name", value: reviewer(), ...attributes });
  const why = h("p.quiet", {}, "It is kept with each of your decisions, for the others to see.");
  return ask("Who is reviewing?", [why, field("Your name", input)], "Go on", () => {
    NAME.write(input.value.trim().replace(/\s+/g, " "));
    document.getElementById("reviewer")?.replaceChildren(labelled());
    return reviewer();
  });
}

export const reviewerButton = () =>
  h("button.small", { id: "reviewer", onclick: askName }, labelled());

/** " by NAME, WHEN: “COMMENT”", as far as each is known. */
export function signature({ reviewer: name, time, comment }) {
  const isExact = time.includes("T") && !Number.isNaN(Date.parse(time));
  return [
    name && [" by ", h("bdi", {}, name)],
    time && [", ", h("time", { datetime: time }, isExact ? WHEN.format(new Date(time)) : time)],
    comment && [": ", h("q", { dir: "auto" }, comment)],
  ];
}
