// The shares, the ranking of sources, and the map.

const piecesClaimed = attribution.sizes.map(() => false);
for (const claim of attribution.claims) {
  if (COUNTED.includes(claim.verdict)) piecesClaimed.fill(true, claim.first, claim.last);
}
const sourceRows = [];
for (const row of document.querySelectorAll('#source-list .source')) sourceRows[row.dataset.source] = row;

function showShares(counts) {
  for (const [name, share] of Object.entries(counts.shares)) {
    const before = asFound.shares[name];
    byId(`share-${name}`).textContent = percent(share);
    byId(`share-${name}`).dataset.exact = share;
    byId(`bar-${name}`).style.flexGrow = share;
    byId(`before-${name}`).textContent = share === before ? '' : say('before_review', { share: percent(before) });
  }
  byId('running-share').textContent = counts.judged ? percent(counts.shares.borrowed) : '—';
  byId('total-rate').textContent = percent(counts.shareOf((holder) => (holder?.verdict === 'borrowed' ? holder.similarity : 0)));
  byId('judged').textContent = counts.judged.toLocaleString(document.documentElement.lang);
  byId('shares').hidden = counts.judged === 0;
  byId('nothing-judged').hidden = counts.judged > 0;

  const weaker = counts.shareOf((holder) => holder?.verdict === 'borrowed' && passages[holder.passage].byMeaning);
  for (const line of [byId('weaker'), byId('certified-weaker')].filter(Boolean)) {
    line.hidden = weaker === 0;
    line.querySelector('b').textContent = percent(weaker);
  }
  showParts(counts);
}

// What each share is made of.
function showParts(counts) {
  const byCitation = (verdict) => Object.fromEntries([true, false].map((cited) => (
    [cited ? 'part_cited' : 'part_uncited', counts.shareOf((holder) => holder?.verdict === verdict && holder.cited === cited)]
  )));
  const common = counts.within(attribution.switches.filter(({ reason }) => reason === 'template').flatMap(({ ranges }) => ranges));
  const wasCounted = (piece) => attribution.sizes[piece] > 0 && piecesClaimed[piece];
  const parts = {
    borrowed: {
      ...byCitation('borrowed'),
      part_common: counts.share(common.sum((holder) => holder?.verdict === 'borrowed')),
      part_later: counts.shareOf((holder) => holder?.verdict === 'borrowed' && sources[passages[holder.passage].source].later),
    },
    quoted: byCitation('quoted'),
    original: {
      part_dismissed: counts.shareOf((holder, piece) => !COUNTED.includes(holder?.verdict) && wasCounted(piece)),
      part_excluded: counts.shareOf((holder, piece) => ['draft', 'excluded_source'].includes(holder?.verdict) && !wasCounted(piece)),
      part_possibly_related: counts.shareOf((holder) => holder?.verdict === 'possibly_related'),
      part_too_short: counts.shareOf((holder) => holder?.verdict === 'too_short'),
    },
  };
  for (const [name, shares] of Object.entries(parts)) {
    const lines = Object.entries(shares).filter(([, share]) => share > 0);
    byId(`parts-${name}`).replaceChildren(...lines.map(([key, share]) => element('span', {}, say(key, { share: percent(share) }))));
  }
  const rest = byId('status').classList.contains('complete') ? 'original' : 'unverified';
  byId('detail-original').textContent = words[byId('parts-original').hasChildNodes() ? 'uncounted_detail' : `${rest}_detail`];
}

function creditedToSources(counts) {
  const credited = sources.map(() => 0);
  counts.credited.forEach((size, number) => { credited[passages[number].source] += size; });
  return credited;
}

