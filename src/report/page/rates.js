// Rate against quality: a colour for each set, a curve for each size, and the hulls. Below it, the BD-rates.

const kDashes = [[], [6, 3], [2, 3], [9, 3, 2, 3]];

// As last drawn.
let ratePoints = [];
let rateLabels = [];

function bitrateTicks(low, high, most) {
  const fine = [];
  for (let power = 10 ** Math.floor(Math.log10(low)); power <= high; power *= 10) fine.push(power, 2 * power, 5 * power);
  let values = fine.filter((value) => value >= low && value <= high);
  if (values.length < 3) values = numberTicks(low, high, most).map(([value]) => value);
  const stride = Math.ceil(values.length / most);
  return values.filter((_, i) => i % stride === 0).map((value) => [value, bitrateText(value)]);
}

const isRated = (encode) => encode.bitrate > 0 && encode.complete;

function ratedEncodes() {
  const rated = encodesWithSeries().filter((encode) => isRated(encode) && seriesOf(encode).clipValue !== null);
  return rated.sort((a, b) => a.bitrate - b.bitrate);
}

const isOnHull = (encode) => chosen.metric.rates.hulls.some((hull) => hull.encodes.includes(encodes.indexOf(encode)));

// "720p", unless two sizes have that height.
function sizeLabel(size) {
  const isAmbiguous = encodes.some(({width, height}) => height === size.height && width !== size.width);
  return isAmbiguous ? sizeText(size) : `${size.height}p`;
}

// The points of each set and size, by rising bitrate.
function curvesOf(points) {
  const curves = new Map();
  for (const point of points) {
    const key = `${sizeText(point.encode)} ${point.encode.set}`;
    curves.set(key, [...curves.get(key) ?? [], point]);
  }
  return [...curves.values()];
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const boxAround = ({x, y}, across, up = across) => ({left: x - across, right: x + across, top: y - up, bottom: y + up});

// Small boxes along a line.
function boxesAlong(points) {
  return points.slice(1).flatMap((to, i) => {
    const from = points[i];
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 5);
    return Array.from({length: steps}, (_, n) => boxAround(
        {x: from.x + (to.x - from.x) * n / steps, y: from.y + (to.y - from.y) * n / steps}, 1));
  });
}

// The best free place near any point of a curve. It never covers a label or a point, and a line only if it must.
function placeLabel(plot, curve, width, covered, lines) {
  let best = null;
  for (const [index, point] of curve.entries()) {
    for (const gap of [9, 22, 38]) {
      for (const [across, down] of [[0, 1], [1, 0], [-1, 0], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]]) {
        const reach = across && down ? 0.7 * gap : gap;
        const centre = {x: point.x + across * (reach + width / 2), y: point.y + down * (reach + 7)};
        const box = boxAround(centre, width / 2 + 1, 7);
        const inside = box.left > plot.left && box.right < plot.width && box.top > plot.top - 8 && box.bottom < plot.bottom;
        if (!inside || covered.some((other) => overlap(box, other))) continue;
        // At an end and off the hull, a label is least likely to be taken for another curve's.
        const strangers = ratePoints.filter((other) => !curve.includes(other) && overlap(box, boxAround(other, gap + 12)));
        const cost = gap + 30 * lines.filter((line) => overlap(box, line)).length + 25 * strangers.length +
            (index === curve.length - 1 ? 0 : index === 0 ? 4 : 12) + (isOnHull(point.encode) ? 35 : 0);
        if (!best || cost < best.cost) best = {...box, ...centre, point, gap, cost};
      }
    }
  }
  return best;
}

function drawLabels(plot, curves, lines) {
  const {pen} = plot;
  const dots = ratePoints.map((point) => boxAround(point, 7));
  rateLabels = [];
  for (const curve of curves.filter(([{encode}]) => encode.height)) {
    const text = sizeLabel(curve[0].encode);
    const label = placeLabel(plot, curve, pen.measureText(text).width, [...dots, ...rateLabels], lines);
    if (!label) continue;
    const colour = themeColour(setColourName(curve[0].encode.set));
    const {point} = label;
    const edge = [clamp(point.x, label.left, label.right), clamp(point.y, label.top, label.bottom)];
    if (label.gap > 9) drawLine(pen, themeColour('--muted'), 0.6, [[point.x, point.y], edge]);
    drawText(pen, text, label.x, label.y, 'center', colour);
    rateLabels.push({...label, text});
  }
}

