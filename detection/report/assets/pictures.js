// The pictures that sources have too. They are counted apart from the shares.

const pictureHasSource = (number) => report.pictures[number].some((source) => !sourceIsDismissed(source));
const pictureName = (number) => `${words.picture} ${Number(number) + 1}`;

// The twin of `Judgement.upheld_pictures`.
function showPictures() {
  let upheld = 0;
  for (const row of document.querySelectorAll('[data-picture]')) {
    const decision = decisionOn('pictures', row.dataset.picture);
    const hasSource = pictureHasSource(row.dataset.picture);
    showDecision(row, { ...decision, dismissed: decision.dismissed || !hasSource }, words.dismiss);
    row.querySelector('[data-action=dismiss]').hidden = !hasSource;
    if (hasSource && !decision.dismissed) upheld += 1;
  }
  for (const node of document.querySelectorAll('.picture-count')) node.textContent = say('pictures_of', { count: upheld, of: report.pictureCount });
}
