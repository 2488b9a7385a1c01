// One frame in every encode, all at one place on the screen, so that a key shows what changes.

const flip = {pictures: [], current: null, before: null};

function flipTo(picture) {
  if (!picture) return;
  if (picture !== flip.current) Object.assign(flip, {before: flip.current ?? flip.pictures[0], current: picture});
  for (const other of flip.pictures) {
    other.image.classList.toggle('shown', other === picture);
    other.button.setAttribute('aria-pressed', other === picture);
  }
  const {encode, score} = picture;
  const metric = report.metrics.find(({name}) => name === report.flip.metric);
  byId('flip-label').replaceChildren(...!encode ? ['Reference'] : [
    nameOf(encode), ` \u00b7 ${sizeText(encode)} \u00b7 ${bitrateText(encode.bitrate)} \u00b7 ${metric.name} ${scoreText(score, metric)}`]);
}

// A factor of 0 fits the picture to the card.
function zoomFlip(factor) {
  const {width, height} = report.flip;
  const stage = byId('flip-stage');
  stage.style.setProperty('--width', factor ? `${factor * width}px` : `min(100%, 80vh * ${width / height})`);
  stage.classList.toggle('magnified', factor > 1);
  replaceButtons('flip-zooms', [0, 1, 2, 4].map((n) => toggle(n === factor, () => zoomFlip(n), n ? `${n}\u00d7` : 'Fit')));
}

const showFlip = () => flipTo(flip.pictures.find(({encode}) => encode === chosen.encode) ?? flip.current ?? flip.pictures[0]);

function listenToFlip() {
  byId('flip-card').hidden = !report.flip;
  if (!report.flip) return;
  const {frame, pictures, lossless, toneMapped, whole, left, top} = report.flip;
  const metric = report.metrics.find(({name}) => name === report.flip.metric);
  // By bitrate, so that neighbours are rivals.
  flip.pictures = pictures.map((picture) => ({...picture, encode: encodes[picture.encode]}))
                      .sort((a, b) => (b.encode?.bitrate ?? Infinity) - (a.encode?.bitrate ?? Infinity));
  for (const picture of flip.pictures) {
    const {encode, score, address} = picture;
    picture.image = element('img', {src: address, alt: encode?.name ?? 'The reference', draggable: false});
    picture.button = toggle(false, () => flipTo(picture), nameOf(encode ?? {name: 'Reference'}), ...!encode ? [] : [
      element('span', {className: 'muted'}, bitrateText(encode.bitrate)), element('b', {}, scoreText(score, metric))]);
  }
  byId('flip-stage').replaceChildren(...flip.pictures.map(({image}) => image));
  byId('flip-choice').replaceChildren(...flip.pictures.map(({button}) => button));
  const missing = encodes.length + 1 - pictures.length;
  byId('flip-note').textContent = `Frame ${countText(frame)}, the worst on average` +
      (whole ? '' : `; ${sizeText(report.flip)} of it, from ${left}, ${top}`) + (lossless ? '' : '; stored as fine JPEG') +
      (toneMapped ? '; tone-mapped from HDR' : '') + (missing ? `; ${missing} of the encodes cannot show it` : '');
  zoomFlip(0);

  const step = (by) => flip.pictures.at((flip.pictures.indexOf(flip.current) + by) % flip.pictures.length);
  const keys = new Map([
    ['n', () => step(1)], ['p', () => step(-1)], ['f', () => flip.before],
    ['r', () => flip.current.encode ? flip.pictures[0] : flip.before],
  ]);
  document.addEventListener('keydown', ({key, ctrlKey, metaKey, altKey, target}) => {
    if (ctrlKey || metaKey || altKey || target.tagName === 'SELECT') return;
    flipTo(keys.get(key.toLowerCase())?.());
  });
}
