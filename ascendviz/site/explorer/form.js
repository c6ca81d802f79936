// Puts a frame's values into the controls that form.py wrote. Whatever a reader typed or a link held goes in as text.

function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

// A control in `untouched` holds something newer than the frame.
export function fillForm(form, frame, untouched, words) {
  for (const control of form.querySelectorAll(".av-setting [name]")) {
    const { name } = control;
    const field = control.closest(".av-field");
    if (!untouched.has(name)) setText(control, frame.texts[name]);
    if (name in frame.switches) setSwitches(field.querySelector(".av-bits"), name, frame.switches[name], words);
    control.setAttribute("aria-invalid", frame.problem?.control === name);
  }
  form.querySelector('[name="operator"]').value = frame.operator;
  form.querySelector('[name="preset"]').value = Object.keys(frame.edits).length ? "" : frame.preset;
  for (const tab of form.querySelectorAll("[data-view]")) {
    tab.setAttribute("aria-pressed", tab.dataset.view === frame.view);
  }
}

function setText(control, text) {
  if (control.options && ![...control.options].some(({ value }) => value === text)) control.add(new Option(text, text));
  if (control.value !== text) control.value = text;
}

function setSwitches(holder, name, bits, words) {
  while (holder.children.length > bits.length) holder.lastChild.remove();
  bits.forEach((isSet, bit) => {
    const title = words.bit.replaceAll("{bit}", bit).replace("{name}", name);
    const button = holder.children[bit] ?? holder.appendChild(element("button", { textContent: bit, title }));
    Object.assign(button.dataset, { mask: name, bit });
    button.setAttribute("aria-pressed", isSet);
  });
}
