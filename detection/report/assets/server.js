// A page that the web service shows keeps its review there. Only what was changed is sent, so two tabs keep both
// their work; and a note comes with the text that it replaces, so that the server can keep another's edit too.
// What is not saved yet stays in the browser, so that it outlasts a session that has ended.

const server = JSON.parse(byId('server-data')?.textContent ?? 'null');
const SEND_AFTER = 400; // milliseconds after the last key
const RETRY_AFTER = 3000;
const unsent = new Map();
let sent = new Map();
let sending = false;
let sendTimer;

// `saving` and `saved` are a quiet line. Anything else is trouble, and cannot be overlooked.
function tell(state, link) {
  const isTrouble = !['saving', 'saved'].includes(state);
  Object.assign(byId('unsaved'), { hidden: isTrouble, textContent: words[state] });
  if (state === 'saving') return;
  byId('trouble').hidden = !isTrouble;
  byId('trouble').replaceChildren(say(state, { limit: server.longestNote }), ' ', link ?? '');
}

function keepUnsent() {
  const changes = [...sent.values(), ...unsent.values()];
  try {
    if (changes.length) sessionStorage.setItem(server.draft, JSON.stringify(changes));
    else sessionStorage.removeItem(server.draft);
    return true;
  } catch {
    return false; // the browser has no storage, so it asks before the page is left
  }
}

function resumeUnsent() {
  let changes = [];
  try {
    if (!server.readOnly) changes = JSON.parse(sessionStorage.getItem(server.draft)) ?? [];
  } catch { /* as above */ }
  for (const { kind, number, was, ...change } of changes) {
    review[kind][number] = { ...(kind === 'switches' ? {} : decisionOn(kind, number)), ...change };
    sendSoon(kind, number, change, { note: was });
  }
}

function sendSoon(kind, number, change, before) {
  const key = `${kind} ${number}`;
  const was = 'note' in change ? { was: before.note } : {};
  const group = 'group' in change ? { group: change.group ?? null } : {};
  unsent.set(key, { kind, number: Number(number), ...was, ...unsent.get(key), ...change, ...group });
  keepUnsent();
  tell('saving');
  clearTimeout(sendTimer);
  sendTimer = setTimeout(send, 'note' in change ? SEND_AFTER : 0);
}

// A note that is too long waits to be shortened, and the other decisions go on being saved.
function takeSendable() {
  sent = new Map(unsent);
  unsent.clear();
  for (const [key, { note, was, ...rest }] of sent) {
    if ([...note ?? ''].length <= server.longestNote) continue;
    sent.set(key, rest);
    unsent.set(key, { kind: rest.kind, number: rest.number, note, was });
  }
  return unsent.size > 0;
}

// With nothing to send, it still brings what was decided elsewhere.
async function send() {
  if (sending || server.readOnly) return;
  sending = true;
  const hasLongNote = takeSendable();
  const response = await fetch(server.address, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', 'X-CSRFToken': server.token },
    referrerPolicy: 'same-origin',
    redirect: 'manual',
    body: JSON.stringify({ check: server.check, changes: [...sent.values()] }),
  }).catch(() => null);
  const theirs = response?.ok && await response.json().catch(() => null);
  const changes = sent;
  [sent, sending] = [new Map(), false];
  if (theirs) {
    adopt(theirs);
    if (hasLongNote) tell('note_too_long');
    else if (changes.size && !unsent.size) tell('saved');
    if (unsent.size) sendTimer = setTimeout(send, hasLongNote ? RETRY_AFTER : 0);
  } else {
    for (const [key, change] of changes) unsent.set(key, { ...change, ...unsent.get(key), ...('was' in change && { was: change.was }) });
    explain(response?.status);
  }
  keepUnsent();
}

function explain(status) {
  const reload = (text) => element('a', { href: location.pathname }, text);
  if (status === 409) tell('checked_again', reload(words.reload));
  else if (status < 500) tell('not_saved', reload(words.sign_in_again));
  else if (unsent.size) {
    tell(status === 507 ? 'no_room' : 'retrying');
    sendTimer = setTimeout(send, RETRY_AFTER);
  }
}

function adopt(theirs) {
  for (const { kind, number } of unsent.values()) {
    if (number in review[kind]) theirs[kind][number] = review[kind][number];
    else delete theirs[kind][number];
  }
  const gist = (some) => JSON.stringify(Object.keys(review).map((kind) => (
    Object.entries(some[kind]).map(([number, one]) => [number, Boolean(one.dismissed), Boolean(one.confirmed), one.note ?? '', Boolean(one.shared), one.leftOut])
  )));
  const isNews = gist(theirs) !== gist(review);
  Object.assign(review, theirs);
  // Painting everything again would take the caret out of a note that is being typed.
  if (isNews) recount();
  else listDecisions();
}

const hasUnsaved = () => (server ? sending || unsent.size > 0 : !byId('unsaved').hidden);

if (server) {
  document.body.classList.add(server.readOnly ? 'read-only' : 'served');
  for (const field of document.querySelectorAll('textarea, input')) field.disabled = server.readOnly;
  addEventListener('focus', send);
}
