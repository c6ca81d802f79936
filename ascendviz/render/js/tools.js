// The controls that change a view's options, which only Python can draw.

/** @import { Options, Scene } from "./scene.js" */
import { all, onEnter } from "./dom.js";

const SLIDER_NOTCHES = 1000n;

/**
 * @param {HTMLElement} root
 * @param {Scene} scene
 * @param {(options: Options) => void} onOptions
 */
export function wireTools(root, scene, onOptions) {
  for (const button of all(root, "[data-zoom]")) {
    button.addEventListener("click", () => onOptions({ zoom: button.dataset.zoom }));
  }
  for (const menu of /** @type {HTMLSelectElement[]} */ (all(root, ".av-core"))) {
    menu.addEventListener("change", () => onOptions({ core: menu.value || null, element: null }));
  }
  for (const box of /** @type {HTMLInputElement[]} */ (all(root, "[data-cost]"))) {
    onCommit(box, () => {
      const cost = box.value.trim() && Number.isFinite(Number(box.value)) ? Number(box.value) : box.value;
      onOptions({ model: { [String(box.dataset.cost)]: cost } });
    });
  }
  const element = scene.element ?? [];
  for (const slider of all(root, "[data-axis]")) {
    const axis = Number(slider.dataset.axis);
    wireSlider(slider, element[axis], (place) => onOptions({ element: element.with(axis, place) }));
  }
}

/**
 * @param {HTMLElement} slider
 * @param {string} place
 * @param {(place: string) => void} onMove
 */
function wireSlider(slider, place, onMove) {
  const [range, box] = slider.querySelectorAll("input");
  const last = BigInt(String(slider.dataset.last));
  const notches = last < SLIDER_NOTCHES ? last : SLIDER_NOTCHES;
  range.max = String(notches);
  range.value = String((BigInt(place) * notches) / last);
  box.value = place;
  range.addEventListener("input", () => {
    box.value = String((BigInt(range.value) * last) / notches);
  });
  onCommit(slider, () => onMove(box.value));
}

/**
 * JupyterLab swallows the change event that Enter would send.
 * @param {HTMLElement} field
 * @param {() => void} action
 */
function onCommit(field, action) {
  field.addEventListener("change", action);
  onEnter(field, action);
}
