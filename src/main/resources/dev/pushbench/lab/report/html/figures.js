const DRAG_PIXELS = 8;
const DARK = matchMedia('(prefers-color-scheme: dark)');
const HINT = 'Point at a chart, tap it or use the arrow keys for values. Drag across it or press + to zoom, and Esc to go back. A name hides its line.';

/** What the reader has done to each group of charts. It outlasts the charts, which a live page replaces. */
const views = new Map();

/** Charts side by side with one horizontal axis. They share a cursor, a zoom and what is hidden. */
class ChartGroup {
  constructor(key) {
    if (!views.has(key)) views.set(key, { zoom: undefined, place: undefined, hidden: new Set() });
    this.view = views.get(key);
    this.charts = [];
  }

  add(chart) {
    this.charts.push(chart);
    const { figure, box } = chart;
    for (const { entry, id } of chart.series) {
      const key = entry.querySelector('.key');
      const button = element('button', 'key');
      button.append(...key.childNodes);
      button.onclick = () => this.toggle(id);
      key.replaceWith(button, element('span', 'value'));
    }
    const caption = figure.querySelector('figcaption');
    Object.assign(box, { tabIndex: 0, role: 'application', ariaLabel: `${caption.textContent}. The arrow keys read its values.` });
    caption.appendChild(element('button', 'reset', 'Reset zoom')).onclick = () => {
      this.zoom(undefined);
      box.focus({ preventScroll: true });
    };
    figure.append(element('output', 'spoken'));
    this.followPointer(chart);
    box.onkeydown = (event) => this.press(chart, event);
    box.ondblclick = () => this.zoom(undefined);
    this.draw(chart);
  }

  draw(chart) {
    if (!chart.box.clientWidth) return; // It is folded away, and is drawn when it gets a size.
    chart.draw(this.view);
    chart.read(this.view.place);
    chart.figure.querySelector('.reset').hidden = !this.view.zoom;
    for (const { entry, id } of chart.series) entry.querySelector('button').ariaPressed = !this.view.hidden.has(id);
  }

  drawAll() {
    this.charts.forEach((chart) => this.draw(chart));
  }

  toggle(id) {
    if (!this.view.hidden.delete(id)) this.view.hidden.add(id);
    this.drawAll();
  }

  zoom(range) {
    this.view.zoom = range;
    this.drawAll();
  }

  point(place) {
    this.view.place = place;
    this.charts.filter((chart) => chart.plot).forEach((chart) => chart.read(place));
  }

  /** Zooms no further than to two points, since between them there is nothing to read. */
  zoomTo(chart, from, to) {
    const [least, most] = [Math.max(from, chart.whole[0]), Math.min(to, chart.whole[1])];
    if (least === chart.whole[0] && most === chart.whole[1]) this.zoom(undefined);
    else if (chart.places.filter((place) => place >= least && place <= most).length > 1) this.zoom([least, most]);
  }

  followPointer(chart) {
    const { box } = chart;
    let start;
    const offset = (event) => {
      const { left, width } = chart.plot.over.getBoundingClientRect();
      return Math.min(Math.max(event.clientX - left, 0), width);
    };
    const placeAt = (pixels) => chart.plot.posToVal(pixels, 'x');
    const select = (from, to) => chart.plot.setSelect({ left: Math.min(from, to), width: Math.abs(to - from), top: 0, height: chart.plot.over.clientHeight });
    box.onpointermove = (event) => {
      const at = placeAt(offset(event));
      this.point(nearest(chart.places.filter((place) => chart.inView({ place })), (place) => Math.abs(place - at)));
      if (start !== undefined) select(start, offset(event));
    };
    box.onpointerdown = (event) => {
      if (event.button !== 0) return;
      start = offset(event);
      box.setPointerCapture(event.pointerId);
      box.onpointermove(event);
    };
    box.onpointercancel = () => {
      start = undefined;
      select(0, 0);
    };
    box.onpointerup = (event) => {
      const [from, to] = [start, offset(event)];
      box.onpointercancel();
      if (Math.abs(to - from) >= DRAG_PIXELS) this.zoomTo(chart, placeAt(Math.min(from, to)), placeAt(Math.max(from, to)));
    };
    // A finger leaves as soon as it has tapped, and its values should stay.
    box.onpointerleave = (event) => event.pointerType === 'mouse' && this.point(undefined);
  }

  press(chart, event) {
    const { place } = this.view;
    const [from, to] = chart.range;
    const visible = chart.places.filter((one) => chart.inView({ place: one }));
    const middle = place ?? (from + to) / 2;
    const scale = (factor) => this.zoomTo(chart, middle - (middle - from) * factor, middle + (to - middle) * factor);
    const go = (next = place) => {
      const beyond = Math.max(0, next - to) + Math.min(0, next - from);
      if (beyond) this.zoom([Math.min(from + beyond, next), Math.max(to + beyond, next)]);
      this.point(next);
    };
    const action = {
      ArrowRight: () => go(place === undefined ? visible[0] : chart.places.find((one) => one > place)),
      ArrowLeft: () => go(place === undefined ? visible.at(-1) : chart.places.findLast((one) => one < place)),
      Home: () => go(visible[0]),
      End: () => go(visible.at(-1)),
      '+': () => scale(0.5),
      '=': () => scale(0.5),
      '-': () => scale(2),
      Escape: () => this.zoom(undefined),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
    const parts = [chart.figure.querySelector('.place'), ...chart.shown.map(({ entry }) => entry)];
    chart.figure.querySelector('output').value = parts.map((part) => part.innerText.replace(/\s+/g, ' ')).join('; ');
  }
}

/**
 * Makes the charts within `root` interactive, each when it comes near the screen, so that a page with hundreds opens at
 * once. Returns what undoes it.
 */
function enliven(root, atOnce = false) {
  const containers = [...root.querySelectorAll('.figures:has(.lines)')];
  const groups = new Map();
  const redraws = new Map();
  const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => redraws.get(target)()));
  const wake = (figure) => {
    const chart = new LineChart(figure);
    const container = figure.parentElement;
    // The first chart's name tells the run, so a live page does not carry a zoom over to the next.
    const key = [containers.indexOf(container), container.querySelector('.chart').ariaLabel, chart.x.label].join();
    if (!groups.has(key)) groups.set(key, new ChartGroup(key));
    groups.get(key).add(chart);
    redraws.set(chart.box, () => chart.plot?.width === chart.box.clientWidth || groups.get(key).draw(chart));
    resized.observe(chart.box);
  };
  const near = new IntersectionObserver((entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => {
    near.unobserve(target);
    wake(target);
  }), { rootMargin: '100%' });
  root.querySelectorAll('.lines').forEach((figure) => (atOnce ? wake(figure) : near.observe(figure)));
  containers[0]?.before(element('p', 'hint', HINT));
  DARK.onchange = () => groups.forEach((group) => group.drawAll());
  return () => {
    near.disconnect();
    resized.disconnect();
    groups.forEach(({ charts }) => charts.forEach((chart) => chart.plot?.destroy()));
  };
}

let retire = enliven(document);