// In rows from the top left. Returns their height.
function drawLegend(pen, width, entries) {
  let [x, y] = [0, 9];
  for (const {text, colour, dashes = [], thickness = 4} of entries) {
    const shortText = shortened(pen, text, width - 40);
    const length = 44 + pen.measureText(shortText).width;
    if (x > 0 && x + length > width) [x, y] = [0, y + 17];
    pen.setLineDash(dashes);
    drawLine(pen, themeColour(colour), thickness, [[x + 2, y], [x + 24, y]]);
    pen.setLineDash([]);
    drawText(pen, shortText, x + 29, y, 'left', themeColour('--text'));
    x += length;
  }
  return entries.length ? y + 11 : 0;
}

function drawRateQuality() {
  const rated = ratedEncodes();
  if (rated.length < 2) return;
  const plot = openPlot(byId('rate'), {left: 52, right: 16});
  const {pen} = plot;
  const sizes = [...new Set([...rated].sort((a, b) => b.width * b.height - a.width * a.height).map(sizeText))];
  const dashesOf = (size) => kDashes[sizes.indexOf(size) % kDashes.length];
  const hullColour = (set) => sets.includes(set) ? setColourName(set) : '--text';
  const hasCurves = curvesOf(rated.map((encode) => ({encode}))).some((curve) => curve.length > 1);
  plot.top += drawLegend(pen, plot.width, [
    ...sets.filter(Boolean).map((set) => ({text: set, colour: setColourName(set)})),
    ...hasCurves ? sizes.map((size) => ({text: size, colour: '--muted', dashes: dashesOf(size), thickness: 1.3})) : [],
  ]);
  plot.top += 14;
  drawText(pen, chosen.metric.name, 2, plot.top - 12, 'left');

  const mean = (encode) => seriesOf(encode).clipValue;
  const tail = (encode) => rated.length <= kFewEncodes ? percentileOf(seriesOf(encode), tailPercent()) ?? mean(encode) : mean(encode);
  const y = drawYAxis(plot, ...padded(...finiteRange([...rated.map(mean), ...rated.map(tail)]), 0.07));
  const [low, high] = padded(Math.log(rated[0].bitrate), Math.log(rated.at(-1).bitrate), 0.06);
  const logScale = linearScale(low, high, plot.left, plot.right);
  const x = (bitrate) => logScale(Math.log(bitrate));
  drawXAxis(plot, x, bitrateTicks(Math.exp(low), Math.exp(high), Math.max(2, (plot.right - plot.left) / 80)));

  ratePoints = rated.map((encode) => ({encode, x: x(encode.bitrate), y: y(mean(encode))}));
  const curves = curvesOf(ratePoints);
  const trace = (colour, width, points) => drawLine(pen, themeColour(colour), width, points.map((point) => [point.x, point.y]));
  const lines = curves.flatMap(boxesAlong);
  for (const hull of chosen.metric.rates.hulls) {
    const points = hull.encodes.map((index) => ratePoints.find(({encode}) => encode === encodes[index]));
    trace(hullColour(hull.set), 3.5, points);
    lines.push(...boxesAlong(points));
  }
  for (const curve of curves) {
    pen.setLineDash(dashesOf(sizeText(curve[0].encode)));
    trace(setColourName(curve[0].encode.set), 1.2, curve);
  }
  pen.setLineDash([]);
  for (const point of ratePoints) {
    const {encode} = point;
    const colour = setColourName(encode.set);
    const end = {x: point.x, y: y(tail(encode))};
    if (end.y !== point.y) trace(colour, 1, [point, end, {...end, x: end.x - 4}, {...end, x: end.x + 4}]);
    lines.push(...boxesAlong([point, end]));
    if (encode === chosen.encode) {
      drawDot(pen, themeColour('--text'), point.x, point.y, 8);
      drawDot(pen, themeColour('--card'), point.x, point.y, 6.5);
    }
    drawDot(pen, themeColour(colour), point.x, point.y, isOnHull(encode) ? 5 : 4);
    if (!isOnHull(encode)) drawDot(pen, themeColour('--card'), point.x, point.y, 2.5);
  }
  drawLabels(plot, curves, lines);
  byId('rate-hint').textContent = `Mean ${chosen.metric.name}` +
      (rated.length <= kFewEncodes ? `, with a whisker to p${tailPercent()}.` : '.') +
      (chosen.metric.rates.hulls.length ? ' A bold line is a convex hull: a hollow point is beaten by a mix of those on it.' : '') +
      ' Click a point to choose its encode.';
}

