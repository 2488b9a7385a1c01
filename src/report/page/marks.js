// What the timeline shows besides scores: gaps, findings, the worst stretch, and floors and ceilings.

const kLaneHeight = 17;
const kFindingColours = {corrected: '--muted', allowed: '--warn', defect: '--bad'};

// None where it is the whole clip.
function markedStretch() {
  const stretch = seriesOf(chosen.encode)?.worstStretches[0];
  const {frames} = chosen.encode;
  return stretch && stretch.end - stretch.first <= frames.at(-1) - frames[0] ? stretch : null;
}

// Left edge and width, in pixels. A frame reaches half-way to its neighbours, and even none can be seen.
function boxOf({first, end}, x, least) {
  const width = Math.max(least, x(end) - x(first));
  return [x((first + end - 1) / 2) - width / 2, width];
}

function drawBands({pen, top, bottom}, x) {
  const stretch = markedStretch();
  for (const [ranges, colour, least] of [[stretch ? [stretch] : [], '--accent', 5], [chosen.encode.gaps, '--bad', 2]]) {
    Object.assign(pen, {fillStyle: themeColour(colour), globalAlpha: 0.11});
    for (const range of ranges) {
      const [left, width] = boxOf(range, x, least);
      pen.fillRect(left, top, width, bottom - top);
    }
  }
  pen.globalAlpha = 1;
}

// The chosen encode's findings, in rows above the plot. One that covers all its scores has a row of its own,
// since it would hide the others.
function findingLanes() {
  const {frames, findings} = chosen.encode;
  const coversAll = ({first, end}) => first <= frames[0] && end > frames.at(-1);
  const rest = findings.filter((finding) => !coversAll(finding));
  return [...findings.filter(coversAll).map((finding) => [finding]), ...rest.length ? [rest] : []];
}

function drawFindings({pen, left, right}, x, lanes) {
  const colours = Object.fromEntries(Object.entries(kFindingColours).map(([kind, name]) => [kind, themeColour(name)]));
  lanes.forEach((lane, row) => {
    const top = (row + 1) * kLaneHeight;
    let free = left;  // where the last label ended
    for (const finding of lane) {
      const [start, width] = boxOf(finding, x, 4);
      if (start > right + 3 || start + width < left - 3) continue;
      pen.fillStyle = colours[finding.kind];
      pen.fillRect(clamp(start, left - 3, right - 1), top, width + Math.min(0, Math.max(4 - width, start - left + 3)), 4);
      const length = pen.measureText(finding.code).width;
      const at = clamp(start, left, right - length);
      if (at < free) continue;
      drawText(pen, finding.code, at, top - 6, 'left', colours[finding.kind]);
      free = at + length + 6;
    }
  });
}

const findingsAt = (frame) => chosen.encode.findings.filter(
    ({first, end}) => frame === first || (frame > first && frame < end));

// Those of the chosen metric, each once. Only the chosen encode's tell whether they were met.
function shownLimits() {
  const limits = new Map();
  for (const encode of [chosen.encode, ...encodes]) {
    for (const {kind, pooling, limit, passed} of seriesOf(encode)?.limits ?? []) {
      const label = `${kind} ${limit} (${pooling})`;
      const colour = encode !== chosen.encode ? '--muted' : passed ? '--good' : '--bad';
      if (limit !== null && !limits.has(label)) limits.set(label, {limit, label, colour});
    }
  }
  return [...limits.values()].sort((a, b) => a.limit - b.limit);
}

function drawLimits({pen, left, right}, y, limits) {
  let end = right - 4;
  let lastHeight = Infinity;
  for (const {limit, label, colour} of limits) {
    const height = Math.round(y(limit));
    pen.setLineDash([7, 4]);
    drawLine(pen, themeColour(colour), 2, [[left, height], [right, height]]);
    pen.setLineDash([]);
    // The labels of close limits stand side by side.
    if (lastHeight - height > 15) end = right - 4;
    const length = pen.measureText(label).width;
    pen.fillStyle = themeColour('--card');
    pen.fillRect(end - length - 4, height - 7, length + 8, 14);
    drawText(pen, label, end, height, 'right', themeColour(colour));
    end -= length + 20;
    lastHeight = height;
  }
}
