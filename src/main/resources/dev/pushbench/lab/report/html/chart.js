'use strict';

const LOST = 'lost';
const MOST_MARKERS = 16;
const NUMBER = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 15 });
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 });

function element(tag, className, text = '') {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function nearest(items, distance) {
  return items.reduce((best, item) => (distance(item) < distance(best) ? item : best), items[0]);
}

/** A logarithmic axis is drawn as a straight one of powers of ten. */
function straighten(axis, value) {
  return axis.logarithmic ? Math.log10(Math.max(value, 1e-9)) : value;
}

function tickLabel(value) {
  return Math.abs(value) >= 1e4 ? COMPACT.format(value).replace('K', 'k') : NUMBER.format(+value.toPrecision(7));
}

function timeLabel(millis) {
  if (millis >= 100) return `${tickLabel(millis / 1000)} s`;
  return millis >= 1 ? `${tickLabel(millis)} ms` : `${tickLabel(millis * 1000)} µs`;
}

/** The same for most charts, so that their plots line up. */
function labelRoom(plot, labels) {
  return Math.max(52, ...(labels ?? []).map((label) => label.length * 7.5 + 6));
}

/** Draws one figure's lines with uPlot, over the picture that the page has for print. Places are straightened x values. */
class LineChart {
  constructor(figure) {
    const { x, y, rules, bands, series } = JSON.parse(figure.dataset.chart);
    Object.assign(this, { figure, x, y, rules, bands, box: figure.querySelector('.plot') });
    const entries = figure.querySelectorAll('.series');
    this.series = series.map(({ style, points }, index) => ({
      // The same contender in every chart, also where a remark follows its name.
      id: `${style} ${entries[index].querySelector('.name').textContent.replace(/ \([^()]*\)$/, '')}`,
      entry: entries[index],
      points: points.map(([at, value, more]) => ({ place: straighten(x, at), at, value, ...more })),
    }));
    this.places = [...new Set(this.series.flatMap(({ points }) => points.map(({ place }) => place)))].sort((a, b) => a - b);
    this.ticks = x.ticks.map(([at, label]) => [straighten(x, at), label]);
    this.names = new Map([...this.ticks, ...x.names.map(([at, name]) => [straighten(x, at), name])]);
    const ends = [this.places[0], this.places.at(-1), ...this.ticks.map(([at]) => at), ...bands.flatMap(([from, to]) => [from, to])];
    const [least, most] = [Math.min(...ends, this.ticks.length ? Infinity : 0), Math.max(...ends)];
    const margin = bands.length ? 0 : (most - least) / 40 || 0.5;
    this.whole = [least - margin, most + margin];
  }

  /** `view` has the zoom and the ids of the hidden series. */
  draw(view) {
    this.plot?.destroy();
    this.range = view.zoom ?? this.whole;
    this.shown = this.series.filter(({ id }) => !view.hidden.has(id));
    const page = getComputedStyle(document.documentElement);
    this.colours = Object.fromEntries(['paper', 'ink', 'faint', 'line', 'panel'].map((name) => [name, page.getPropertyValue(`--${name}`)]));
    const heights = this.heights(view.zoom || view.hidden.size ? [] : this.rules);
    const axis = { stroke: this.colours.faint, font: '12px system-ui, Helvetica, Arial, sans-serif' };
    const options = {
      width: this.box.clientWidth,
      height: this.box.clientHeight,
      padding: [20, this.ticks.length ? 22 : 12, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: this.range }, y: { range: heights } },
      axes: [
        { ...axis, size: 26, gap: 3, grid: { show: false }, ticks: { stroke: axis.stroke, width: 1, size: 4 }, ...this.across() },
        { ...axis, size: labelRoom, gap: 5, space: 28, grid: { stroke: this.colours.line, width: 1 }, ticks: { show: false }, ...this.upwards(heights) },
      ],
      series: [{}, ...this.shown.map((series) => ({ ...this.pen(series), width: 1.7, spanGaps: true, points: { show: false } }))],
      hooks: {
        drawClear: [(plot) => this.paint(plot, (context) => this.drawBands(plot, context))],
        draw: [(plot) => this.paint(plot, (context) => this.drawMarks(plot, context))],
      },
    };
    const columns = this.shown.map(({ points }) => {
      const values = new Map(points.map(({ place, value }) => [place, this.height(value, heights)]));
      return this.places.map((place) => values.get(place));
    });
    this.plot = new uPlot(options, [this.places, ...columns], this.box);
    this.cursor = this.plot.over.appendChild(element('div', 'cursor'));
  }

  pen({ entry }) {
    const line = entry.querySelector('.line');
    const dash = line.getAttribute('stroke-dasharray').split(' ').filter(Boolean).map((length) => length * devicePixelRatio);
    return { stroke: getComputedStyle(line).color, dash };
  }

  /** A line runs off the top to what is lost. */
  height(value, [low, high]) {
    return value === LOST ? high + (high - low) / 16 : straighten(this.y, this.y.logarithmic ? Math.max(value, 0.001) : value);
  }

  inView({ place }) {
    return place >= this.range[0] && place <= this.range[1];
  }

  /** The vertical range of what is in view. A very wide interval runs off it rather than flattening everything else. */
  heights(rules) {
    const points = this.shown.flatMap((series) => series.points).filter((point) => this.inView(point) && point.value !== LOST);
    const values = [...points.flatMap(({ value, high = value }) => [value, Math.min(high, 2 * value)]), ...rules.map(([value]) => value)]
      .map((value) => this.height(value, [0, 0]));
    if (!values.length) return [0, 1];
    const [least, most] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    return this.y.logarithmic
      ? [Math.floor(least), Math.max(Math.ceil(most), Math.floor(least) + 1)]
      : [Math.min(0, least), most > 0 ? most * 1.08 : 1];
  }

  across() {
    if (!this.ticks.length) return { space: 56, values: (plot, splits) => splits.map(tickLabel) };
    const splits = (plot) => {
      let free = -Infinity;
      return this.ticks.filter(([place, label]) => {
        const [middle, half] = [plot.valToPos(place, 'x'), label.length * 3.6];
        const fits = this.inView({ place }) && middle - half >= free;
        if (fits) free = middle + half + 6;
        return fits;
      }).map(([place]) => place);
    };
    return { splits, values: (plot, places) => places.map((place) => new Map(this.ticks).get(place)) };
  }

  upwards([low, high]) {
    if (!this.y.logarithmic) return { values: (plot, splits) => splits.map(tickLabel) };
    const label = this.y.label === 'ms' ? timeLabel : tickLabel;
    return {
      splits: () => Array.from({ length: high - low + 1 }, (unused, step) => low + step),
      values: (plot, powers) => powers.map((power) => label(10 ** power)),
    };
  }

  /** Lets `draw` work in CSS pixels from the corner of the plot. */
  paint(plot, draw) {
    const context = plot.ctx;
    context.save();
    context.translate(plot.bbox.left, plot.bbox.top);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.setLineDash([]);
    Object.assign(context, { lineWidth: 1, textBaseline: 'middle', font: '11px system-ui, Helvetica, Arial, sans-serif' });
    draw(context);
    context.restore();
  }

  drawBands(plot, context) {
    const within = (at) => plot.valToPos(Math.min(Math.max(at, this.range[0]), this.range[1]), 'x');
    const bottom = plot.bbox.height / devicePixelRatio;
    let free = -Infinity;
    for (const [start, end, label] of this.bands) {
      const [from, to, half] = [within(start), within(end), context.measureText(label).width / 2];
      context.fillStyle = this.colours.panel;
      if (label === 'load') context.fillRect(from, 0, to - from, bottom);
      context.fillStyle = this.colours.line;
      context.fillRect(from, -4, 1, bottom + 4);
      if ((from + to) / 2 - half >= free && to - from >= half) {
        Object.assign(context, { fillStyle: this.colours.faint, textAlign: 'center' }).fillText(label, (from + to) / 2, -9);
        free = (from + to) / 2 + half + 2;
      }
    }
  }

  drawMarks(plot, context) {
    const { min, max } = plot.scales.y;
    const down = (value) => plot.valToPos(value === LOST ? this.height(value, [min, max]) : Math.min(Math.max(this.height(value, [min, max]), min), max), 'y');
    context.strokeStyle = this.colours.faint;
    context.setLineDash([4, 4]);
    for (const [value] of this.rules.filter(([value]) => straighten(this.y, value) >= min && straighten(this.y, value) <= max)) {
      context.stroke(new Path2D(`M0 ${down(value)}h${plot.bbox.width / devicePixelRatio}`));
    }
    context.setLineDash([]);
    this.shown.forEach((series, index) => {
      const points = series.points.filter((point) => this.inView(point));
      const every = points.length <= MOST_MARKERS ? 1 : Math.floor(points.length / 5);
      // Markers on dense lines are staggered, so that lines on top of each other still show theirs.
      const turn = Math.floor((index * every) / this.shown.length);
      points
        .filter((point, at) => at % every === turn || point.failed || point.mark || point.value === LOST)
        .forEach((point) => this.drawPoint(context, series, point, plot.valToPos(point.place, 'x'), down));
    });
  }

  drawPoint(context, series, point, across, down) {
    const outline = (selector, within) => new Path2D(`M${across} ${down(point.value)}${within.querySelector(selector).getAttribute('d').slice('M0 0'.length)}`);
    Object.assign(context, { strokeStyle: this.pen(series).stroke, fillStyle: this.colours.paper, lineWidth: 1 });
    if ('low' in point) context.stroke(new Path2D(`M${across} ${down(point.low)}m-3 0h6m-3 0V${down(point.high)}m-3 0h6`));
    const marker = outline('.marker', series.entry);
    context.lineWidth = 1.6;
    context.fill(marker);
    context.stroke(marker);
    Object.assign(context, { strokeStyle: this.colours.ink, lineWidth: 1 });
    if (point.failed) context.stroke(outline('.legend .ring', this.figure));
    const mark = point.value === LOST ? LOST : point.mark;
    if (mark) {
      Object.assign(context, { strokeStyle: this.colours.paper, fillStyle: this.colours.ink, lineWidth: 3, textAlign: 'right' });
      context.strokeText(mark, across - 10, down(point.value));
      context.fillText(mark, across - 10, down(point.value));
    }
  }

  /** A series' point at a place. Runs are not sampled at the same instants, so on an axis without names a near one will do. */
  pointAt(series, place) {
    const point = nearest(series.points, (one) => Math.abs(one.place - place));
    const slack = this.names.size ? 0 : (this.whole[1] - this.whole[0]) / 100;
    return Math.abs(point.place - place) <= slack ? point : undefined;
  }

  /** Writes the values at a place into the legend, or clears them. */
  read(place) {
    const pointed = place !== undefined;
    const name = pointed && (this.names.get(place) ?? NUMBER.format(+place.toPrecision(7)));
    const where = this.figure.querySelector('.place');
    where.replaceChildren(this.x.label);
    if (pointed && this.names.has(place)) where.append(': ', element('b', '', name));
    else if (pointed) where.prepend(element('b', '', `${name} `));
    for (const series of this.series) {
      const point = pointed && this.pointAt(series, place);
      const value = series.entry.querySelector('.value');
      value.replaceChildren();
      if (pointed && this.shown.includes(series)) {
        value.append(element('b', '', !point ? '–' : point.value === LOST ? LOST : NUMBER.format(point.value)));
        const notes = !point ? [] : [
          'low' in point && point.low < point.high && `${NUMBER.format(point.low)}–${NUMBER.format(point.high)}`,
          point.place !== place && `at ${NUMBER.format(+point.at.toFixed(2))}`,
          point.failed && 'failed',
          point.mark,
        ].filter(Boolean);
        if (notes.length) value.append(' ', element('small', '', notes.join(', ')));
      }
    }
    this.cursor.hidden = !pointed || !this.inView({ place });
    this.cursor.style.left = `${(100 * (place - this.range[0])) / (this.range[1] - this.range[0])}%`;
  }
}