// Rows keep their numbers and places, so that nothing moves from under the pointer or out of the expert's notes.
function showSources(counts) {
  const credited = creditedToSources(counts);
  const matched = sources.map(() => 0);
  for (const claim of attribution.claims.filter(({ verdict }) => verdict !== 'possibly_related')) {
    for (let piece = claim.first; piece < claim.last; piece++) matched[passages[claim.passage].source] += counts.sizes[piece];
  }
  sourceRows.forEach((row, source) => {
    const decision = decisionOn('sources', source);
    const [share, overlap] = [credited[source], matched[source]].map((size) => percent(counts.share(size)));
    showDecision(row, decision, words.dismiss);
    row.classList.toggle('idle', !decision.dismissed && credited[source] === 0 && !report.pictures.some((holders) => holders.includes(source)));
    row.querySelector('.share').textContent = share;
    row.querySelector('.overlap').textContent = overlap === share ? '' : say('overlap', { share: overlap });
    if (credited[source]) for (const fold of ['.similar', '#idle-sources']) row.closest(fold)?.setAttribute('open', '');
  });
}

function showDecision(row, { dismissed, note, shared }, action) {
  row.classList.toggle('dismissed', dismissed);
  row.classList.toggle('noted', Boolean(note));
  row.querySelector('[data-action=dismiss]').textContent = dismissed ? words.restore : action;
  row.querySelector('.note').value = note;
  if (server) row.querySelector('.note-shared').checked = Boolean(shared);
}

const MAP_WIDTH = 1000;
const LABELLED_WIDTH = 30; // a narrower stretch has no room for its source's number
const onMap = (offset) => (offset / textLength) * MAP_WIDTH;
// One line of a thesis must still show, but a wider least width would make a long document look more borrowed.
const widthOnMap = (start, end) => Math.max(onMap(end - start), 0.2);

// Borrowing stands full height; quotations and the author's own work a third; flags are ticks along the top.
function drawMap(counts) {
  const outlines = new Map();
  const draw = (style, start, width, top, height) => {
    const box = `M${onMap(start).toFixed(2)} ${top}h${width.toFixed(2)}v${height}h-${width.toFixed(2)}z`;
    outlines.set(style, (outlines.get(style) ?? '') + box);
  };
  counts.reasons.forEach((reason, piece) => {
    if (reason) draw('unjudged', attribution.cuts[piece], widthOnMap(attribution.cuts[piece], attribution.cuts[piece + 1]), 0, 30);
  });
  const stretches = [];
  counts.holders.forEach((holder, piece) => {
    if (attribution.sizes[piece] === 0) return;
    const shape = `${passages[holder?.passage]?.byMeaning ? 'weaker ' : ''}${holder?.verdict === 'borrowed' ? 'borrowed' : 'apart'}`;
    const style = COUNTED.includes(holder?.verdict) ? `${colourOf(passages[holder.passage].source)} ${shape}` : null;
    const last = stretches.at(-1);
    if (last && last.style === style && last.passage === holder?.passage) last.end = attribution.cuts[piece + 1];
    else stretches.push({ style, passage: holder?.passage, start: attribution.cuts[piece], end: attribution.cuts[piece + 1] });
  });
  for (const { style, start, end } of stretches) {
    if (style) draw(style, start, widthOnMap(start, end), style.endsWith('apart') ? 20 : 0, 30);
  }
  const labelled = stretches.filter(({ style, start, end }) => style?.endsWith('borrowed') && onMap(end - start) > LABELLED_WIDTH);
  byId('map-numbers').replaceChildren(...labelled.map(({ passage, start, end }) => {
    const style = `left: ${(100 * start) / textLength}%; width: ${(100 * (end - start)) / textLength}%`;
    return element('b', { style }, `${passages[passage].byMeaning ? '≈' : ''}${passages[passage].source + 1}`);
  }));
  for (const start of report.flags) draw('flagged', start, 2, 0, 6);
  byId('map-marks').replaceChildren(...[...outlines].map(([style, outline]) => {
    const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
    path.setAttribute('class', style);
    path.setAttribute('d', outline);
    return path;
  }));
}

function pointOnMap(passage) {
  const start = passage?.start ?? 0;
  const end = passage?.claims.reduce((furthest, claim) => Math.max(furthest, attribution.cuts[claim.last]), start);
  byId('map-cursor').setAttribute('x', onMap(start));
  byId('map-cursor').setAttribute('width', passage ? widthOnMap(start, end) : 0);
}
