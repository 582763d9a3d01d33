// The document's text: colouring its pieces, and scrolling to them.

const marksOfPiece = attribution.sizes.map(() => []);
for (const mark of byId('text').querySelectorAll('mark')) marksOfPiece[mark.dataset.piece].push(mark);
const unmatchedRuns = byId('text').querySelectorAll('[data-piece]:not(mark)');

// Where every claim is dismissed the piece still shows its first holder, struck out, so that it can be restored.
function isAllDismissed(counts, piece) {
  const holder = counts.holders[piece];
  return !holder || (holder.verdict === 'own_address' && isEvidence(asFound.holders[piece]));
}
const shownClaim = (counts, piece) => (isAllDismissed(counts, piece) ? asFound : counts).holders[piece];
const marksOf = (passage) => passage.claims.flatMap(piecesOf).sort((a, b) => a - b).flatMap((piece) => marksOfPiece[piece]);

function labelOf(passage, status, { cited }) {
  if (status === 'possibly_related') return `? ${passage.source + 1} · ${words.possibly_related.toLowerCase()}`;
  const tags = [
    `${passage.byMeaning ? '≈' : ''}${passage.source + 1}`,
    passage.kind === 'translated' && words.tag_translated,
    words[`tag_${status}`],
    cited && (status === 'borrowed' || status === 'quoted') && words.tag_cited,
  ];
  return tags.filter(Boolean).join(' · ');
}

// Returns the passages that show in the text, in order: those that the keyboard steps through.
function paintText(counts) {
  const shown = new Set();
  const stops = new Set();
  let previous = '';
  for (const run of unmatchedRuns) run.classList.toggle('unjudged', Boolean(counts.reasons[run.dataset.piece]));
  marksOfPiece.forEach((marks, piece) => {
    if (marks.length === 0) return;
    const claim = shownClaim(counts, piece);
    const passage = passages[claim.passage];
    const counted = [...COUNTED, 'possibly_related'].includes(claim.verdict) ? claim.verdict : 'excluded';
    const status = isAllDismissed(counts, piece) ? 'dismissed' : counted;
    const className = [colourOf(passage.source), status, passage.byMeaning && 'weaker', claim.verdict === 'own_address' && 'itself']
      .filter(Boolean).join(' ');
    const look = `${claim.passage} ${status} ${claim.cited}`;
    const opens = look !== previous && isEvidence(claim) && (attribution.sizes[piece] > 0 || !shown.has(claim.passage));
    if (opens) previous = look;
    if (isEvidence(claim)) stops.add(claim.passage);
    shown.add(claim.passage);
    marks.forEach((mark, place) => {
      const label = opens && place === 0 ? labelOf(passage, status, claim) : undefined;
      if (mark.className !== className) mark.className = className;
      if (mark.dataset.label === label) return;
      if (label) mark.dataset.label = label;
      else delete mark.dataset.label;
    });
  });
  return [...stops].sort((a, b) => a - b);
}

let chosenMarks = [];

function highlight(passage) {
  for (const mark of chosenMarks) mark.classList.remove('chosen');
  chosenMarks = passage ? marksOf(passage) : [];
  for (const mark of chosenMarks) mark.classList.add('chosen');
}

let destination = null;

// Sheets out of view have only an estimated height, so the place is corrected once those around it are laid out.
function reveal(node, depth = 0) {
  const READING_LINE = 0.2; // of the window's height: clear of the map above and of a phone's panel below
  const ticket = {};
  destination = ticket;
  const approach = (framesLeft) => {
    if (destination !== ticket) return;
    const box = node.getBoundingClientRect();
    scrollBy(0, box.top + depth * box.height - READING_LINE * innerHeight);
    if (framesLeft) requestAnimationFrame(() => approach(framesLeft - 1));
  };
  approach(3);
}

function revealOffset(offset) {
  const sheet = [...document.querySelectorAll('.sheet')].findLast((each) => Number(each.dataset.start) <= offset);
  reveal(sheet, (offset - sheet.dataset.start) / (Number(sheet.dataset.length) || 1));
}

// Each call goes on to the next of the nodes.
function visitNext(nodes) {
  const visited = document.querySelector('.visited');
  const next = nodes[(nodes.indexOf(visited) + 1) % nodes.length];
  visited?.classList.remove('visited');
  next?.classList.add('visited');
  if (next) reveal(next);
}
