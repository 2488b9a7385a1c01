// The table of encodes, which sorts, and chooses what the other charts show.

const order = {heading: null, descending: false};

// Pairs of heading and value.
function figuresOf(series) {
  const worst = chosen.metric.lowerIsBetter ? ['Highest', series?.max] : ['Lowest', series?.min];
  const percents = chosen.metric.lowerIsBetter ? [95, 99] : [5, 1];
  return [
    ['Mean', series?.mean], ['Harmonic mean', series?.harmonicMean], ['Median', series?.median],
    ...[...new Set([...percents, ...report.percentiles])].map((p) => [`p${p}`, series && percentileOf(series, p)]),
    worst, ['Std. deviation', series?.stddev],
  ];
}

function nameCell(encode) {
  const onclick = (event) => {
    event.stopPropagation();
    if (shown.has(encode)) shown.delete(encode); else show(encode);
    chosen.onlyForChoice = false;
    choose({});
  };
  const tick = element('input', {type: 'checkbox', checked: shown.has(encode), disabled: encode === chosen.encode, onclick});
  tick.setAttribute('aria-label', `Draw ${encode.name}`);
  return element('span', {}, tick, link(null, swatch(encode), nameOf(encode)));
}

// Each has a value, which is exported. It sorts by that and shows it, unless it has a `key` or a `cell`.
function ladderColumns() {
  return [
    {heading: 'Encode', value: ({name}) => name, cell: nameCell},
    {heading: 'Size', value: sizeText, key: ({width, height}) => width * height},
    {heading: 'Bitrate', value: ({bitrate}) => bitrate || null, cell: ({bitrate}) => bitrateText(bitrate)},
    ...figuresOf().map(([heading], i) => {
      const value = (encode) => figuresOf(seriesOf(encode))[i][1] ?? null;
      return {heading, value, cell: (encode) => scoreText(value(encode))};
    }),
    ...sets.length > 1 ? [{heading: 'Set', value: ({set}) => set,
                           cell: ({set}) => element('span', {}, patch(setColourName(set)), element('bdi', {}, set))}] : [],
    ...ratedEncodes().length > 1 ? [{heading: 'Hull', value: isOnHull, cell: (encode) => isOnHull(encode) ? '\u25cf' : ''}] : [],
  ];
}

// What lacks the value comes last either way.
function sortedEncodes() {
  const column = ladderColumns().find(({heading}) => heading === order.heading);
  if (!column) return encodes;
  const key = column.key ?? column.value;
  const compare = (a, b) => typeof a === 'string' ? a.localeCompare(b, 'en', {numeric: true}) : a - b;
  return [...encodes].sort((a, b) => (key(a) === null) - (key(b) === null) || compare(key(a), key(b)) * (order.descending ? -1 : 1));
}

function showLadder() {
  const columns = ladderColumns();
  const rows = sortedEncodes();
  const sortBy = (heading) => () => {
    Object.assign(order, {heading, descending: heading === order.heading && !order.descending});
    showLadder();
  };
  const ladder = table(columns.map(({heading}) => link(sortBy(heading), heading)),
                       rows.map((encode) => columns.map(({cell, value}) => (cell ?? value)(encode))));
  ladder.tHead.rows[0].cells[columns.findIndex(({heading}) => heading === order.heading)]?.setAttribute(
      'aria-sort', order.descending ? 'descending' : 'ascending');
  rows.forEach((encode, i) => Object.assign(
      ladder.tBodies[0].rows[i], {className: encode === chosen.encode ? 'chosen' : '', onclick: () => choose({encode})}));
  const controls = () => [...byId('ladder').querySelectorAll('button, input')];
  const focused = controls().indexOf(document.activeElement);
  byId('ladder').replaceChildren(ladder);
  controls()[focused]?.focus({preventScroll: true});
}

function showFigures() {
  byId('tiles').hidden = isLadder;
  byId('encode-choice').hidden = byId('ladder-card').hidden = !isLadder;
  if (isLadder) return showLadder();
  byId('tiles').replaceChildren(...figuresOf(seriesOf(chosen.encode)).map(
      ([heading, value]) => element('div', {}, element('dt', {}, heading), element('dd', {}, scoreText(value)))));
}
