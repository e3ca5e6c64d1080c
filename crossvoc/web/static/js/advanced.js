// A form that writes the operators, and shows the query that it makes.

import { completing } from "./completion.js";
import { h } from "./dom.js";
import { anew } from "./search/parameters.js";
import { go, lastSearch } from "./state.js";
import { inTab } from "./storage.js";
import { heading, schemeTag, termName } from "./wording.js";

const STORED = inTab("advanced");
const QUOTES = /["“”„«»]/g;
const PIECES = /["“„«][^"“”»]*["“”»]|[^\s,;"“”„«»()]+/g;
const PLAIN = /^(?!(AND|OR|NOT)$)[\p{L}\p{N}][\p{L}\p{M}\p{N}'’*?-]*$/u;

const quoted = (text) => `"${text.replace(QUOTES, " ").trim()}"`;
const said = (text) => /[\p{L}\p{N}]/u.test(text);
/** Words, and phrases in quotes. Whatever else could be read as syntax is quoted. */
const pieces = (text) =>
  (text.match(PIECES) ?? []).filter(said).map((each) => (PLAIN.test(each) ? each : quoted(each)));
const anyOf = (parts) => (parts.length > 1 ? [`(${parts.join(" OR ")})`] : parts);

/** Each box's label, its help, and the conditions for what is in it. */
const BOXES = {
  all: ["All of these words", "Other forms and translations count too.", pieces],
  phrase: ["This exact phrase", "", (text) => [text].filter(said).map(quoted)],
  any: [
    "Any of these words",
    "Put quotes around words that belong together.",
    (text) => anyOf(pieces(text)),
  ],
  none: ["None of these words", "", (text) => pieces(text).map((each) => `NOT ${each}`)],
  title: ["Words in the title", "", (text) => pieces(text).map((each) => `title:${each}`)],
  author: ["Author", "", (text) => [text].filter(said).map((each) => `author:${quoted(each)}`)],
};

function written({ subjects, first, last, ...texts }) {
  const years = first && last && first > last ? [last, first] : [first, last];
  const parts = [
    ...subjects.map((each) => `${each.scheme}:${quoted(each.notation || each.label)}`),
    ...Object.entries(BOXES).flatMap(([name, [, , conditions]]) => conditions(texts[name] ?? "")),
    ...(first || last ? [`year:${years.map((each) => each ?? "").join("..")}`] : []),
  ];
  const [excluded, wanted] = [true, false].map((is) =>
    parts.filter((each) => each.startsWith("NOT ") === is),
  );
  return [wanted.join(" AND ") || (excluded.length ? "*:*" : ""), ...excluded].join(" ");
}

/** The form as it was left, if it made the current query; else the query's words, if it is plain. */
function filled(query) {
  const stored = JSON.parse(STORED.read());
  const isPlain = query.split(/\s+/).every((each) => PLAIN.test(each));
  if (stored && (stored.opened === query || written(stored) === query)) return stored;
  return { subjects: [], all: isPlain ? query : "" };
}

export function advancedView(state, about) {
  const opened = lastSearch(state).get("q") ?? "";
  const values = { ...filled(opened), opened };
  const [query, chosen] = [h("code"), h("ul.chips")];
  function show() {
    STORED.write(JSON.stringify(values));
    query.textContent = written(values) || "…";
  }
  function setSubjects(subjects) {
    values.subjects = subjects;
    chosen.replaceChildren(...subjects.map(chip));
    show();
  }
  function chip(concept) {
    function onclick() {
      setSubjects(values.subjects.filter((each) => each !== concept));
      subject.focus();
    }
    const remove = h(
      "button.plain.cross",
      { type: "button", "aria-label": `Remove ${concept.label}`, onclick },
      "×",
    );
    return h("li.chip.chosen", {}, schemeTag(concept.scheme), termName(concept), remove);
  }
  function input(name, attributes) {
    function oninput(event) {
      values[name] = event.target.value;
      show();
    }
    return h("input", { id: name, value: values[name], oninput, ...attributes });
  }
  const row = (id, label, control, help) =>
    h(
      "div.row",
      {},
      h("label", { for: id }, label),
      h("div", {}, control, help && h("small", {}, help)),
    );
  const year = (name, label) =>
    input(name, {
      "aria-label": label,
      inputmode: "numeric",
      pattern: "[0-9]{4}",
      title: "A year, such as 2020",
    });
  const subject = h("input", {
    id: "subject",
    oninput: () =>
      subject.setCustomValidity(
        subject.value ? "Choose a subject from the list, or empty this box." : "",
      ),
  });
  function onsubmit(event) {
    event.preventDefault();
    if (written(values)) go(anew(written(values)));
  }
  const hasSubjects = about.schemes.some((each) => each.concepts);
  const form = h(
    "form.rows",
    { onsubmit },
    Object.entries(BOXES).map(([name, [label, help]]) => row(name, label, input(name), help)),
    hasSubjects &&
      row(
        "subject",
        "Subject",
        [h("div.completing", {}, subject), chosen],
        "Type its first letters, and choose from the list.",
      ),
    row(
      "first",
      "Years",
      h("div.years", {}, year("first", "Years from"), "to", year("last", "Years to")),
    ),
    h("div.row", {}, h("span.quiet", {}, "Your query"), h("p.panel", {}, query)),
    h("div.row", {}, h("span"), h("div", {}, h("button.primary", {}, "Search with these"))),
  );
  completing(subject, {
    choose(concept) {
      subject.value = "";
      subject.setCustomValidity("");
      setSubjects([
        ...values.subjects.filter((each) => heading(each) !== heading(concept)),
        concept,
      ]);
    },
  });
  setSubjects(values.subjects);
  const lead = h(
    "p.lead",
    {},
    "Fill in what you need. A record must meet every box that is filled.",
  );
  return {
    title: "Advanced search",
    content: h("div.page.narrow", {}, h("h1", {}, "Advanced search"), lead, form),
  };
}
