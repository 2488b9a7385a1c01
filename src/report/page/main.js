// The page's text and tables, and its start.

const kNoticesShown = 6;
const kMomentsShown = 8;

function table(headings, rows) {
  return element('table', {},
                 element('thead', {}, element('tr', {}, ...headings.map((heading) => element('th', {}, heading)))),
                 element('tbody', {}, ...rows.map((cells) => element('tr', {}, ...cells.map((cell) => element('td', {}, cell))))));
}

const link = (onclick, ...children) => element('button', {type: 'button', className: 'link', onclick}, ...children);

function showHeader() {
  document.title = `${report.title} \u2013 Acuity report`;
  byId('title').textContent = report.title;
  const frames = Math.max(...encodes.map(({rows}) => rows));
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

function showWorst() {
  const series = seriesOf(chosen.encode);
  byId('worst-card').hidden = !series?.worstFrames.length;
  if (byId('worst-card').hidden) return;
  const rate = chosen.encode.frameRate;
  const jump = (first, end, frame) => link(() => {
    showAround(first, end);
    showHover(frame);
  }, timeText(first, rate) || 'show');
  byId('worst-owner').replaceChildren(isLadder ? nameOf(chosen.encode) : '');
  byId('worst').replaceChildren(
      table(['Stretch', 'Frames', 'Mean'], series.worstStretches.slice(0, kMomentsShown).map(({first, end, mean}) => [
        jump(first, end, first), `${countText(first)}\u2013${countText(end - 1)}`, scoreText(mean)])),
      table(['Single frame', 'Number', 'Score'], series.worstFrames.slice(0, kMomentsShown).map(({frame, score}) => [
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

// The chosen encode is always drawn. One that was drawn for that reason alone makes way for the next.
function choose(changes) {
  if (changes.encode && changes.encode !== chosen.encode) {
    if (chosen.onlyForChoice) shown.delete(chosen.encode);
    chosen.onlyForChoice = !shown.has(changes.encode);
    show(changes.encode);
  }
  Object.assign(chosen, changes);
  if (changes.metric) showOutcomes();
  byId('encode').selectedIndex = encodes.indexOf(chosen.encode);
  byId('rate-card').hidden = ratedEncodes().length < 2;
  showRateTables();
  showFigures();
  showFlip();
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
listenToRates();
listenToExports();
listenToFlip();
showRateVerdict();
showHeader();
showOutcomes();
showNotices();
choose({});
