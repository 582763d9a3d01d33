// What the pointer and the keyboard do.

let counts = asFound;
let stops = [];
let chosen = null;
let clickedOffset;

function recount() {
  // The twin of `Attribution.confirming`.
  for (const claim of doubtfulClaims) claim.verdict = isConfirmed(claim.passage) ? 'borrowed' : 'possibly_related';
  counts = countShares(attribution, isDismissed, isLeftOut);
  stops = paintText(counts);
  showShares(counts);
  showMainPassages(counts);
  showRelatedPassages(counts);
  showFlags(counts);
  showSources(counts);
  showPictures();
  showSections(counts);
  fillCertificate(counts);
  drawMap(counts);
  listDecisions();
  showChoice();
}

function showChoice() {
  highlight(passages[chosen]);
  pointOnMap(passages[chosen]);
  showEvidence(chosen, counts, clickedOffset);
  byId('position').textContent = stops.includes(chosen)
    ? say('position', { number: stops.indexOf(chosen) + 1, count: stops.length })
    : say('passage_count', { count: stops.length });
  byId('previous').disabled = byId('next').disabled = stops.length === 0;
}

function choose(number, offset) {
  chosen = number;
  clickedOffset = offset;
  showChoice();
  if (number === null) return;
  const row = sourceRows[passages[number].source];
  byId('lists').scrollTop += row.getBoundingClientRect().top - byId('lists').getBoundingClientRect().top;
  if (offset === undefined && chosenMarks.length) reveal(chosenMarks[0]);
}

function stepForward(among) {
  choose(among.find((number) => chosen === null || number > chosen) ?? among[0] ?? null);
}

function stepBack() {
  choose(stops.findLast((number) => chosen === null || number < chosen) ?? stops.at(-1) ?? null);
}

function showSource(source) {
  const its = [...passages.keys()].filter((number) => passages[number].source === source);
  if (its.length === 0) {
    byId(`picture-${report.pictures.findIndex((holders) => holders.includes(source))}`)?.scrollIntoView();
    return;
  }
  if (!its.includes(chosen)) chosen = null;
  stepForward(its);
}

function toggleChosen() {
  if (chosen === null || isTemplate(chosen)) return;
  const { source } = passages[chosen];
  if (sourceIsDismissed(source)) restore('sources', source);
  else if (isDismissed(chosen)) restore('passages', chosen);
  else decide('passages', chosen, { dismissed: true, ...(isConfirmed(chosen) && { confirmed: false }) });
  recount();
}

function toggleConfirmed() {
  decide('passages', chosen, { confirmed: !isConfirmed(chosen) });
  recount();
}

function dismissEverywhere() {
  const { note } = decisionOn('passages', chosen);
  for (const number of [chosen, ...dismissibleRivals(chosen)]) {
    decide('passages', number, { dismissed: true, group: chosen, note: decisionOn('passages', number).note || note });
  }
  recount();
}

// Listens on a container, for the descendants that match.
function on(id, type, selector, act) {
  byId(id).addEventListener(type, (event) => {
    const target = event.target.closest(selector);
    if (target) act(target, event);
  });
}

// What a row in the list of sources, of flags or of pictures is about: a kind of decision, and a number.
function subjectOf(node) {
  const { source, flags, picture } = node.closest('.source').dataset;
  if (picture) return ['pictures', Number(picture)];
  return flags ? ['flags', Number(flags)] : ['sources', Number(source)];
}

