const REFRESH_MILLIS = 2000;

let pressed = false;
addEventListener('pointerdown', () => (pressed = true));
for (const release of ['pointerup', 'pointercancel', 'contextmenu']) addEventListener(release, () => (pressed = false));

function replaceContent(page) {
  const focusable = () => [...document.querySelectorAll('a, button, summary, [tabindex]')];
  const focus = focusable().indexOf(document.activeElement);
  retire();
  for (const part of ['header', 'main']) document.querySelector(part).replaceWith(page.querySelector(part));
  retire = enliven(document, true);
  focusable()[focus]?.focus({ preventScroll: true });
}

async function refresh() {
  let page;
  try {
    const reply = await fetch(location.href, { cache: 'no-store', signal: AbortSignal.timeout(5 * REFRESH_MILLIS) });
    if (reply.ok) page = new DOMParser().parseFromString(await reply.text(), 'text/html');
  } catch {
    // The notice below tells of it, and the last content stays.
  }
  setTimeout(refresh, REFRESH_MILLIS);
  const answered = Boolean(page?.querySelector('main'));
  document.getElementById('gone').hidden = answered;
  // A drag or a click would lose what it began on.
  if (answered && !pressed) replaceContent(page);
}

setTimeout(refresh, REFRESH_MILLIS);
