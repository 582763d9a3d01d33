// The twin of attribution.py: each piece of the document goes to the first claim that covers it.

const COUNTED = ['borrowed', 'quoted', 'own'];

function holdersOf(attribution, isDismissed) {
  const holders = new Array(attribution.sizes.length).fill(null);
  for (let rank = attribution.claims.length - 1; rank >= 0; rank--) {
    const claim = attribution.claims[rank];
    if (!isDismissed(claim.passage)) holders.fill(claim, claim.first, claim.last);
  }
  return holders;
}

function countShares(attribution, passageCount, isDismissed) {
  const holders = holdersOf(attribution, isDismissed);
  const sums = { borrowed: 0, quoted: 0, own: 0 };
  const credited = new Array(passageCount).fill(0);
  let judged = 0;
  let weighted = 0;
  holders.forEach((holder, piece) => {
    const size = attribution.sizes[piece];
    if (holder?.verdict !== 'template') judged += size;
    if (!holder || !COUNTED.includes(holder.verdict)) return;
    sums[holder.verdict] += size;
    credited[holder.passage] += size;
    if (holder.verdict === 'borrowed') weighted += size * holder.similarity;
  });
  const whole = judged || 1;
  sums.original = whole - sums.borrowed - sums.quoted - sums.own;
  const shares = Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, sum / whole]));
  return { holders, judged, credited, shares, totalRate: weighted / whole, share: (characters) => characters / whole };
}
