// A question in a modal dialog.

import { h, notify } from "../dom.js";

/** Resolves with what `save` gives, or with nothing if the user cancels. A failure of `save` is
 * shown in the dialog. A `save` under way cannot be cancelled, so its end is awaited. With no
 * `action`, the dialog only informs. */
export function ask(title, content, action, save = () => true) {
  return new Promise((resolve) => {
    const [fault, id] = [h("p.bad", { role: "alert" }), `asking-${document.body.children.length}`];
    let answer, saving;
    async function saved() {
      try {
        answer = await save();
        if (answer !== undefined) dialog.close();
      } catch (error) {
        if (dialog.open) fault.textContent = error.message;
        else notify(error.message);
      }
    }
    function onsubmit(event) {
      event.preventDefault();
      saving ??= saved().then(() => (saving = null));
    }
    async function onclose() {
      dialog.remove();
      await saving;
      resolve(answer);
    }
    const leave = { type: "button", onclick: () => dialog.close() };
    const buttons = h(
      "div.buttons.deciding",
      {},
      h("button", leave, action ? "Cancel" : "Close"),
      action && h("button.primary", {}, action),
    );
    const form = h("form", { onsubmit }, h("h2", { id }, title), content, fault, buttons);
    const dialog = h("dialog", { "aria-labelledby": id, onclose }, form);
    document.body.append(dialog);
    dialog.showModal();
    dialog.querySelector("input")?.select();
  });
}

export const field = (label, control, wrapped = control) => [
  h("label", { for: control.id }, label),
  wrapped,
];
