// A page that the web service shows keeps its review there. Only what was changed is sent, so two tabs keep both
// their work; and a note comes with the text that it replaces, so that the server can keep another's edit too.

const server = JSON.parse(byId('server-data')?.textContent ?? 'null');
const SEND_AFTER = 400; // milliseconds after the last key
const RETRY_AFTER = 3000;
const unsent = new Map();
let sending = false;
let sendTimer;

function tell(state) {
  byId('unsaved').hidden = false;
  byId('unsaved').textContent = words[state];
  byId('unsaved').dataset.state = state;
}

function sendSoon(kind, number, change, before) {
  const key = `${kind} ${number}`;
  const was = 'note' in change ? { was: before.note } : {};
  unsent.set(key, { kind, number: Number(number), ...was, ...unsent.get(key), ...change });
  tell('saving');
  clearTimeout(sendTimer);
  sendTimer = setTimeout(send, 'note' in change ? SEND_AFTER : 0);
}

// With nothing to send, it still brings what was decided elsewhere.
async function send() {
  if (sending || server.readOnly) return;
  sending = true;
  const sent = new Map(unsent);
  unsent.clear();
  const changes = [...sent.values()].map((change) => ('group' in change ? { ...change, group: change.group ?? null } : change));
  const response = await fetch(server.address, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json', 'X-CSRFToken': server.token },
    referrerPolicy: 'same-origin',
    redirect: 'manual',
    body: JSON.stringify({ check: server.check, changes }),
  }).catch(() => null);
  const theirs = response?.ok && await response.json().catch(() => null);
  sending = false;
  if (theirs) {
    adopt(theirs);
    if (unsent.size) send();
    else if (sent.size) tell('saved');
    return;
  }
  for (const [key, change] of sent) unsent.set(key, { ...change, ...unsent.get(key), ...('was' in change && { was: change.was }) });
  if (response && response.status < 500) tell(response.status === 409 ? 'checked_again' : 'not_saved');
  else if (unsent.size) {
    tell('retrying');
    sendTimer = setTimeout(send, RETRY_AFTER);
  }
}

function adopt(theirs) {
  for (const { kind, number } of unsent.values()) {
    if (number in review[kind]) theirs[kind][number] = review[kind][number];
    else delete theirs[kind][number];
  }
  const gist = (some) => JSON.stringify(Object.values(some).map((kind) => (
    Object.entries(kind).map(([number, one]) => [number, Boolean(one.dismissed), one.note ?? '', one.leftOut])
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
