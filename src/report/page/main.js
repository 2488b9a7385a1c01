// The page's text and tables, and its start.

const kNoticesShown = 6;

function table(headings, rows) {
  return element('table', {},
                 element('thead', {}, element('tr', {}, ...headings.map((heading) => element('th', {}, heading)))),
                 element('tbody', {}, ...rows.map((cells) => element('tr', {}, ...cells.map((cell) => element('td', {}, cell))))));
}

const link = (onclick, ...children) => element('button', {type: 'button', className: 'link', onclick}, ...children);

function showHeader() {
  document.title = `${report.title} \u2013 Acuity report`;
  byId('title').textContent = report.title;
  const frames = Math.max(...encodes.map((encode) => encode.frames.length));
  byId('subtitle').textContent = [
    report.subtitle,
    `${countText(frames)} frame${frames === 1 ? '' : 's'} scored`,
    clip.rate && `${clockText((clip.last + 1 - clip.first) / clip.rate, 1)} at ${+clip.rate.toFixed(3)} fps`,
    !isLadder && encodes[0].bitrate && bitrateText(encodes[0].bitrate),
  ].filter(Boolean).join(' \u00b7 ');
  byId('footer').textContent = `Made by Acuity ${report.version}. The page is one file, and loads nothing.`;
}

function showNotices() {
  const lines = report.notices.map(
      ({kind, label, text}) => element('p', {className: `notice ${kind}`}, element('b', {}, label), text));
  const rest = lines.splice(kNoticesShown);
  if (rest.length) lines.push(element('details', {}, element('summary', {}, `${rest.length} more`), ...rest));
  byId('notices').replaceChildren(...lines);
}

// Pairs of heading and value.
function figuresOf(series) {
  const worst = chosen.metric.lowerIsBetter ? ['Highest', series?.max] : ['Lowest', series?.min];
  const percents = chosen.metric.lowerIsBetter ? [95, 99] : [5, 1];
  return [
    ['Mean', series?.mean], ['Harmonic mean', series?.harmonicMean], ['Median', series?.median],
    ...[...new Set([...percents, ...report.percentiles])].map((p) => [`p${p}`, series && percentileOf(series, p)]),
    worst, ['Std. deviation', series?.stddev],
  ].map(([heading, value]) => [heading, scoreText(value)]);
}

function showFigures() {
  byId('tiles').hidden = byId('encode-choice').hidden = byId('ladder').hidden = true;
  if (!isLadder) {
    byId('tiles').hidden = false;
    byId('tiles').replaceChildren(...figuresOf(seriesOf(chosen.encode)).map(
        ([heading, value]) => element('div', {}, element('dt', {}, heading), element('dd', {}, value))));
    return;
  }
  const ladder = table(['Encode', 'Size', 'Bitrate', ...figuresOf().map(([heading]) => heading)], encodes.map((encode) => [
    link(null, swatch(encode), nameOf(encode)), encode.width ? `${encode.width}\u00d7${encode.height}` : '\u2013',
    bitrateText(encode.bitrate), ...figuresOf(seriesOf(encode)).map(([, value]) => value),
  ]));
  encodes.forEach((encode, i) => Object.assign(
      ladder.tBodies[0].rows[i], {className: encode === chosen.encode ? 'chosen' : '', onclick: () => choose({encode})}));
  byId('ladder').replaceChildren(ladder);
  byId('encode-choice').hidden = byId('ladder').hidden = false;
}

function showWorst() {
  const series = seriesOf(chosen.encode);
  byId('worst-card').hidden = !series?.worstFrames.length;
  if (byId('worst-card').hidden) return;
  const rate = chosen.encode.frameRate;
  const jump = (first, end, frame) => link(() => {
    showAround(first, end);
    showHover(frame);
  }, timeText(first, rate) || 'show');
  // A ladder's row of cards is narrower, so the two lists stand above each other.
  const compact = !byId('rate-card').hidden;
  const most = compact ? 4 : 8;
  byId('worst-card').classList.toggle('compact', compact);
  byId('worst-owner').replaceChildren(isLadder ? nameOf(chosen.encode) : '');
  byId('worst').replaceChildren(
      table(['Stretch', 'Frames', 'Mean'], series.worstStretches.slice(0, most).map(({first, end, mean}) => [
        jump(first, end, first), `${countText(first)}\u2013${countText(end - 1)}`, scoreText(mean)])),
      table(['Single frame', 'Number', 'Score'], series.worstFrames.slice(0, most).map(({frame, score}) => [
        jump(frame, frame, frame), countText(frame), scoreText(score)])));
}

function showFacts() {
  byId('facts-owner').replaceChildren(isLadder ? nameOf(chosen.encode) : '');
  byId('facts').replaceChildren(...chosen.encode.facts.flatMap(
      ({label, lines}) => [element('dt', {}, label), ...lines.map((line) => element('dd', {}, line))]));
}

function drawCharts() {
  drawTimeline();
  drawDistribution();
  drawRateQuality();
}

function choose(changes) {
  Object.assign(chosen, changes);
  if (changes.metric) showOutcomes();
  byId('encode').selectedIndex = encodes.indexOf(chosen.encode);
  byId('rate-card').hidden = ratedEncodes().length < 2;
  showFigures();
  showWorst();
  showViewer();
  showFacts();
  drawCharts();
}

function listenToControls() {
  byId('encode').append(...encodes.map(({name}) => element('option', {}, name)));
  byId('encode').onchange = ({target}) => choose({encode: encodes[target.selectedIndex]});
  byId('metric').append(...report.metrics.map(({name}) => element('option', {}, name)));
  byId('metric').onchange = ({target}) => choose({metric: report.metrics[target.selectedIndex]});

  const theme = document.documentElement.classList;
  const system = matchMedia('(prefers-color-scheme: dark)');
  theme.toggle('dark', system.matches);
  system.onchange = () => { theme.toggle('dark', system.matches); drawCharts(); };
  byId('theme').onclick = () => { theme.toggle('dark'); drawCharts(); };

  let width = document.body.clientWidth;
  new ResizeObserver(() => {
    if (width === document.body.clientWidth) return;
    width = document.body.clientWidth;
    drawCharts();
  }).observe(document.body);
}

listenToControls();
listenToTimeline();
listenToViewer();
showHeader();
showOutcomes();
showNotices();
choose({});
