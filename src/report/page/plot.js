// What the charts share: a canvas at the screen's resolution, scales, ticks and axes.

const themeColour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const colourOf = (encode) => themeColour(colourName(encode));

function openPlot(canvas, {left = 48, right = 10, top = 10, bottom = 26} = {}) {
  const {clientWidth: width, clientHeight: height} = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${getComputedStyle(document.body).fontFamily}`;
  pen.lineJoin = 'round';
  return {pen, width, left, top, right: Math.max(left + 1, width - right), bottom: height - bottom};
}

function linearScale(low, high, from, to) {
  const scale = (value) => from + (value - low) / (high - low) * (to - from);
  scale.invert = (position) => low + (position - from) / (to - from) * (high - low);
  return scale;
}

// Widens a range by a margin. It also gives flat and empty data an axis.
function padded(low, high, share = 0.06) {
  if (!(low <= high)) return [0, 1];
  const margin = high - low > Math.abs(high) * 1e-6 ? (high - low) * share : Math.abs(high) / 100 || 1;
  return [low - margin, high + margin];
}

// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from({length: clamp(Math.floor(high / step) - first + 1, 0, 200)}, (_, i) => (first + i) * step);
}

// Pairs of value and label.
function numberTicks(low, high, most) {
  const step = roundStep((high - low) / most);
  const decimals = clamp(-Math.floor(Math.log10(step)), 0, 8);
  return multiples(step, low, high).map((value) => [value, value.toFixed(decimals)]);
}

function drawLine(pen, colour, width, points) {
  Object.assign(pen, {strokeStyle: colour, lineWidth: width});
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.stroke();
}

function drawDot(pen, colour, x, y, radius) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function drawText(pen, text, x, y, textAlign, colour = themeColour('--muted')) {
  Object.assign(pen, {textAlign, textBaseline: 'middle', fillStyle: colour});
  pen.fillText(text, x, y);
}

// Keeps the end, where the names of a ladder's files differ.
function shortened(pen, text, width) {
  const letters = [...text];
  if (pen.measureText(text).width <= width) return text;
  while (letters.length > 1 && pen.measureText(`\u2026${letters.join('')}`).width > width) letters.shift();
  return `\u2026${letters.join('')}`;
}

function drawXAxis(plot, scale, ticks) {
  for (const [value, label] of ticks) {
    const x = Math.round(scale(value)) + 0.5;
    drawLine(plot.pen, themeColour('--grid'), 1, [[x, plot.top], [x, plot.bottom]]);
    const half = plot.pen.measureText(label).width / 2;
    drawText(plot.pen, label, clamp(x, half, plot.width - half), plot.bottom + 13, 'center');
  }
}

function drawYAxis(plot, low, high) {
  const scale = linearScale(low, high, plot.bottom, plot.top);
  for (const [value, label] of numberTicks(low, high, (plot.bottom - plot.top) / 30)) {
    const y = Math.round(scale(value)) + 0.5;
    drawLine(plot.pen, themeColour('--grid'), 1, [[plot.left, y], [plot.right, y]]);
    drawText(plot.pen, label, plot.left - 8, y, 'right');
  }
  return scale;
}
