// The document's text: colouring its pieces, and scrolling to them.

const marksOfPiece = attribution.sizes.map(() => []);
for (const mark of byId('text').querySelectorAll('mark')) marksOfPiece[mark.dataset.piece].push(mark);

// Where every claim is dismissed the piece still shows its first holder, struck out, so that it can be restored.
const shownClaim = (counts, piece) => counts.holders[piece] ?? asFound.holders[piece];
const marksOf = (passage) => passage.claims.flatMap(piecesOf).sort((a, b) => a - b).flatMap((piece) => marksOfPiece[piece]);

function labelOf(passage, status) {
  const tags = [
    `${passage.byMeaning ? '≈' : ''}${passage.source + 1}`,
    passage.kind === 'translated' && words.tag_translated,
    words[`tag_${status}`],
  ];
  return tags.filter(Boolean).join(' · ');
}

// Returns the passages that show in the text, in order: those that the keyboard steps through.
function paintText(counts) {
  const shown = new Set();
  let previous = '';
  marksOfPiece.forEach((marks, piece) => {
    if (marks.length === 0) return;
    const claim = shownClaim(counts, piece);
    const passage = passages[claim.passage];
    const counted = COUNTED.includes(claim.verdict) ? claim.verdict : 'excluded';
    const status = counts.holders[piece] ? counted : 'dismissed';
    const className = [colourOf(passage.source), status, passage.byMeaning && 'weaker', claim.verdict === 'own_address' && 'itself']
      .filter(Boolean).join(' ');
    const opens = `${claim.passage} ${status}` !== previous && (attribution.sizes[piece] > 0 || !shown.has(claim.passage));
    if (opens) previous = `${claim.passage} ${status}`;
    shown.add(claim.passage);
    marks.forEach((mark, place) => {
      const label = opens && place === 0 ? labelOf(passage, status) : undefined;
      if (mark.className !== className) mark.className = className;
      if (mark.dataset.label === label) return;
      if (label) mark.dataset.label = label;
      else delete mark.dataset.label;
    });
  });
  return [...shown].sort((a, b) => a - b);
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
