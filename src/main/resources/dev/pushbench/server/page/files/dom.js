// Finds and copies the parts of index.html. Text only ever goes in through textContent.

/**
 * @param {string} id
 * @returns {any} the element, whose kind only index.html knows
 */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * @param {string} templateId
 * @returns {HTMLElement}
 */
export function copyOf(templateId) {
  return byId(templateId).content.firstElementChild.cloneNode(true);
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
export function part(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * Leaves equal text alone, which a screen reader would otherwise read out again.
 *
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}
