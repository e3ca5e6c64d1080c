// What the browser keeps for the page. Where it refuses to, a value lasts as long as the page.

function stored(area, key) {
  let unsaved;
  function read() {
    try {
      return unsaved === undefined ? globalThis[area].getItem(key) : unsaved;
    } catch {
      return null;
    }
  }
  function write(text) {
    try {
      globalThis[area].setItem(key, text);
      unsaved = undefined;
    } catch {
      unsaved = text;
    }
  }
  return { read, write };
}

export const inTab = (name) => stored("sessionStorage", `crossvoc.${name}`);
export const inBrowser = (name) => stored("localStorage", `crossvoc.${name}`);
