// Scores over time, with zoom and hover. Frames that share a pixel are drawn as their mean and their range,
// so that one bad frame shows even in a whole film.

const kFewestFrames = 8;
const kClockSteps = [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];  // seconds

const whole = {first: clip.first, last: Math.max(clip.last, clip.first + 1)};
const view = {...whole};
let timelineX;  // from frame to pixel, as last drawn
let timelineY;  // from score to pixel
let overviewX;

// For each pixel column that has a finite score: its position, and the least, greatest and mean score.
// The line does not lead to a column that is `apart`: a gap or a score that is not finite comes before it.
function columnsOf(encode, span, x) {
  const {values} = seriesOf(encode);
  const end = Math.min(values.length, rowAt(encode, span.last) + 1);
  const columns = [];
  let column;
  let apart = true;
  let gap = 0;
  for (let row = Math.max(0, rowAt(encode, span.first) - 1); row < end; row++) {
    const value = values[row];
    for (; encode.gaps[gap]?.first < encode.frames[row]; gap++) apart = true;
    if (!Number.isFinite(value)) {
      apart = true;
      continue;
    }
    const position = x(encode.frames[row]);
    if (!column || Math.floor(position) !== Math.floor(column.x)) {
      columns.push(column = {x: position, low: value, high: value, sum: 0, count: 0, apart});
    }
    apart = false;
    column.low = Math.min(column.low, value);
    column.high = Math.max(column.high, value);
    column.sum += value;
    column.count++;
  }
  return columns;
}

function rangeOf(columns) {
  return padded(columns.reduce((low, column) => Math.min(low, column.low), Infinity),
                columns.reduce((high, column) => Math.max(high, column.high), -Infinity));
}

function drawColumns(pen, encode, columns, y, width) {
  const colour = colourOf(encode);
  Object.assign(pen, {fillStyle: colour, globalAlpha: encode === chosen.encode ? 0.4 : 0.2});
  for (const {x, low, high} of columns) pen.fillRect(Math.floor(x), y(high), 1, y(low) - y(high));
  pen.globalAlpha = encode === chosen.encode ? 1 : 0.75;
  const pieces = [];
  for (const {x, sum, count, apart} of columns) {
    if (apart) pieces.push([]);
    pieces.at(-1).push([x, y(sum / count)]);
  }
  for (const points of pieces) {
    drawLine(pen, colour, width, points);
    if (columns.length < 100 || points.length === 1) for (const point of points) drawDot(pen, colour, ...point, 2.2);
  }
  pen.globalAlpha = 1;
}

function timeTicks(most) {
  if (!clip.rate) {
    const step = Math.max(1, roundStep((view.last - view.first) / most));
    return multiples(step, view.first, view.last).map((frame) => [frame, countText(frame)]);
  }
  const least = (view.last - view.first) / clip.rate / most;
  const step = kClockSteps.find((seconds) => seconds >= least) ?? 3600 * roundStep(least / 3600);
  const label = (seconds) => clockText(seconds, step < 0.1 ? 2 : step < 1 ? 1 : 0, clip.last / clip.rate >= 3600);
  return multiples(step, view.first / clip.rate, view.last / clip.rate).map((s) => [s * clip.rate, label(s)]);
}

function drawTimeline() {
  const lanes = findingLanes();
  const top = 10 + lanes.length * kLaneHeight;
  byId('timeline').parentNode.style.setProperty('--top', `${top}px`);
  const plot = openPlot(byId('timeline'), {top});
  const {pen} = plot;
  timelineX = linearScale(view.first, view.last, plot.left, plot.right);
  // The chosen encode goes on top.
  const drawn = drawnEncodes().sort((a, b) => (a === chosen.encode) - (b === chosen.encode));
  const columns = drawn.map((encode) => columnsOf(encode, view, timelineX));
  const limits = shownLimits();
  timelineY = drawYAxis(plot, ...rangeOf([...columns.flat(), ...limits.map(({limit}) => ({low: limit, high: limit}))]));
  drawXAxis(plot, timelineX, timeTicks(Math.max(2, (plot.right - plot.left) / 90)));
  pen.beginPath();
  pen.rect(plot.left - 3, 0, plot.right - plot.left + 6, plot.bottom);
  pen.clip();
  drawBands(plot, timelineX);
  drawFindings(plot, timelineX, lanes);
  drawLimits(plot, timelineY, limits);
  drawn.forEach((encode, i) => drawColumns(pen, encode, columns[i], timelineY, encode === chosen.encode ? 1.7 : 1.1));

  const last = Math.min(clip.last, Math.floor(view.last));
  byId('timeline-span').textContent =
      `${chosen.metric.name}, frames ${countText(Math.ceil(view.first))} to ${countText(last)}`;
  byId('timeline-legend').replaceChildren(...isLadder ? drawnEncodes().map((encode) => element('span', {}, swatch(encode), nameOf(encode))) : []);
  byId('timeline-hint').textContent =
      'Drag to zoom, or turn the wheel with Ctrl held.' + (markedStretch() ? ' The blue band is the worst stretch.' : '') +
      (report.stride > 1 ? ` Each score is the worst of ${report.stride} frames.` : '') +
      (chosen.encode.gaps.length ? ' Red bands are frames with no score.' : '') +
      (lanes.length ? ` The bars above are the findings${isLadder ? ' of the chosen encode' : ''}.` : '') +
      (columns.flat().some(({count}) => count > 1) ? ' The line is the mean of the frames in a pixel, and the band their range.' : '');
  drawOverview();
}

