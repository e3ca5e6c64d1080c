// Shows the view that the URL names.

import { get, unanswered } from "./api.js";
import { h, present } from "./dom.js";
import { showQuery } from "./header.js";
import { place, remember, restore, start } from "./place.js";
import { current, go, href, isSearch } from "./state.js";

// The module of the view `name` exports `nameView`, and is fetched when it is first needed.
const VIEWS = new Map([
  ["advanced", "./advanced.js"],
  ["browse", "./review/browse.js"],
  ["compare", "./compare.js"],
  ["concept", "./review/concept.js"],
  ["decisions", "./review/decisions.js"],
  ["home", "./home.js"],
  ["queue", "./review/queue.js"],
  ["record", "./record.js"],
  ["results", "./search/results.js"],
  ["schemes", "./review/schemes.js"],
]);
const REST = 200; // milliseconds without scrolling, before the place is remembered
const main = document.getElementById("main");
let [latest, asked, shown, scrolling] = [0];

/** A view is not begun once it `isStale`, since it may rewrite the URL. */
async function load(state, isStale) {
  const name = isSearch(state)
    ? "results"
    : VIEWS.has(state.get("view"))
      ? state.get("view")
      : "home";
  try {
    const scripts = import(VIEWS.get(name)).catch(unanswered);
    const [module, about] = await Promise.all([scripts, get("federation")]);
    return isStale() ? {} : await module[`${name}View`](state, about);
  } catch (error) {
    const notice = h("p.notice.bad", { role: "alert" }, error.message);
    const bare = href({ q: state.get("q") });
    // By loading the page anew, since a browser does not ask twice for a script that failed.
    const again = h("p", {}, h("button", { onclick: () => location.reload() }, "Try again"));
    const plain =
      isSearch(state) &&
      state.has("q") &&
      state.size > 1 &&
      h("a", { href: bare }, "Search with no filter or setting");
    return {
      title: "Error",
      content: h("div.page.stacked", {}, h("h1", {}, "That did not work"), notice, again, plain),
    };
  }
}

/** The user keeps their place, unless the page is a different one. Back brings a `known` one. */
async function render(known) {
  const [turn, state] = [++latest, current()];
  const page = ["view", "q", "like", "id", "page"].map((name) => state.get(name)).join("\n");
  showQuery(page !== asked);
  asked = page;
  main.ariaBusy = "true";
  const isStale = () => turn !== latest;
  const { title, content, spoken, focus } = await load(state, isStale);
  if (isStale()) return;

  const before = place();
  main.replaceChildren(...present(content));
  document.title = present([title, "crossvoc"]).join(" · ");
  document.getElementById("spoken").textContent = spoken ?? "";
  if (known || page === shown) restore(known ?? before);
  else {
    scrollTo(0, 0);
    if (focus) document.getElementById(focus)?.focus();
    else if (before.focus) start().focus({ preventScroll: true });
  }
  shown = page;
  main.ariaBusy = "false";
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const address = link?.getAttribute("href");
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)
    return;
  if (address === "#main") start().focus();
  else if (address?.startsWith("?")) {
    link.focus({ preventScroll: true }); // Safari does not on its own
    go(address);
  } else return;
  event.preventDefault();
});

history.scrollRestoration = "manual";
addEventListener("leave", remember);
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(remember, REST);
});
addEventListener("navigate", () => render());
addEventListener("refresh", () => render());
addEventListener("popstate", () => {
  for (const each of document.querySelectorAll("dialog")) each.close();
  render(history.state);
});
addEventListener("pageshow", (event) => event.persisted && render(history.state));
render(history.state);
