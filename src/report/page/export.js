// Saves charts as PNG and tables as CSV.

function download(name, extension, blob) {
  const href = URL.createObjectURL(blob);
  element('a', {href, download: `${name}-${chosen.metric.name}.${extension}`}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// An apostrophe goes before text that a spreadsheet would run as a formula.
function csvField(value) {
  if (typeof value !== 'string') return `${value ?? ''}`;
  const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// Without the byte-order mark, Excel would not take it for UTF-8.
function exportTable(name, rows) {
  download(name, 'csv', new Blob(['\ufeff', ...rows.map((row) => `${row.map(csvField).join(',')}\n`)], {type: 'text/csv'}));
}

// On the card's colour, with a legend below it.
function exportChart(name, legend = []) {
  const chart = byId(name);
  const copy = element('canvas', {});
  const font = chart.getContext('2d').font;
  const room = drawLegend(Object.assign(copy.getContext('2d'), {font}), chart.clientWidth, legend);
  Object.assign(copy, {width: chart.width, height: chart.height + Math.ceil(room * devicePixelRatio)});
  const pen = Object.assign(copy.getContext('2d'), {font, fillStyle: themeColour('--card')});
  pen.fillRect(0, 0, copy.width, copy.height);
  pen.drawImage(chart, 0, 0);
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, chart.height);
  drawLegend(pen, chart.clientWidth, legend);
  copy.toBlob((blob) => download(name, 'png', blob));
}

function listenToExports() {
  byId('rate-export').onclick = () => exportChart('rate');
  byId('distribution-export').onclick = () => exportChart('distribution');
  byId('timeline-export').onclick = () => exportChart(
      'timeline', drawnEncodes().map((encode) => ({text: encode.name, colour: colourName(encode)})));
  byId('ladder-export').onclick = () => {
    const columns = ladderColumns();
    exportTable('encodes', [columns.map(({heading}) => heading), ...sortedEncodes().map((encode) => columns.map(({value}) => value(encode)))]);
  };
  byId('worst-export').onclick = () => {
    const {worstStretches, worstFrames} = seriesOf(chosen.encode);
    exportTable('worst', [['kind', 'first', 'last', chosen.metric.name],
                          ...worstStretches.map(({first, end, mean}) => ['stretch', first, end - 1, mean]),
                          ...worstFrames.map(({frame, score}) => ['frame', frame, frame, score])]);
  };
}
