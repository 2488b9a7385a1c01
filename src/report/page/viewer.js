// The pictures of the worst frames: reference against encode, and the map of the damage.

// From intact to damaged, as red, green, blue and opacity.
const kDamageColours = [[60, 20, 110, 0], [125, 35, 130, 130], [215, 65, 80, 190], [250, 150, 30, 220], [252, 245, 150, 240]];

const viewer = {picture: null, beside: false, zoom: 1, focus: [0.5, 0.5]};

function damageColour(level) {
  const position = level / 256 * (kDamageColours.length - 1);
  const [from, to] = kDamageColours.slice(Math.floor(position));
  return from.map((channel, i) => channel + (to[i] - channel) * (position % 1));
}

// Paints the map, and returns the middle of its worst part, as shares of width and height.
function drawDamage({width, height, base64}) {
  const levels = decodeBytes(base64);
  const palette = Array.from({length: 256}, (_, level) => damageColour(level));
  const image = new ImageData(width, height);
  const kParts = 8;
  const totals = new Array(kParts * kParts).fill(0);
  levels.forEach((level, i) => {
    image.data.set(palette[level], 4 * i);
    totals[Math.floor(i / levels.length * kParts) * kParts + Math.floor(i % width / width * kParts)] += level;
  });
  Object.assign(byId('damage-map'), {width, height}).getContext('2d').putImageData(image, 0, 0);
  const worst = totals.indexOf(Math.max(...totals));
  return [(worst % kParts + 0.5) / kParts, (Math.floor(worst / kParts) + 0.5) / kParts];
}

function toggle(pressed, onclick, ...children) {
  const button = element('button', {type: 'button', onclick}, ...children);
  button.setAttribute('aria-pressed', pressed);
  return button;
}

// Keeps the keyboard's focus on the button at the same place.
function replaceButtons(id, buttons) {
  const focused = [...byId(id).children].indexOf(document.activeElement);
  byId(id).replaceChildren(...buttons);
  buttons[focused]?.focus();
}

function updateStage(changes) {
  const {beside, zoom: factor, focus} = Object.assign(viewer, changes);
  const [left, top] = focus.map((centre) => 100 * clamp(centre - 0.5 / factor, 0, 1 - 1 / factor));
  const stage = byId('stage');
  stage.classList.toggle('beside', beside);
  stage.classList.toggle('magnified', factor > 1);
  stage.style.setProperty('--magnify', `scale(${factor}) translate(${-left}%, ${-top}%)`);
  stage.style.setProperty('--wipe', `${byId('wipe').value}%`);
  byId('damage-window').hidden = factor === 1;
  Object.assign(byId('damage-window').style, {left: `${left}%`, top: `${top}%`, width: `${100 / factor}%`, height: `${100 / factor}%`});
  replaceButtons('viewer-modes', [toggle(!beside, () => updateStage({beside: false}), 'Wipe'),
                                  toggle(beside, () => updateStage({beside: true}), 'Side by side')]);
  replaceButtons('viewer-zooms', [1, 2, 4, 8].map(
      (n) => toggle(n === factor, () => updateStage({zoom: n}), n === 1 ? 'Fit' : `${n}\u00d7`)));
}

function showPicture(picture) {
  const {encode} = chosen;
  const metric = report.metrics.find(({name}) => name === encode.pictureMetric);
  byId('viewer').style.setProperty('--aspect', picture.width / picture.height);
  byId('reference-picture').src = picture.reference;
  byId('encode-picture').src = byId('damage-picture').src = picture.encode;
  byId('viewer-note').replaceChildren(
      nameOf(encode), `, by ${metric.name}, as scored at ${picture.width}\u00d7${picture.height}` +
      (picture.toneMapped ? ', tone-mapped from HDR' : '') +
      (picture.lossless ? '' : ' and stored here as fine JPEG'));
  replaceButtons('frame-choice', encode.pictures.map((other) => toggle(
      other === picture, () => showPicture(other), `Frame ${countText(other.frame)}`,
      element('span', {className: 'muted'}, timeText(other.frame, encode.frameRate)),
      element('b', {}, scoreText(other.score, metric)))));
  byId('damage-legend').textContent = picture.damage.legend;
  updateStage({picture, focus: drawDamage(picture.damage)});
}

function showViewer() {
  const {pictures, whyNoPictures} = chosen.encode;
  for (const id of ['viewer', 'viewer-modes', 'viewer-zooms']) byId(id).hidden = !pictures.length;
  if (!pictures.length) {
    byId('viewer-note').textContent = `No pictures: ${whyNoPictures}.`;
  } else if (!pictures.includes(viewer.picture) || !byId('viewer-note').firstElementChild) {
    showPicture(pictures[0]);
  }
}

function listenToViewer() {
  const stops = kDamageColours.map((colour) => `rgb(${colour.slice(0, 3)})`);
  byId('viewer').style.setProperty('--damage-scale', `linear-gradient(to right, ${stops})`);
  byId('wipe').oninput = () => byId('stage').style.setProperty('--wipe', `${byId('wipe').value}%`);
  const map = byId('damage-map');
  map.onpointerdown = map.onpointermove = ({buttons, offsetX, offsetY}) => {
    if (buttons !== 1) return;
    updateStage({zoom: viewer.zoom > 1 ? viewer.zoom : 4, focus: [offsetX / map.clientWidth, offsetY / map.clientHeight]});
  };
}