function drawOverview() {
  const plot = openPlot(byId('overview'), {top: 4, bottom: 4});
  const {pen, top, bottom} = plot;
  overviewX = linearScale(whole.first, whole.last, plot.left, plot.right);
  const box = [overviewX(view.first), top - 3, Math.max(2, overviewX(view.last) - overviewX(view.first)), bottom - top + 6];
  pen.fillStyle = themeColour('--chosen');
  pen.fillRect(...box);
  if (seriesOf(chosen.encode)) {
    const columns = columnsOf(chosen.encode, whole, overviewX);
    drawColumns(pen, chosen.encode, columns, linearScale(...rangeOf(columns), bottom, top), 1);
  }
  Object.assign(pen, {strokeStyle: themeColour('--muted'), lineWidth: 1});
  if (view.first > whole.first || view.last < whole.last) pen.strokeRect(...box);
}

function showFrames(first, last) {
  const span = Math.min(Math.max(last - first, kFewestFrames), whole.last - whole.first);
  view.first = clamp((first + last - span) / 2, whole.first, whole.last - span);
  view.last = view.first + span;
  hideHover();
  drawTimeline();
}

// With two seconds on either side.
function showAround(first, end) {
  const margin = 2 * (chosen.encode.frameRate || 25);
  showFrames(first - margin, end + margin);
  byId('timeline').scrollIntoView({block: 'nearest'});
}

function zoom(factor, centre = (view.first + view.last) / 2) {
  showFrames(centre - (centre - view.first) * factor, centre + (view.last - centre) * factor);
}

const pan = (frames) => showFrames(view.first + frames, view.last + frames);

// The chosen encode's worst frame under a pixel, or else its nearest, which may lie in a gap.
function frameUnder(pixel) {
  const encode = seriesOf(chosen.encode) ? chosen.encode : encodesWithSeries()[0];
  const {values} = seriesOf(encode);
  const frame = clamp(timelineX.invert(pixel), view.first, view.last);
  const nearest = Math.round(frame);
  if (encode.gaps.some(({first, end}) => nearest >= first && nearest < end)) return nearest;
  const after = Math.min(rowAt(encode, frame), values.length - 1);
  let best = after > 0 && frame - encode.frames[after - 1] < encode.frames[after] - frame ? after - 1 : after;
  const sign = chosen.metric.lowerIsBetter ? -1 : 1;
  const end = rowAt(encode, timelineX.invert(pixel + 1.5));
  for (let row = rowAt(encode, timelineX.invert(pixel - 1.5)); row < end; row++) {
    if (sign * values[row] < sign * values[best]) best = row;
  }
  return encode.frames[best];
}

function showHover(frame) {
  const lines = drawnEncodes().map((encode) => {
    const row = rowAt(encode, frame + 1) - 1;
    const score = frame - encode.frames[row] < report.stride ? seriesOf(encode).values[row] : null;
    const label = isLadder ? nameOf(encode) : element('bdi', {}, chosen.metric.name);
    return element('div', {}, swatch(encode), label, element('b', {}, scoreText(score)));
  });
  const findings = findingsAt(frame).map(({kind, code}) => element('p', {className: kind}, `${kind}: ${code}`));
  const tooltip = byId('tooltip');
  const heading = [`frame ${countText(frame)}`, timeText(frame, clip.rate)].filter(Boolean).join(' \u00b7 ');
  tooltip.replaceChildren(element('p', {className: 'muted'}, heading), ...lines, ...findings);
  tooltip.hidden = byId('crosshair').hidden = false;
  const x = timelineX(clamp(frame, view.first, view.last));
  const fits = x + 14 + tooltip.offsetWidth < byId('timeline').clientWidth;
  tooltip.style.left = `${fits ? x + 14 : Math.max(0, x - 14 - tooltip.offsetWidth)}px`;
  byId('crosshair').style.left = `${x}px`;
}

function hideHover() {
  byId('tooltip').hidden = byId('crosshair').hidden = true;
}

function listenToTimeline() {
  const canvas = byId('timeline');
  const selection = byId('selection');
  let dragStart = null;
  const endDrag = () => { dragStart = null; selection.hidden = true; };
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    dragStart = event.offsetX;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = ({offsetX}) => {
    showHover(frameUnder(offsetX));
    if (dragStart === null) return;
    const x = clamp(offsetX, 0, canvas.clientWidth);
    selection.hidden = false;
    Object.assign(selection.style, {left: `${Math.min(dragStart, x)}px`, width: `${Math.abs(x - dragStart)}px`});
  };
  canvas.onpointerup = ({offsetX}) => {
    if (dragStart !== null && Math.abs(offsetX - dragStart) > 4) {
      showFrames(timelineX.invert(Math.min(dragStart, offsetX)), timelineX.invert(Math.max(dragStart, offsetX)));
    }
    endDrag();
  };
  canvas.onpointercancel = endDrag;
  canvas.onpointerleave = hideHover;
  canvas.addEventListener('wheel', (event) => {
    if (!event.ctrlKey && !event.metaKey) return;  // the plain wheel scrolls the page
    event.preventDefault();
    zoom(Math.exp(clamp(event.deltaY, -50, 50) / 100), timelineX.invert(event.offsetX));
  }, {passive: false});

  const keys = new Map([
    ['+', byId('zoom-in').onclick = () => zoom(0.5)],
    ['-', byId('zoom-out').onclick = () => zoom(2)],
    ['Escape', byId('zoom-all').onclick = canvas.ondblclick = () => showFrames(whole.first, whole.last)],
    ['ArrowLeft', () => pan((view.first - view.last) / 4)],
    ['ArrowRight', () => pan((view.last - view.first) / 4)],
  ]);
  canvas.onkeydown = (event) => {
    if (!keys.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys.get(event.key)();
  };

  const overview = byId('overview');
  overview.onpointerdown = overview.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    overview.setPointerCapture(event.pointerId);
    pan(overviewX.invert(event.offsetX) - (view.first + view.last) / 2);
  };
}
