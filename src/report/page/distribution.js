// The distribution of scores.

function finiteRange(values) {
  let low = Infinity;
  let high = -Infinity;
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}

function distributionOf(encode) {
  const {quantiles, values} = seriesOf(encode);
  return quantiles ? new Float32Array(decodeBytes(quantiles).buffer) : values;
}

// One histogram for each encode, on a common axis.
function drawDistribution() {
  const canvas = byId('distribution');
  const drawn = drawnEncodes();
  canvas.style.height = `${Math.max(240, 36 + 26 * drawn.length)}px`;
  const plot = openPlot(canvas, {left: isLadder ? Math.min(170, canvas.clientWidth / 4) : 10});
  const {pen} = plot;
  const [low, high] = padded(...finiteRange(drawn.flatMap((encode) => finiteRange(distributionOf(encode)))), 0.03);
  const x = linearScale(low, high, plot.left, plot.right);
  drawXAxis(plot, x, numberTicks(low, high, Math.max(2, (plot.right - plot.left) / 45)));

  const frames = Math.max(1, ...drawn.map((encode) => encode.frames.length));
  const bins = Math.ceil(Math.min(Math.max(isLadder ? 50 : 12, 2.5 * Math.sqrt(frames)), (plot.right - plot.left) / 5));
  const binWidth = (plot.right - plot.left) / bins;
  const rowHeight = (plot.bottom - plot.top) / drawn.length;
  drawn.forEach((encode, index) => {
    const series = seriesOf(encode);
    const counts = new Array(bins).fill(0);
    for (const value of distributionOf(encode)) {
      if (Number.isFinite(value)) counts[Math.floor((value - low) / (high - low) * bins)]++;
    }
    const base = plot.top + (index + 1) * rowHeight;
    const unit = (rowHeight - 8) / Math.max(...counts);
    Object.assign(pen, {fillStyle: colourOf(encode), globalAlpha: encode === chosen.encode ? 0.9 : 0.6});
    counts.forEach((count, bin) => {
      // The rare bad frames matter most, so no bar is too low to see.
      if (count) pen.fillRect(plot.left + bin * binWidth, base, binWidth - 1, -Math.max(2, count * unit));
    });
    pen.globalAlpha = 1;
    for (const [value, dashes] of [[series.median, []], [percentileOf(series, tailPercent()), [3, 3]]]) {
      pen.setLineDash(dashes);
      if (value !== null) drawLine(pen, themeColour('--text'), 1, [[x(value), base], [x(value), base - rowHeight + 6]]);
    }
    pen.setLineDash([]);
    if (isLadder) drawText(pen, shortened(pen, encode.name, plot.left - 8), plot.left - 8, base - rowHeight / 2 + 3, 'right');
  });
  byId('distribution-hint').textContent = `Frames at each score. The solid line is the median, the dashed one p${tailPercent()}.`;
}
