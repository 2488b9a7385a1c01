// The top of the page: each encode's verdict with its checks, and its findings.

const kFindingsShown = 6;  // of each kind

// A finding without frames of the reference stands between two of them.
function framesText({first, end}) {
  if (end <= first) return `before frame ${countText(first)}`;
  return end - first === 1 ? `frame ${countText(first)}` : `frames ${countText(first)}\u2013${countText(end - 1)}`;
}

function findingLine(encode, finding) {
  const show = () => {
    choose({encode});
    showAround(finding.first, finding.end);
  };
  const allowed = finding.kind === 'allowed' ? [element('span', {className: 'tag'}, 'allowed')] : [];
  return element('li', {className: `finding ${finding.kind}`},
                 element('span', {}, element('b', {}, finding.code), ...allowed),
                 encode ? link(show, framesText(finding)) : element('span', {}, framesText(finding)),
                 element('span', {}, finding.text));
}

const checkLine = ({passed, text}) => element(
    'li', {className: `check ${passed ? 'pass' : 'fail'}`},
    element('b', {}, passed ? 'passed' : 'failed'), element('span', {}, text));

function outcomeGroup(heading, lines, most = kFindingsShown) {
  if (!lines.length) return [];
  const rest = lines.splice(most);
  const more = rest.length ? [element('details', {}, element('summary', {}, `${countText(rest.length)} more`), element('ul', {}, ...rest))] : [];
  return [element('h3', {}, heading), element('div', {className: heading.toLowerCase()}, element('ul', {}, ...lines), ...more)];
}

function outcomeCard({name, encode, verdict, checks, findings, coverage}) {
  const value = encode && seriesOf(encode)?.clipValue;
  const head = element(
      'div', {className: 'outcome-head'},
      ...verdict ? [element('span', {className: 'verdict'}, verdict === 'pass' ? 'Pass' : 'Fail')] : [],
      element('h2', {}, nameOf(encode ?? {name})),
      element('span', {className: 'coverage muted'}, coverage),
      element('span', {className: 'score'}, element('bdi', {className: 'muted'}, chosen.metric.name), ' ', element('b', {}, scoreText(value))));
  const lines = (harmless) => findings.filter(({kind}) => (kind === 'corrected') === harmless)
                                  .map((finding) => findingLine(encode, finding));
  return element('section', {className: `card outcome ${verdict}`}, head,
                 ...outcomeGroup('Checks', checks.map(checkLine), Infinity),
                 ...outcomeGroup('Defects', lines(false)), ...outcomeGroup('Corrected', lines(true)));
}

// Those that failed come first, so that a long ladder cannot hide them.
function showOutcomes() {
  const told = report.outcomes.filter(({verdict, findings}) => verdict || findings.length);
  told.sort((a, b) => (b.verdict === 'fail') - (a.verdict === 'fail'));
  byId('outcomes').replaceChildren(...told.map(outcomeCard));
}