function showRateTables() {
  const signed = (value, decimals) => value === null ? '\u2013' : `${value < 0 ? '\u2212' : '+'}${Math.abs(value).toFixed(decimals)}`;
  const isolated = (text) => element('bdi', {}, text);
  const part = (id, title, headings, rows, exported) => !rows.length ? [] : [element(
      'div', {id},
      element('div', {className: 'card-head'}, element('h3', {}, ...title), element('div', {className: 'buttons'},
              element('button', {type: 'button', onclick: () => exportTable(id, exported)}, 'CSV'))),
      table(headings, rows))];
  const {bdRates} = report;
  const {crossovers} = chosen.metric.rates;
  const named = (set) => crossovers[0]?.set ? [set] : [];
  byId('rate-tables').replaceChildren(
      ...part('bd-rates', ['BD-rate against ', isolated(bdRates[0]?.anchor)], ['Set', 'Score', 'BD-rate', 'Over', 'BD-score'],
              bdRates.map(({test, score, percent, from, to, bdScore}) => {
                const decimals = Math.abs(to) < 2 ? 4 : 2;
                return [element('span', {}, patch(setColourName(test)), isolated(test)), isolated(score), element('b', {}, `${signed(percent, 2)}%`),
                        `${from.toFixed(decimals)} to ${to.toFixed(decimals)}`, signed(bdScore, decimals)];
              }),
              [['anchor', 'test', 'score', 'percent', 'from', 'to', 'bd_score'],
               ...bdRates.map(({anchor, test, score, percent, from, to, bdScore}) => [anchor, test, score, percent, from, to, bdScore])]),
      ...part('crossovers', ['Where the best size changes'], [...named('Set'), 'Below', 'Above', 'Bitrate', chosen.metric.name],
              crossovers.map(({set, below, above, bitrate, score}) => [
                ...named(element('span', {}, patch(setColourName(set)), isolated(set))), sizeText(below), sizeText(above),
                bitrateText(bitrate), scoreText(score)]),
              [['set', 'below', 'above', 'bitrate', chosen.metric.name],
               ...crossovers.map(({set, below, above, bitrate, score}) => [set, sizeText(below), sizeText(above), bitrate, score])]),
      ...report.bdErrors.map((text) => element('p', {className: 'notice error'}, text)));
}

// The chart stands before the verdicts, so it tells of them.
function showRateVerdict() {
  const judged = report.outcomes.filter(({verdict}) => verdict);
  const failed = judged.filter(({verdict}) => verdict === 'fail').length;
  const textContent = failed ? `${failed} of ${judged.length} encodes fail their checks` : judged.length ? 'All encodes pass their checks' : '';
  Object.assign(byId('rate-verdict'), {textContent, className: failed ? 'fail' : 'pass'});
}

function listenToRates() {
  const canvas = byId('rate');
  const tip = byId('rate-tip');
  const pointUnder = ({offsetX, offsetY}) => {
    const distance = ({x, y}) => Math.hypot(x - offsetX, y - offsetY);
    return ratePoints.filter((point) => distance(point) < 16).sort((a, b) => distance(a) - distance(b))[0];
  };
  canvas.onpointermove = (event) => {
    const point = pointUnder(event);
    tip.hidden = !point;
    canvas.style.cursor = point ? 'pointer' : '';
    if (!point) return;
    const {encode, x, y} = point;
    tip.replaceChildren(element('div', {}, patch(setColourName(encode.set)), nameOf(encode), element('b', {}, scoreText(seriesOf(encode).clipValue))),
                        element('p', {className: 'muted'}, `${sizeText(encode)} \u00b7 ${bitrateText(encode.bitrate)}`));
    Object.assign(tip.style, {left: `${clamp(x + 12, 0, canvas.clientWidth - tip.offsetWidth)}px`, top: `${y + 14}px`});
  };
  canvas.onpointerleave = () => { tip.hidden = true; };
  canvas.onclick = (event) => pointUnder(event) && choose({encode: pointUnder(event).encode});
}
