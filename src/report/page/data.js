// The embedded results, what the reader has chosen, and how both are put into words.
'use strict';

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId('data').textContent);
const encodes = report.encodes;
const isLadder = encodes.length > 1;
for (const outcome of report.outcomes) {
  outcome.encode = encodes[outcome.encode];  // undefined if it has no scores
  if (outcome.encode) Object.assign(outcome.encode, {verdict: outcome.verdict, findings: outcome.findings});
}
const chosen = {encode: encodes.find(({verdict}) => verdict === 'fail') ?? encodes[0], metric: report.metrics[0]};
const sets = [...new Set(encodes.map(({set}) => set))];
const kColours = 8;
const kFewEncodes = 4;

// The encodes that the timeline and the distribution draw, each with the number of its colour.
const shown = new Map();

// It takes the colour of its set if that is free, and otherwise one that no set has.
function show(encode) {
  if (shown.has(encode)) return;
  const colours = Array.from({length: kColours}, (_, i) => (sets.length + i) % kColours);
  const taken = new Set(shown.values());
  shown.set(encode, [sets.indexOf(encode.set) % kColours, ...colours].find((colour) => !taken.has(colour)) ?? shown.size % kColours);
}

// Of many encodes, the chosen one and its nearest rival in each other set.
function showAtFirst() {
  if (encodes.length <= kFewEncodes) return encodes.forEach(show);
  const distance = ({bitrate}) => Math.abs(Math.log((bitrate || 1) / (chosen.encode.bitrate || 1)));
  show(chosen.encode);
  for (const set of sets.filter((name) => name !== chosen.encode.set).slice(0, kFewEncodes - 1)) {
    show(encodes.filter((encode) => encode.set === set).sort((a, b) => distance(a) - distance(b))[0]);
  }
}
showAtFirst();

// Children that are strings become text nodes, which is what keeps file names from being markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Isolated, so that a name written right to left does not reorder its neighbours.
const nameOf = (encode) => element('bdi', {}, encode.name);
const setColourName = (set) => `--series-${sets.indexOf(set) % kColours}`;
const colourName = (encode) => shown.has(encode) ? `--series-${shown.get(encode)}` : '--line';

function patch(colour) {
  const node = element('span', {className: 'swatch'});
  node.style.background = `var(${colour})`;
  return node;
}

const swatch = (encode) => patch(colourName(encode));

function decodeBytes(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

for (const encode of encodes) {
  encode.frames = new Float64Array(encode.frameRuns.reduce((rows, run) => rows + run.count, 0));
  let row = 0;
  for (const {first, step, count} of encode.frameRuns) {
    for (let i = 0; i < count; i++) encode.frames[row++] = first + i * step;
  }
}

// It takes in the frames that an encode lacks at its start or its end.
const clip = {
  first: Math.min(...encodes.map(({frames, gaps}) => Math.min(frames[0], gaps[0]?.first ?? Infinity))),
  last: Math.max(...encodes.map(({lastFrame, gaps}) => Math.max(lastFrame, (gaps.at(-1)?.end ?? 0) - 1))),
  // One time axis serves all encodes only if they agree. Otherwise, and without a rate, it counts frames.
  rate: encodes.every((encode) => encode.frameRate === encodes[0].frameRate) ? encodes[0].frameRate : 0,
};

// Undefined if the encode lacks the chosen metric. Scores are decoded on first use.
function seriesOf(encode) {
  const series = encode.series.find((candidate) => candidate.name === chosen.metric.name);
  if (series && !series.values) series.values = new Float32Array(decodeBytes(series.base64).buffer);
  return series;
}

const encodesWithSeries = () => encodes.filter(seriesOf);
const drawnEncodes = () => encodesWithSeries().filter((encode) => shown.has(encode));

// The percentile that 1 frame in 100 is worse than.
const tailPercent = () => chosen.metric.lowerIsBetter ? 99 : 1;
const percentileOf = (series, percent) => series.percentiles.find(([p]) => p === percent)?.[1];

// The first row whose frame number is not below `frame`.
function rowAt(encode, frame) {
  let low = 0;
  for (let high = encode.frames.length; low < high;) {
    const middle = (low + high) >> 1;
    if (encode.frames[middle] < frame) low = middle + 1; else high = middle;
  }
  return low;
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const countText = (count) => count.toLocaleString('en-US');

function scoreText(score, metric = chosen.metric) {
  if (score === null || score === undefined || Number.isNaN(score)) return '\u2013';
  return Number.isFinite(score) ? score.toFixed(metric.decimals) : `${score < 0 ? '\u2212' : ''}\u221e`;
}

function bitrateText(bitrate) {
  if (!bitrate) return '\u2013';
  return bitrate >= 999500 ? `${+(bitrate / 1e6).toPrecision(3)} Mb/s` : `${+(bitrate / 1e3).toPrecision(3)} kb/s`;
}

const sizeText = ({width, height}) => width ? `${width}\u00d7${height}` : '\u2013';

function clockText(seconds, decimals, withHours = seconds >= 3600) {
  const text = new Date(Math.round(seconds % 86400 * 1000)).toISOString().slice(14, decimals ? 20 + decimals : 19);
  return withHours ? `${Math.floor(Math.round(seconds * 1000) / 3.6e6)}:${text}` : text;
}

// Empty where the frame rate is not known.
const timeText = (frame, rate) => rate ? clockText(frame / rate, 3, clip.last / rate >= 3600) : '';
