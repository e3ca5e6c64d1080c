// Elements are built from nodes and never from HTML, so that text always stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

/** Without the blanks that `condition && node` leaves. */
export const present = (nodes) => [nodes].flat(Infinity).filter(Boolean);

/** h("a.chip", {href}, "text") */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = fill(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The server counts characters, where JavaScript's strings count UTF-16 units. */
export function highlighted(text, spans) {
  const characters = [...text];
  const cut = (start, end) => characters.slice(start, end).join("");
  let at = 0;
  const parts = spans.map(([start, end]) => {
    const before = cut(at, start);
    at = end;
    return [before, h("mark", {}, cut(start, end))];
  });
  return [parts, cut(at)];
}

/** A link out of the page, if the address is one of the web. */
export function external(address, text) {
  if (!/^https?:\/\/[^\s/]/i.test(address ?? "")) return null;
  return h("a", { href: address, rel: "noopener noreferrer" }, text ?? address);
}

/** A DOI may have "#" and "?" in it. */
export const doiAddress = (doi) =>
  doi && `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;

export const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);

export const table = (header, rows) =>
  h(
    "div.scrolling",
    { tabindex: 0 },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          header.map((name) => h("th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((cells) =>
          h(
            "tr",
            {},
            cells.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );

/** Pairs of a name and its content. Empty ones are left out. */
export const facts = (pairs) =>
  h(
    "dl.facts",
    {},
    pairs
      .filter(([, content]) => present(content).length)
      .map(([name, content]) => [h("dt", {}, name), h("dd", {}, content)]),
  );

/** A labelled list of `options`, which are names by value. */
export const select = (id, label, options, value, choose) =>
  h(
    "span.select",
    {},
    h("label", { for: id }, label),
    h(
      "select",
      { id, onchange: (event) => choose?.(event.target.value) },
      Object.entries(options).map(([each, name]) =>
        h("option", { value: each, selected: each === (value ?? "") }, name),
      ),
    ),
  );

/** A button that unfolds links and buttons. Choosing one, Escape and leaving it fold them again. */
export function menu(id, name, ...items) {
  const summary = h("summary.button.small", { id }, name);
  function close() {
    element.open = false;
    summary.focus();
  }
  const element = h(
    "details.menu",
    {
      onkeydown: (event) => event.key === "Escape" && close(),
      onfocusout: (event) => element.contains(event.relatedTarget) || (element.open = false),
    },
    summary,
    h(
      "div",
      { tabindex: -1, onclick: (event) => event.target.closest("a, button") && close() },
      items,
    ),
  );
  return element;
}

const SHOWN_FOR = 8000; // milliseconds
let hiding;

/** A short notice at the foot of the window, which screen readers speak. It stays while in use. */
export function notify(...content) {
  const message = document.getElementById("message");
  function hide() {
    if (message.matches(":hover, :focus-within")) hiding = setTimeout(hide, SHOWN_FOR);
    else message.replaceChildren();
  }
  message.replaceChildren(...present(content));
  clearTimeout(hiding);
  hiding = setTimeout(hide, SHOWN_FOR);
}
