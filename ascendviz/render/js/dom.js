/**
 * Returns the element of the class `av-NAME`, which the markup is known to hold.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} name
 */
export function part(root, name) {
  return /** @type {T} */ (root.querySelector(`.av-${name}`));
}

/**
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 */
export function all(root, selector) {
  return /** @type {T[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * Returns where a pointer is in the coordinates of a picture.
 * @param {SVGSVGElement} svg
 * @param {MouseEvent} event
 */
export function pointIn(svg, event) {
  return new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
}

/**
 * Calls `action` on a plain Enter. One with a modifier is the host's, and an input method's only ends a word.
 * @param {HTMLElement} field
 * @param {() => void} action
 */
export function onEnter(field, action) {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    event.preventDefault();
    action();
  });
}