byId('next').onclick = () => stepForward(stops);
byId('previous').onclick = stepBack;
// The focus goes on to the note. On the button, the first space that was typed would press it again.
for (const [id, act] of [['dismiss', toggleChosen], ['confirm', toggleConfirmed], ['dismiss-everywhere', dismissEverywhere]]) {
  byId(id).onclick = () => {
    act();
    byId('note').focus({ preventScroll: true });
  };
}
byId('save').onclick = save;
on('actions', 'click', '[data-print]', (button) => {
  document.body.dataset.printing = button.dataset.print;
  print();
});
on('decision', 'input', 'textarea, input', (field) => {
  decide('passages', chosen, field.type === 'checkbox' ? { shared: field.checked } : { note: field.value });
  listDecisions();
});
on('text', 'click', 'mark', ({ dataset: { piece } }) => choose(shownClaim(counts, piece).passage, attribution.cuts[piece]));
on('evidence', 'click', '.turn', (button) => choose(chosen, Number(button.value)));
on('evidence', 'click', '#close', () => choose(null));
on('evidence', 'click', '[data-passage]', (button) => choose(Number(button.dataset.passage)));
on('source-list', 'click', '[data-action=show]', (button) => showSource(subjectOf(button)[1]));
for (const id of ['lists', 'pictures'].filter(byId)) {
  on(id, 'click', '[data-action=dismiss]', (button) => {
    decide(...subjectOf(button), { dismissed: !decisionOn(...subjectOf(button)).dismissed });
    recount();
    button.closest('.source').querySelector('.note').focus();
  });
  on(id, 'input', '.source input', (input) => {
    decide(...subjectOf(input), input.type === 'checkbox' ? { shared: input.checked } : { note: input.value });
    listDecisions();
  });
  on(id, 'click', '[data-offset]', (button) => revealOffset(Number(button.dataset.offset)));
}
on('decisions', 'click', 'button', (button) => {
  const { kind, number } = button.closest('li').dataset;
  if (button.dataset.action === 'restore') {
    if (kind === 'switches') flip(number);
    else restore(kind, number);
    recount();
  } else if (kind === 'sources') showSource(Number(number));
  else if (kind === 'pictures') byId(`picture-${number}`).scrollIntoView();
  else choose(Number(number));
});
for (const id of ['main-passages', 'related']) on(id, 'click', 'li button', (button) => choose(Number(button.value)));
byId('all-passages').onclick = () => {
  showsAllPassages = true;
  showMainPassages(counts);
};
// Each click goes on to the next doubtful passage, the likeliest first.
function stepThroughRelated() {
  const ranked = surestFirst(counts, 'possibly_related').map(([number]) => number);
  if (ranked.length) choose(ranked[(ranked.indexOf(chosen) + 1) % ranked.length]);
}
on('related-tally', 'click', 'button', stepThroughRelated);
on('summary', 'click', '[data-common]', () => visitNext([...document.querySelectorAll('.label.common')]));
for (const id of ['summary', 'lists']) {
  on(id, 'click', '[data-flag-kind]', (button) => {
    visitNext([...document.querySelectorAll('[data-flag]')].filter((node) => node.dataset.flag === button.dataset.flagKind));
  });
  on(id, 'click', '[data-exclusion]', (button) => {
    const ofKind = [...report.exclusions.keys()].filter((number) => report.exclusions[number][2] === button.dataset.exclusion);
    visitNext(ofKind.map((number) => byId(`exclusion-${number}`)));
  });
  on(id, 'click', '[data-switch]', (control) => {
    flip(control.dataset.switch);
    recount();
  });
}
on('map', 'click', 'svg', (map, event) => {
  const NEAR_PIXELS = 4;
  const box = map.getBoundingClientRect();
  const offset = Math.max(0, ((event.clientX - box.left) / box.width) * textLength);
  const distance = (claim) => Math.max(attribution.cuts[claim.first] - offset, offset - attribution.cuts[claim.last], 0);
  const near = counts.holders.filter((claim) => claim && distance(claim) <= (NEAR_PIXELS / box.width) * textLength);
  const nearest = near.reduce((best, claim) => (distance(claim) < distance(best) ? claim : best), near[0]);
  const mark = nearest && marksOfPiece.slice(nearest.first, nearest.last).flat()[0];
  if (nearest) choose(nearest.passage, attribution.cuts[nearest.first]);
  if (mark) reveal(mark);
  else revealOffset(offset);
});

// By the key's place and not its letter, so that they work under a Russian layout too.
const KEYS = {
  ArrowRight: () => stepForward(stops),
  KeyJ: () => stepForward(stops),
  ArrowLeft: stepBack,
  KeyK: stepBack,
  KeyD: () => {
    toggleChosen();
    byId('decision').focus({ preventScroll: true }); // the note is one Tab on, and these keys still work
  },
  Escape: () => choose(null),
};

addEventListener('keydown', (event) => {
  if ((event.ctrlKey || event.metaKey) && event.code === 'KeyS') {
    event.preventDefault();
    save();
  } else if (event.target.matches('input:not([type=checkbox]), textarea')) {
    if (event.code === 'Escape' && !event.isComposing) event.target.blur();
  } else if (KEYS[event.code] && !(event.ctrlKey || event.metaKey || event.altKey || event.shiftKey)) {
    event.preventDefault();
    KEYS[event.code]();
  }
});
addEventListener('beforeprint', () => prepareForPrint(counts));
addEventListener('afterprint', () => {
  byId('printed-evidence').replaceChildren();
  delete document.body.dataset.printing;
});
addEventListener('beforeunload', (event) => {
  const isSigningIn = document.activeElement.closest('#trouble') && keepUnsent();
  if (hasUnsaved() && !isSigningIn) event.preventDefault();
});

document.body.classList.add('live');
if (server) resumeUnsent();
recount();
if (location.hash === '#related') stepThroughRelated();
