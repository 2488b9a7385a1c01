// The distribution of scores, and a ladder's rate-quality curve.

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

// One histogram for each encode, on a common axis.
function drawDistribution() {
  const canvas = byId('distribution');
  const drawn = encodesWithSeries();
  canvas.style.height = `${Math.max(240, 36 + 26 * drawn.length)}px`;
  const plot = openPlot(canvas, {left: isLadder ? 88 : 10});
  const {pen} = plot;
  const [low, high] = padded(...finiteRange(drawn.flatMap((encode) => finiteRange(seriesOf(encode).values))), 0.03);
  const x = linearScale(low, high, plot.left, plot.right);
  drawXAxis(plot, x, numberTicks(low, high, Math.max(2, (plot.right - plot.left) / 45)));

  const frames = Math.max(...drawn.map((encode) => encode.frames.length));
  const bins = Math.ceil(Math.min(Math.max(isLadder ? 50 : 12, 2.5 * Math.sqrt(frames)), (plot.right - plot.left) / 5));
  const binWidth = (plot.right - plot.left) / bins;
  const rowHeight = (plot.bottom - plot.top) / drawn.length;
  drawn.forEach((encode, index) => {
    const series = seriesOf(encode);
    const counts = new Array(bins).fill(0);
    for (const value of series.values) {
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

function bitrateTicks(low, high, most) {
  const fine = [];
  for (let power = 10 ** Math.floor(Math.log10(low)); power <= high; power *= 10) fine.push(power, 2 * power, 5 * power);
  let values = fine.filter((value) => value >= low && value <= high);
  if (values.length < 2) values = numberTicks(low, high, most).map(([value]) => value);
  const stride = Math.ceil(values.length / most);
  return values.filter((_, i) => i % stride === 0).map((value) => [value, bitrateText(value)]);
}

function ratedEncodes() {
  const rated = encodesWithSeries().filter((encode) => encode.bitrate > 0 && seriesOf(encode).mean !== null);
  return rated.sort((a, b) => a.bitrate - b.bitrate);
}

function drawRateQuality() {
  const rungs = ratedEncodes();
  if (rungs.length < 2) return;
  const plot = openPlot(byId('rate'), {left: 42, top: 16});
  const {pen} = plot;
  const mean = (encode) => seriesOf(encode).mean;
  const tail = (encode) => percentileOf(seriesOf(encode), tailPercent()) ?? mean(encode);
  const y = drawYAxis(plot, ...padded(...finiteRange([...rungs.map(mean), ...rungs.map(tail)]), 0.1));
  const [low, high] = padded(Math.log(rungs[0].bitrate), Math.log(rungs.at(-1).bitrate), 0.12);
  const logScale = linearScale(low, high, plot.left, plot.right);
  const x = (bitrate) => logScale(Math.log(bitrate));
  drawXAxis(plot, x, bitrateTicks(Math.exp(low), Math.exp(high), Math.max(2, (plot.right - plot.left) / 62)));

  // The curve joins the rungs that no cheaper one beats.
  const sign = chosen.metric.lowerIsBetter ? -1 : 1;
  const efficient = rungs.filter((encode, i) => rungs.slice(0, i).every((cheaper) => sign * mean(cheaper) < sign * mean(encode)));
  drawLine(pen, themeColour('--muted'), 1.3, efficient.map((encode) => [x(encode.bitrate), y(mean(encode))]));
  for (const encode of rungs) {
    const [across, top, end] = [x(encode.bitrate), y(mean(encode)), y(tail(encode))];
    drawLine(pen, colourOf(encode), 1.5, [[across, top], [across, end], [across - 4, end], [across + 4, end]]);
    drawDot(pen, colourOf(encode), across, top, encode === chosen.encode ? 6 : 4.5);
    if (encode.height) drawText(pen, `${encode.height}p`, across - 4, top - 13, 'center', themeColour('--text'));
  }
  byId('rate-hint').textContent = `Mean ${chosen.metric.name}, with a whisker to p${tailPercent()}.` +
      (efficient.length < rungs.length ? ' A rung off the line is beaten by a cheaper one.' : '');
}
